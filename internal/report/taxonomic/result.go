// Package taxonomic presents a ScoreAnnotations stream: as SamovaR's tables and
// figures, as JSON, and as notes on what the scores do not show.
//
// Labels and annotators' names come from the input. They stay text in HTML and in
// a spreadsheet, and cannot lead a file out of its folder.
package taxonomic

import (
	"fmt"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/truthscore/truthscore/internal/annotation/layout"
	"github.com/truthscore/truthscore/internal/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Result is a stream, gathered. The zero value is ready for Add.
type Result struct {
	Round   *pb.RoundVersion
	Summary *pb.AnnotationSummary
	// Annotators are in the stream's order.
	Annotators []*Annotator

	names  map[string]string // of the true taxa, by label
	byName map[string]*Annotator
}

// Annotator is all that the stream told of one annotator.
type Annotator struct {
	Scores    *pb.AnnotatorScores
	Purity    []*pb.TaxonPurity
	Confusion []*pb.ConfusionCell

	summed sync.Once
	sums   []total
}

// Add takes in the next event.
func (r *Result) Add(event *pb.ScoreAnnotationsResponse) {
	if r.byName == nil {
		r.names, r.byName = map[string]string{}, map[string]*Annotator{}
	}
	switch e := event.GetEvent().(type) {
	case *pb.ScoreAnnotationsResponse_Round:
		r.Round = e.Round
	case *pb.ScoreAnnotationsResponse_Summary:
		r.Summary = e.Summary
	case *pb.ScoreAnnotationsResponse_Taxa:
		for _, t := range e.Taxa.GetTaxa() {
			r.names[t.GetLabel()] = t.GetName()
		}
	case *pb.ScoreAnnotationsResponse_Confusion:
		a := r.annotator(e.Confusion.GetAnnotator())
		a.Confusion = append(a.Confusion, e.Confusion.GetCells()...)
	case *pb.ScoreAnnotationsResponse_Purity:
		a := r.annotator(e.Purity.GetAnnotator())
		a.Purity = append(a.Purity, e.Purity.GetTaxa()...)
	case *pb.ScoreAnnotationsResponse_Scores:
		a := r.annotator(e.Scores.GetAnnotator())
		a.Scores, r.Annotators = e.Scores, append(r.Annotators, a)
	}
}

func (r *Result) annotator(name string) *Annotator {
	if r.byName[name] == nil {
		r.byName[name] = new(Annotator)
	}
	return r.byName[name]
}

// HasScores reports whether any read had a truth.
func (r *Result) HasScores() bool { return r.Summary.GetRowsWithTruth() > 0 }

// atRank adds the rank to a title, unless there is none.
func (r *Result) atRank(title string) string {
	if rank := r.Summary.GetRank(); rank != string(taxon.NoRank) {
		return title + " (" + rank + ")"
	}
	return title
}

// Title heads the scores.
func (r *Result) Title() string { return r.atRank("Annotation quality") }

// Scope says how much was scored.
func (r *Result) Scope() string {
	if !r.HasScores() || len(r.Annotators) == 0 {
		return "no read has a true taxid, so there are no scores"
	}
	return counted(r.Summary.GetRowsWithTruth(), "read", "reads") + " of " + counted(r.Annotators[0].Scores.GetNTaxa(), "true taxon", "true taxa")
}

// Notes are sentences on what went into the scores and what was left out.
func (r *Result) Notes() []string {
	s := r.Summary
	var notes []string
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	t := s.GetTaxonomy()
	note(t != nil, "Taxonomy: %s%s (%s, %s).", map[string]string{"server": "the server's "}[t.GetSource()], some(t.GetFiles(), 1, 1),
		counted(t.GetNodes(), "node", "nodes"), counted(t.GetMergedIds(), "merged id", "merged ids"))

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

	note(s.GetShortLines() > 0, "Skipped %s with too few fields.", counted(s.GetShortLines(), "line", "lines"))
	note(s.GetRepeatedReads() > 0, "Skipped %s repeating a read id; the first line counts.", counted(s.GetRepeatedReads(), "line", "lines"))
	dropped := s.GetRowsRead() - s.GetRowsWithTruth()
	note(dropped > 0 && r.HasScores(), "Dropped %s of %s for having no true taxid.", grouped(dropped), counted(s.GetRowsRead(), "read", "reads"))
	note(!r.HasScores() && !s.GetRawOutputs(), "No read has a truth: it belongs in a column headed \"true\".")
	note(!r.HasScores() && s.GetRawOutputs(), "No read has a truth: it belongs in the read id, as \"taxid:562\".")
	for _, odd := range []struct {
		ids  *pb.TaxidCount
		what string
	}{
		{s.GetUnknownIds(), "not in the taxonomy, kept as given"},
		{s.GetMergedIds(), "merged, and scored as the replacement"},
		{s.GetAboveRankIds(), "with no " + s.GetRank() + " in the lineage, kept as given"},
	} {
		note(odd.ids != nil, "%s %s: %s.", counted(odd.ids.GetCount(), "taxid", "taxids"), odd.what, some(odd.ids.GetExamples(), 5, int(odd.ids.GetCount())))
	}
	note(s.GetEqualAbundances(), "R² is 0 only because every true taxon has the same number of reads.")
	return notes
}

// some lists the first few of total items.
func some(items []string, few, total int) string {
	shown := items[:min(len(items), few)]
	if total > len(shown) {
		return fmt.Sprintf("%s and %s more", strings.Join(shown, ", "), grouped(total-len(shown)))
	}
	return strings.Join(shown, ", ")
}

func grouped[N int | int64 | uint64 | float64](n N) string { return humanize.Comma(int64(n)) }

func counted[N int | int64 | uint64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return grouped(n) + " " + many
}
