package server

import (
	"strconv"
	"unicode/utf8"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/internal/taxonomy"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	// annotationRunBytes is where a list is split between events.
	annotationRunBytes = 256 << 10
	maxSkippedFiles    = 100
)

// annotationEvents encodes a ScoreAnnotations stream.
type annotationEvents struct {
	stream grpc.ServerStreamingServer[pb.ScoreAnnotationsResponse]
}

type annotationEvent = pb.ScoreAnnotationsResponse

func (e annotationEvents) round(round *pb.RoundVersion) error {
	return e.stream.Send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Round{Round: round}})
}

func (e annotationEvents) progress(p taxonomy.Progress) error {
	return e.stream.Send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Progress{
		Progress: &pb.ReadProgress{BytesDone: p.Done, BytesTotal: p.Total},
	}})
}

func (e annotationEvents) result(summary *pb.AnnotationSummary, result *taxonomy.Result, scoresOnly bool) error {
	if err := e.stream.Send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Summary{Summary: summary}}); err != nil {
		return err
	}
	section := &pb.SectionSummary{
		Rank: summary.GetRank(), Group: taxon.AllReads, RowsRead: result.Reads, RowsWithTruth: result.Kept, EqualAbundances: result.EqualAbundances,
	}
	if err := e.stream.Send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Section{Section: section}}); err != nil {
		return err
	}
	if !scoresOnly {
		if err := e.confusion(result); err != nil {
			return err
		}
	}
	for _, scores := range result.Annotators {
		err := sendInRuns(scores.Purity, encodePurity, func(run []*pb.TaxonPurity) error {
			return e.stream.Send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Purity{
				Purity: &pb.Purity{Annotator: labelText(scores.Name), Taxa: run},
			}})
		})
		if err != nil {
			return err
		}
		if err := e.stream.Send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Scores{Scores: encodeAnnotatorScores(scores)}}); err != nil {
			return err
		}
	}
	return nil
}

func (e annotationEvents) confusion(result *taxonomy.Result) error {
	named := func(label string) *pb.Taxon {
		return &pb.Taxon{Label: labelText(label), Name: labelText(result.Names[label])}
	}
	err := sendInRuns(result.Taxa, named, func(run []*pb.Taxon) error {
		return e.stream.Send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Taxa{Taxa: &pb.Taxa{Taxa: run}}})
	})
	if err != nil {
		return err
	}
	for _, scores := range result.Annotators {
		err := sendInRuns(scores.Confusion, encodeCell, func(run []*pb.ConfusionCell) error {
			return e.stream.Send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Confusion{
				Confusion: &pb.Confusion{Annotator: labelText(scores.Name), Cells: run},
			}})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// sendInRuns encodes a list and sends it in runs of about annotationRunBytes.
func sendInRuns[Item any, Message proto.Message](items []Item, encode func(Item) Message, send func([]Message) error) error {
	var run []Message
	size := 0
	for i, item := range items {
		run = append(run, encode(item))
		if size += proto.Size(run[len(run)-1]); size >= annotationRunBytes || i == len(items)-1 {
			if err := send(run); err != nil {
				return err
			}
			run, size = nil, 0
		}
	}
	return nil
}

// labelText makes a label fit for a protobuf string. Bytes that are not UTF-8 are
// escaped and not replaced, so that labels stay distinct.
func labelText(label string) string {
	if utf8.ValidString(label) {
		return label
	}
	quoted := strconv.Quote(label)
	return quoted[1 : len(quoted)-1]
}

func encodeAnnotationSummary(result *taxonomy.Result, job taxonomy.Request, taxdumpSent bool) *pb.AnnotationSummary {
	summary := &pb.AnnotationSummary{
		Rank:            string(job.Rank),
		RawOutputs:      result.Raw,
		FilesScored:     int64(result.Files),
		RowsRead:        result.Reads,
		RowsWithTruth:   result.Kept,
		UnknownIds:      encodeIDs(result.Unknown),
		MergedIds:       encodeIDs(result.Merged),
		AboveRankIds:    encodeIDs(result.AboveRank),
		EqualAbundances: result.EqualAbundances,
		ShortLines:      result.ShortLines,
		RepeatedReads:   result.RepeatedReads,
	}
	for _, file := range result.Skipped[:min(len(result.Skipped), maxSkippedFiles)] {
		summary.SkippedFiles = append(summary.SkippedFiles, &pb.SkippedFile{Name: file.Name, Reason: string(file.Reason)})
	}
	if t := result.Taxonomy; t != nil {
		summary.Taxonomy = &pb.TaxonomyInfo{Source: "server", Nodes: int64(t.Nodes), MergedIds: int64(t.Merges)}
		if taxdumpSent {
			summary.Taxonomy.Source = "request"
		}
		for _, file := range job.Taxdump {
			summary.Taxonomy.Files = append(summary.Taxonomy.Files, labelText(file.Name))
		}
	}
	return summary
}

func encodeIDs(ids taxonomy.IDs) *pb.TaxidCount {
	if ids.Count == 0 {
		return nil
	}
	count := &pb.TaxidCount{Count: int64(ids.Count)}
	for _, id := range ids.Examples {
		count.Examples = append(count.Examples, labelText(id))
	}
	return count
}

func encodeCell(c taxon.Cell) *pb.ConfusionCell {
	return &pb.ConfusionCell{Truth: labelText(c.Truth), Call: labelText(c.Call), Reads: c.Reads}
}

func encodePurity(p taxon.Purity) *pb.TaxonPurity {
	return &pb.TaxonPurity{
		Truth: labelText(p.Truth), MajorityPred: labelText(p.Majority),
		NTrue: p.Reads, NMajority: p.MajorityReads, NPredictedAsMajority: p.CalledMajority,
		Recall: p.Recall, Precision: p.Precision, F1: p.F1,
	}
}

func encodeAnnotatorScores(scores taxon.Scores) *pb.AnnotatorScores {
	row := &pb.AnnotatorScores{Annotator: labelText(scores.Name), NReads: scores.Reads, NTaxa: uint64(scores.Taxa)}
	m := scores.Metrics
	if m == nil {
		return row
	}
	row.Accuracy, row.F1Micro, row.F1 = &m.Accuracy, &m.Accuracy, &m.Accuracy
	row.PrecisionMacro, row.RecallMacro, row.F1Macro, row.F1Weighted = &m.PrecisionMacro, &m.RecallMacro, &m.F1Macro, &m.F1Weighted
	row.R2, row.AccuracyPurity, row.F1Purity = &m.R2, &m.AccuracyPurity, &m.F1Purity
	row.Tpr, row.Tnr, row.Fpr, row.Fnr = &m.TPR, &m.TNR, &m.FPR, &m.FNR
	row.TpPct, row.TnPct, row.FpPct, row.FnPct = new(100*m.TPR), new(100*m.TNR), new(100*m.FPR), new(100*m.FNR)
	row.OpalTp, row.OpalFp, row.OpalFn = new(uint64(m.TaxaFound)), new(uint64(0)), new(uint64(m.TaxaMissed))
	row.Completeness, row.OpalPurity, row.OpalF1, row.Jaccard = &m.Completeness, &m.ProfilePurity, &m.ProfileF1, &m.Jaccard
	row.L1Norm, row.BrayCurtis = &m.L1Norm, &m.BrayCurtis
	return row
}
