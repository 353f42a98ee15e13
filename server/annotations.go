package server

import (
	"context"

	"google.golang.org/grpc"

	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/taxonomy"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// ScoreAnnotations scores taxonomic annotators against each read's true taxid.
func (s *Server) ScoreAnnotations(req *pb.ScoreAnnotationsRequest, stream grpc.ServerStreamingServer[pb.ScoreAnnotationsResponse]) error {
	ctx := stream.Context()
	job, err := newAnnotationJob(req)
	if err != nil {
		return err
	}
	in, err := s.admit(ctx)
	if err != nil {
		return err
	}
	defer in.release()
	if err := job.openFiles(ctx, in, req); err != nil {
		return err
	}
	var combined *input.File
	if req.GetCombinedTable() {
		if combined, err = in.scratch("the combined table"); err != nil {
			return err
		}
		job.Combined = job.add(combined)
	}

	events := &annotationEvents{stream: stream}
	if req.GetRoundId() != "" {
		resolved, err := s.ResolveRound(ctx, &pb.ResolveRoundRequest{RoundId: req.GetRoundId(), ScoringVersion: req.GetScoringVersion()})
		if err != nil {
			return err
		}
		if err := events.round(resolved.GetRound()); err != nil {
			return err
		}
	}
	var result *taxonomy.Result
	err = in.run(ctx, func(ctx context.Context) (err error) {
		stage, end := s.cfg.Telemetry.Stage(ctx, "annotations")
		result, err = taxonomy.Run(stage, s.cfg.Pool, job.Request, job.files, events.progress)
		end(err)
		return err
	})
	if err != nil {
		return err
	}

	if combined != nil {
		if err := sendChunks(combined, events.combinedTable); err != nil {
			return err
		}
	}
	taxonomyIsOwn := len(req.GetTaxdump()) == 0
	summary := encodeAnnotationSummary(result, job.Request, taxonomyIsOwn)
	summary.ProductVersion = s.cfg.Version
	if err := events.result(summary, result.Notes(taxonomyIsOwn), result, job.ScoresOnly); err != nil {
		return err
	}
	s.cfg.Telemetry.Outcome(ctx, "ScoreAnnotations", "")
	return nil
}
