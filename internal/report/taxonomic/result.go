// Package taxonomic presents a ScoreAnnotations stream: as SamovaR's tables and
// figures, as JSON, and as notes on what the scores do not show.
//
// Labels and annotators' names come from the input. They stay text in HTML and in
// a spreadsheet, and cannot lead a file out of its folder.
package taxonomic

import (
	"sync"

	"github.com/truthscore/truthscore/internal/report/prose"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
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
	return prose.Counted(r.Summary.GetRowsWithTruth(), "read", "reads") + " of " + prose.Counted(r.Annotators[0].Scores.GetNTaxa(), "true taxon", "true taxa")
}
