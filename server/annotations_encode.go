package server

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/truthscore/truthscore/internal/taxonomy"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const maxSkippedFiles = 100

// labelText makes a label fit for a protobuf string. Bytes that are not UTF-8 are
// escaped and not replaced, so that labels stay distinct.
func labelText(label string) string {
	if utf8.ValidString(label) {
		return label
	}
	quoted := strconv.Quote(label)
	return quoted[1 : len(quoted)-1]
}

func encodeAnnotationSummary(result *taxonomy.Result, r taxonomy.Request, taxonomyIsOwn bool) *pb.AnnotationSummary {
	all := result.Sections[0]
	summary := &pb.AnnotationSummary{
		Rank:            result.Ranks.String(),
		RankList:        r.Ranks.IsList(),
		By:              r.By,
		RawOutputs:      len(result.Samples) > 0,
		FilesScored:     int64(result.Files),
		RowsRead:        all.Reads,
		RowsWithTruth:   all.Kept,
		UnknownIds:      encodeIDs(result.Unknown),
		MergedIds:       encodeIDs(result.Merged),
		AboveRankIds:    encodeIDs(result.High),
		EqualAbundances: all.EqualAbundances,
	}
	for _, sample := range result.Samples {
		for _, output := range sample.Summary.Outputs {
			summary.RepeatedReads += output.Repeated
		}
	}
	// A report's tables go first, since a client must know that it may replace them.
	isReport := func(file layout.Skipped) bool { return file.Reason == layout.ReportTable }
	skipped := slices.Concat(
		slices.DeleteFunc(slices.Clone(result.Skipped), func(file layout.Skipped) bool { return !isReport(file) }),
		slices.DeleteFunc(slices.Clone(result.Skipped), isReport))
	for _, file := range skipped[:min(len(skipped), maxSkippedFiles)] {
		summary.SkippedFiles = append(summary.SkippedFiles, &pb.SkippedFile{Name: labelText(file.Name), Reason: string(file.Reason)})
	}
	if t := result.Taxonomy; t != nil {
		summary.Taxonomy = &pb.TaxonomyInfo{Source: "request", Nodes: int64(t.Nodes), MergedIds: int64(t.Merges)}
		if taxonomyIsOwn {
			summary.Taxonomy.Source = "server"
		}
		for _, name := range t.Files {
			summary.Taxonomy.Files = append(summary.Taxonomy.Files, labelText(name))
		}
	}
	return summary
}

func encodeOutputs(samples []taxonomy.JoinedSample) (outputs []*pb.OutputSummary) {
	for _, sample := range samples {
		for i, output := range sample.Outputs {
			counts := sample.Summary.Outputs[i]
			outputs = append(outputs, &pb.OutputSummary{
				Name: labelText(output.Name), Sample: labelText(sample.Name), Annotator: labelText(output.Annotator), Format: string(output.Format),
				PerMate: sample.Summary.PerMate, Reads: counts.Reads, Lacking: counts.Lacking, NotInTruth: counts.NotInTruth, Repeated: counts.Repeated,
			})
		}
	}
	return outputs
}

func encodeSection(s *taxon.Section) *pb.SectionSummary {
	return &pb.SectionSummary{
		Rank: string(s.Rank), Group: labelText(s.Group), RowsRead: s.Reads, RowsWithTruth: s.Kept,
		RowsWithHighTruth: s.HighTruths, EqualAbundances: s.EqualAbundances,
	}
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

func encodeClassification(scores taxon.Scores) *pb.Classification {
	c := scores.Classification
	row := &pb.Classification{
		Annotator: labelText(scores.Name), NReads: c.Reads, Correct: c.Correct, Vague: c.Vague, Wrong: c.Wrong, Unclassified: c.Unclassified,
		TrueTaxaFound: uint64(c.TrueTaxaFound), FalseTaxa: uint64(c.FalseTaxa),
	}
	if c.Reads > 0 {
		row.Sensitivity, row.Precision, row.F1, row.Classified = &c.Sensitivity, &c.Precision, &c.F1, &c.Classified
		row.TaxonPrecision, row.TaxonRecall, row.L1, row.BrayCurtis = &c.TaxonPrecision, &c.TaxonRecall, &c.L1, &c.BrayCurtis
	}
	return row
}

func encodeFalseTaxon(f taxon.FalseTaxon) *pb.FalseTaxon {
	return &pb.FalseTaxon{Called: labelText(f.Call), Reads: f.Reads, MainTrue: labelText(f.MainTruth)}
}
