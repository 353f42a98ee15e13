package server

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/minos"
	"github.com/truthscore/truthscore/internal/variant/ranking"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// outputChunkBytes keeps a chunk of a file far below gRPC's 4 MiB.
const outputChunkBytes = 512 << 10

// newResult returns what every result has, whether or not its query was compared.
func (b *batch) newResult(index int) *pb.Result {
	settings := b.wants.Settings
	result := &pb.Result{
		Label: b.req.GetQueries()[index].GetLabel(),
		Provenance: &pb.Provenance{
			Engine: b.cfg.Engine.Name(), ProductVersion: b.cfg.Version, OvercallStrict: settings.OvercallStrict,
			Rules: keyOf(rulesByNumber, settings.Rules), FpZygosity: keyOf(fpZygosities, settings.Zygosity()),
		},
	}
	if b.resolution != nil {
		result.Round = encodeRound(*b.resolution)
	}
	return result
}

func keyOf[K, V comparable](table map[K]V, value V) (none K) {
	for key, v := range table {
		if v == value {
			return key
		}
	}
	return none
}

func (b *batch) fillResult(result *pb.Result, o *engine.Outcome, scores *minos.Scores) {
	result.Metrics, result.Classes = scores.Metrics.ByName(), encodeClasses(scores.Classes)
	result.Provenance.ConfidentIntervals = string(o.Confident)
	result.Unassessed = encodeNotes(o.Notes, compare.Unassessed)
	result.Departures = encodeNotes(o.Notes, compare.Departure)
	result.Warnings = encodeNotes(o.Notes, compare.Warning)
	for _, warning := range result.GetWarnings() {
		warning.Message = b.warningMessage(warning)
	}
	if o.Shadow != nil {
		result.Shadow = &pb.Shadow{Differences: uint32(o.Shadow.Differences)}
		for _, example := range o.Shadow.Examples {
			result.Shadow.Examples = append(result.Shadow.Examples, strings.ToValidUTF8(example, "\uFFFD"))
		}
	}
	fillScores(result, scores, b.req.GetExplain())
	other := minos.Score(&o.Comparison, scores.Settings.UnderOtherRules())
	if score, ok := other.Value(); ok {
		result.ScoreUnderOtherRules = &score
	}
	if sweep := b.wants.Sweep; sweep != nil {
		result.Sweep = encodeSweep(sweep.Field.String(), o.Cutoffs, scores.Settings)
	}
}

func encodeClasses(classes minos.Classes) (encoded []*pb.ClassCounts) {
	for class, c := range classes {
		encoded = append(encoded, &pb.ClassCounts{Name: minos.Class(class).String(), Tp: uint32(c.TP), Fn: uint32(c.FN), Fp: uint32(c.FP)})
	}
	return encoded
}

func encodeNoScore(why *fault.Error) *pb.NoScore {
	return &pb.NoScore{Reason: string(why.Reason), Message: why.Message, Retryable: why.Reason.Retryable()}
}

func fillScores(result *pb.Result, scores *minos.Scores, explain bool) {
	if v1 := scores.V1; v1 != nil {
		result.V1 = &pb.V1Score{
			Score: v1.Score, Core: v1.Core, Completeness: v1.Completeness, Fp: v1.FP, Quality: v1.Quality, OvercallPenalty: v1.OvercallPenalty,
		}
	}
	if v2, ok := scores.V2[scores.Settings.Zygosity()]; ok {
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

func encodeSweep(field string, cutoffs []engine.Cutoff, settings minos.Settings) *pb.Sweep {
	sweep, values := &pb.Sweep{Field: field}, slices.Repeat([]float64{math.NaN()}, len(cutoffs))
	for i := range cutoffs {
		scores := minos.Score(&cutoffs[i].Comparison, settings)
		cutoff := &pb.Cutoff{Threshold: cutoffs[i].Threshold, Calls: uint32(cutoffs[i].Calls), Classes: encodeClasses(scores.Classes)}
		if scores.V1 != nil {
			cutoff.V1 = &scores.V1.Score
		}
		if why, withheld := fault.From(scores.NoScore); withheld {
			cutoff.Outcome = &pb.Cutoff_NoScore{NoScore: encodeNoScore(why)}
		} else {
			values[i], _ = scores.Value()
			cutoff.Outcome = &pb.Cutoff_Score{Score: values[i]}
		}
		sweep.Cutoffs = append(sweep.Cutoffs, cutoff)
	}
	if best := ranking.Best(values); best >= 0 {
		sweep.BestThreshold = new(cutoffs[best].Threshold)
	}
	return sweep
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

// alreadyEncoded gives an empty message the content that a worker encoded for it.
// Protobuf writes unknown fields out as they are, so the client is the first to decode them.
func alreadyEncoded[M proto.Message](empty M, encoded []byte) M {
	empty.ProtoReflect().SetUnknown(encoded)
	return empty
}

// sendDetails sends the events that come before a query's result.
func (b *batch) sendDetails(index int, classes []*pb.ClassCounts, o *engine.Outcome) error {
	for _, counts := range classes {
		if err := b.send(index, &pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_ClassCounts{ClassCounts: counts}}); err != nil {
			return err
		}
	}
	for _, encoded := range o.Records {
		records := alreadyEncoded(&pb.Records{}, encoded)
		if err := b.send(index, &pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Records{Records: records}}); err != nil {
			return err
		}
	}
	if !b.wants.Files {
		return nil
	}
	indexKind := pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF_INDEX
	if o.IndexIsCSI {
		indexKind = pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF_CSI
	}
	for _, file := range []*pb.OutputPiece{
		{Kind: pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF, Data: o.AnnotatedVCF},
		{Kind: indexKind, Data: o.Index},
		{Kind: pb.OutputKind_OUTPUT_KIND_SUMMARY_CSV, Data: o.Summary.CSV()},
	} {
		for data := range slices.Chunk(file.GetData(), outputChunkBytes) {
			chunk := &pb.OutputPiece{Kind: file.GetKind(), Data: data}
			if err := b.send(index, &pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Output{Output: chunk}}); err != nil {
				return err
			}
		}
	}
	return nil
}
