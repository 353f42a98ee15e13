package taxonomic

import (
	"fmt"
	"strings"

	"github.com/truthscore/truthscore/internal/report/prose"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Notes are sentences on what went into the scores and what was left out.
func (r *Report) Notes() []string {
	s := r.Summary
	var notes []string
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	t := s.GetTaxonomy()
	note(t != nil, "Taxonomy: %s%s (%s, %s).", map[string]string{"server": "the server's "}[t.GetSource()], some(t.GetFiles(), 1, 1),
		prose.Counted(t.GetNodes(), "node", "nodes"), prose.Counted(t.GetMergedIds(), "merged id", "merged ids"))

	skipped := map[layout.SkipReason][]string{}
	for _, file := range s.GetSkippedFiles() {
		reason := layout.SkipReason(file.GetReason())
		skipped[reason] = append(skipped[reason], file.GetName())
	}
	for _, skip := range []struct {
		reason layout.SkipReason
		why    string
	}{
		{layout.RawBesideTables, "Scored the tables, and not the raw outputs beside them"},
		{layout.CombinedTable, "Skipped as a combined table"},
		{layout.PackedCopy, "Skipped as the packed copy of another input"},
		{layout.NoRows, "Skipped for having no reads"},
	} {
		files := skipped[skip.reason]
		note(len(files) > 0, "%s: %s.", skip.why, some(files, 3, len(files)))
	}

	note(s.GetShortLines() > 0, "Skipped %s with too few fields.", prose.Counted(s.GetShortLines(), "line", "lines"))
	note(s.GetRepeatedReads() > 0, "Skipped %s repeating a read id; the first line counts.", prose.Counted(s.GetRepeatedReads(), "line", "lines"))
	dropped := s.GetRowsRead() - s.GetRowsWithTruth()
	note(dropped > 0 && r.Results[0].HasScores(), "Dropped %s of %s for having no true taxid.", prose.Grouped(dropped), prose.Counted(s.GetRowsRead(), "read", "reads"))
	note(!r.Results[0].HasScores() && !s.GetRawOutputs(), "No read has a truth: it belongs in a column headed \"true\".")
	note(!r.Results[0].HasScores() && s.GetRawOutputs(), "No read has a truth: it belongs in the read id, as \"taxid:562\".")
	for _, odd := range []struct {
		ids  *pb.TaxidCount
		what string
	}{
		{s.GetUnknownIds(), "not in the taxonomy, kept as given"},
		{s.GetMergedIds(), "merged, and scored as the replacement"},
		{s.GetAboveRankIds(), "with no " + s.GetRank() + " in the lineage, kept as given"},
	} {
		note(odd.ids != nil, "%s %s: %s.", prose.Counted(odd.ids.GetCount(), "taxid", "taxids"), odd.what, some(odd.ids.GetExamples(), 5, int(odd.ids.GetCount())))
	}
	note(s.GetEqualAbundances(), "R² is 0 only because every true taxon has the same number of reads.")
	return notes
}

// some lists the first few of total items.
func some(items []string, few, total int) string {
	shown := items[:min(len(items), few)]
	if total > len(shown) {
		return fmt.Sprintf("%s and %s more", strings.Join(shown, ", "), prose.Grouped(total-len(shown)))
	}
	return strings.Join(shown, ", ")
}
