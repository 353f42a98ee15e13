package server

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// outputPieceBytes keeps a piece of a file far below gRPC's 4 MiB.
const outputPieceBytes = 512 << 10

// newResult returns what every result has, whether or not its query was compared.
func (b *batch) newResult(index int) *pb.Result {
	result := &pb.Result{
		Label: b.req.GetQueries()[index].GetLabel(),
		Provenance: &pb.Provenance{
			Engine: b.cfg.Engine.Name(), ProductVersion: b.cfg.Version,
			FpZygosity:     cmp.Or(b.req.GetFpZygosity(), pb.FpZygosity_FP_ZYGOSITY_CALL),
			OvercallStrict: b.settings.OvercallStrict,
		},
	}
	if b.resolution != nil {
		result.Round = encodeRound(*b.resolution)
	}
	return result
}

func (b *batch) fillResult(result *pb.Result, o *engine.Outcome, scores minos.Scores) {
	result.Metrics = scores.Metrics
	result.Provenance.ConfidentIntervals = string(o.Confident)
	result.Unassessed = encodeNotes(o.Notes, compare.Unassessed)
	result.Departures = encodeNotes(o.Notes, compare.Departure)
	result.Warnings = encodeNotes(o.Notes, compare.Warning)
	for class, c := range scores.Classes {
		result.Classes = append(result.Classes,
			&pb.ClassCounts{Name: minos.Class(class).String(), Tp: uint32(c.TP), Fn: uint32(c.FN), Fp: uint32(c.FP)})
	}
	if o.Shadow != nil {
		result.Shadow = &pb.Shadow{Differences: uint32(o.Shadow.Differences)}
		for _, example := range o.Shadow.Examples {
			result.Shadow.Examples = append(result.Shadow.Examples, strings.ToValidUTF8(example, "\uFFFD"))
		}
	}
	if b.resolution != nil {
		fillScores(result, scores, b.req.GetExplain())
	}
}

func fillScores(result *pb.Result, scores minos.Scores, explain bool) {
	v1 := scores.V1
	result.V1 = &pb.V1Score{
		Score: v1.Score, Core: v1.Core, Completeness: v1.Completeness, Fp: v1.FP, Quality: v1.Quality, OvercallPenalty: v1.OvercallPenalty,
	}
	if v2, ok := scores.V2[scores.Settings.FPZygosity]; ok {
		result.V2 = &pb.V2Score{
			Score: v2.Score, Core: v2.Core, Germline: v2.Germline, GateFailure: v2.GateFailure,
			ScoreCall: scores.V2[minos.ByCall].Score, ScoreHet: scores.V2[minos.AlwaysHet].Score,
		}
	}
	if score, ok := scores.Value(); ok {
		result.Outcome = &pb.Result_Score{Score: score}
	}
	if explain {
		for _, l := range scores.Losses() {
			result.Losses = append(result.Losses, &pb.Loss{Part: l.Part, Cause: l.Cause, Points: l.Points, Records: uint32(l.Records)})
		}
	}
}

func encodeNotes(notes compare.Notes, kind compare.NoteKind) (tallies []*pb.Tally) {
	for note, count := range notes {
		if note.Kind == kind {
			tallies = append(tallies, &pb.Tally{Input: note.Input, Reason: note.Reason, Count: uint32(count)})
		}
	}
	slices.SortFunc(tallies, func(a, b *pb.Tally) int {
		return cmp.Or(cmp.Compare(a.GetInput(), b.GetInput()), cmp.Compare(a.GetReason(), b.GetReason()))
	})
	return tallies
}

// sendDetails sends the events that come before a query's result.
func (b *batch) sendDetails(index int, classes []*pb.ClassCounts, o *engine.Outcome) error {
	for _, counts := range classes {
		if err := b.send(index, &pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_ClassCounts{ClassCounts: counts}}); err != nil {
			return err
		}
	}
	for _, encoded := range o.Records {
		records := &pb.Records{}
		if err := proto.Unmarshal(encoded, records); err != nil {
			return err
		}
		if err := b.send(index, &pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Records{Records: records}}); err != nil {
			return err
		}
	}
	if !b.wants.Files {
		return nil
	}
	for _, file := range []*pb.OutputPiece{
		{Kind: pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF, Data: o.AnnotatedVCF},
		{Kind: pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF_INDEX, Data: o.Index},
		{Kind: pb.OutputKind_OUTPUT_KIND_SUMMARY_CSV, Data: o.Summary.CSV()},
	} {
		for data := range slices.Chunk(file.GetData(), outputPieceBytes) {
			piece := &pb.OutputPiece{Kind: file.GetKind(), Data: data}
			if err := b.send(index, &pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Output{Output: piece}}); err != nil {
				return err
			}
		}
	}
	return nil
}
