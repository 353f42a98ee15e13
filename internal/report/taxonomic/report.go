// Package taxonomic presents a ScoreAnnotations stream as tables, figures and JSON.
//
// Labels and annotators' names come from the input. They stay text in HTML and in
// a spreadsheet, and cannot lead a file out of its folder.
package taxonomic

import (
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Report is a stream, gathered. The zero value is ready for Add.
type Report struct {
	Summary *pb.AnnotationSummary
	Outputs []*pb.OutputSummary
	Notes   []string
	// Results go by rank and then by group, the group of all reads first.
	Results []*Result

	byName map[string]*Annotator // those of the last Result
}

// Add takes in the next event.
func (r *Report) Add(event *pb.ScoreAnnotationsResponse) {
	switch e := event.GetEvent().(type) {
	case *pb.ScoreAnnotationsResponse_Summary:
		r.Summary = e.Summary
	case *pb.ScoreAnnotationsResponse_Outputs:
		r.Outputs = append(r.Outputs, e.Outputs.GetOutputs()...)
	case *pb.ScoreAnnotationsResponse_Notes:
		r.Notes = append(r.Notes, e.Notes.GetNotes()...)
	case *pb.ScoreAnnotationsResponse_Section:
		r.Results = append(r.Results, &Result{Summary: e.Section, names: map[string]string{}, ranks: map[string]string{}})
		r.byName = map[string]*Annotator{}
	default:
		if len(r.Results) > 0 {
			r.addToSection(r.Results[len(r.Results)-1], event)
		}
	}
}

func (r *Report) addToSection(result *Result, event *pb.ScoreAnnotationsResponse) {
	switch e := event.GetEvent().(type) {
	case *pb.ScoreAnnotationsResponse_Taxa:
		result.addTaxa(e.Taxa)
	case *pb.ScoreAnnotationsResponse_CalledTaxa:
		result.addTaxa(e.CalledTaxa)
	case *pb.ScoreAnnotationsResponse_Confusion:
		a := r.annotator(e.Confusion.GetAnnotator())
		a.Confusion = append(a.Confusion, e.Confusion.GetCells()...)
	case *pb.ScoreAnnotationsResponse_UncollapsedConfusion:
		a := r.annotator(e.UncollapsedConfusion.GetAnnotator())
		a.Uncollapsed = append(a.Uncollapsed, e.UncollapsedConfusion.GetCells()...)
	case *pb.ScoreAnnotationsResponse_FalseTaxa:
		a := r.annotator(e.FalseTaxa.GetAnnotator())
		a.FalseTaxa = append(a.FalseTaxa, e.FalseTaxa.GetTaxa()...)
	case *pb.ScoreAnnotationsResponse_Purity:
		a := r.annotator(e.Purity.GetAnnotator())
		a.Purity = append(a.Purity, e.Purity.GetTaxa()...)
	case *pb.ScoreAnnotationsResponse_Classification:
		r.annotator(e.Classification.GetAnnotator()).Classification = e.Classification
	case *pb.ScoreAnnotationsResponse_Scores:
		a := r.annotator(e.Scores.GetAnnotator())
		a.Scores, result.Annotators = e.Scores, append(result.Annotators, a)
	}
}

func (r *Result) addTaxa(taxa *pb.Taxa) {
	for _, t := range taxa.GetTaxa() {
		r.names[t.GetLabel()], r.ranks[t.GetLabel()] = t.GetName(), t.GetRank()
	}
}

func (r *Report) annotator(name string) *Annotator {
	if r.byName[name] == nil {
		r.byName[name] = new(Annotator)
	}
	return r.byName[name]
}

// Pooled returns, for each rank, the Result of all reads.
func (r *Report) Pooled() (results []*Result) {
	for _, result := range r.Results {
		if result.Summary.GetGroup() == taxon.AllReads {
			results = append(results, result)
		}
	}
	return results
}

// Title heads the whole report.
func (r *Report) Title() string {
	if pooled := r.Pooled(); len(pooled) == 1 {
		return pooled[0].Title()
	}
	return "Annotation quality"
}
