package server

import (
	"context"
	"fmt"
	"path/filepath"

	"google.golang.org/grpc"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/files/localfile"
	"github.com/truthscore/truthscore/internal/taxonomy"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	maxRankBytes    = 64
	maxTaxdumpFiles = 3
)

// ScoreAnnotations scores taxonomic annotators against each read's true taxid.
func (s *Server) ScoreAnnotations(req *pb.ScoreAnnotationsRequest, stream grpc.ServerStreamingServer[pb.ScoreAnnotationsResponse]) error {
	ctx := stream.Context()
	switch {
	case (len(req.GetInputs()) == 0) == (req.GetTable() == ""):
		return fault.New(fault.InvalidRequest, "give either inputs or a table")
	case len(req.GetRank()) > maxRankBytes:
		return fault.New(fault.InvalidRequest, "rank is longer than %d bytes", maxRankBytes)
	case len(req.GetTaxdump()) > maxTaxdumpFiles:
		return fault.New(fault.InvalidRequest, "taxdump is an archive, or nodes.dmp with perhaps merged.dmp and names.dmp; leave out other files")
	}
	leave, err := s.queue.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	in := s.newInputs()
	defer in.release()
	job, err := in.annotationRequest(ctx, req)
	if err != nil {
		return err
	}

	events := annotationEvents{stream}
	if req.GetRoundId() != "" {
		resolved, err := s.ResolveRound(ctx, &pb.ResolveRoundRequest{RoundId: req.GetRoundId(), ScoringVersion: req.GetScoringVersion()})
		if err != nil {
			return err
		}
		if err := events.round(resolved.GetRound()); err != nil {
			return err
		}
	}
	stage, end := s.cfg.Telemetry.Stage(ctx, "annotations")
	result, err := taxonomy.Run(stage, s.cfg.Pool, job, events.progress)
	end(err)
	if err != nil {
		return err
	}

	summary := encodeAnnotationSummary(result, job, len(req.GetTaxdump()) > 0)
	summary.ProductVersion = s.cfg.Version
	if err := events.result(summary, result, req.GetScoresOnly()); err != nil {
		return err
	}
	s.cfg.Telemetry.Outcome(ctx, "ScoreAnnotations", "")
	return nil
}

// annotationRequest opens a request's files.
func (in *inputs) annotationRequest(ctx context.Context, req *pb.ScoreAnnotationsRequest) (job taxonomy.Request, err error) {
	job.Rank, job.ScoresOnly = taxon.ParseRank(req.GetRank()), req.GetScoresOnly()
	files := req.GetInputs()
	if req.GetTable() != "" {
		files = []*pb.File{{Name: "table", Source: &pb.File_Content{Content: []byte(req.GetTable())}}}
	}
	if job.Inputs, err = in.openAll(ctx, "input", files); err != nil {
		return job, err
	}
	switch {
	case job.Rank == taxon.NoRank && job.ScoresOnly: // a taxonomy would only give names
	case len(req.GetTaxdump()) > 0:
		job.Taxdump, err = in.openAll(ctx, "taxdump", req.GetTaxdump())
	case in.server.cfg.Taxdump != "":
		job.Taxdump, err = in.ownTaxdump(ctx)
	}
	return job, err
}

func (in *inputs) openAll(ctx context.Context, role string, files []*pb.File) ([]input.File, error) {
	opened := make([]input.File, len(files))
	for i, file := range files {
		numbered := role
		if len(files) > 1 && file.GetName() == "" {
			numbered = fmt.Sprintf("%s %04d", role, i+1) // padded, as inputs are read in order of name
		}
		f, err := in.open(ctx, numbered, file)
		if err != nil {
			return nil, err
		}
		opened[i] = *f
	}
	return opened, nil
}

// ownTaxdump opens the server's taxonomy anew for each request, so that the operator
// can replace it. Workers read it again only if it has changed.
func (in *inputs) ownTaxdump(ctx context.Context) ([]input.File, error) {
	unreadable := fault.New(fault.NoTaxonomy, "the server cannot read its taxonomy; send one with the request")
	paths, err := layout.Taxdump(in.server.cfg.Taxdump)
	if err != nil {
		return nil, unreadable.Because(err)
	}
	var files []input.File
	for _, path := range paths {
		handle, err := localfile.Open(ctx, path)
		if err != nil {
			return nil, unreadable.Because(err)
		}
		files = append(files, *in.hold(filepath.Base(path), pathID(handle), handle))
	}
	return files, nil
}
