package taxonomic

import (
	"sync"

	"github.com/truthscore/truthscore/internal/report/prose"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Result is what the stream told of one group of reads at one rank.
type Result struct {
	Summary *pb.SectionSummary
	// Annotators are in the stream's order.
	Annotators []*Annotator

	// names and ranks hold, by label, what the taxonomy knows of true and called taxa.
	names, ranks map[string]string
}

// Annotator is one annotator's part of a Result.
type Annotator struct {
	Scores         *pb.AnnotatorScores
	Classification *pb.Classification
	Purity         []*pb.TaxonPurity
	FalseTaxa      []*pb.FalseTaxon
	// Confusion has "other" for each call that is neither "0" nor a true taxon, while
	// Uncollapsed has the calls as they were made.
	Confusion, Uncollapsed []*pb.ConfusionCell

	summed sync.Once
	sums   []total
}

// HasScores reports whether any read had a truth.
func (r *Result) HasScores() bool { return r.Summary.GetRowsWithTruth() > 0 }

// HasClassification reports whether any read had a truth at the rank or below it.
func (r *Result) HasClassification() bool {
	return r.Summary.GetRowsWithTruth() > r.Summary.GetRowsWithHighTruth()
}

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
	return prose.Counted(r.Summary.GetRowsWithTruth(), "read", "reads") + " of " + prose.Counted(r.Annotators[0].Scores.GetNTaxa(), "true taxon", "true taxa")
}
