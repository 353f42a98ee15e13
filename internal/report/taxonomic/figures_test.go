package taxonomic

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/report/chart"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// resultOf makes a result in which taxon i has 3i reads called right and i not at all.
func resultOf(rank string, taxa int) *Result {
	a, names, reads := new(Annotator), map[string]string{}, uint64(0)
	for i := uint64(1); i <= uint64(taxa); i++ {
		label := fmt.Sprint(i)
		a.Confusion = append(a.Confusion, &pb.ConfusionCell{Truth: label, Call: label, Reads: 3 * i}, &pb.ConfusionCell{Truth: label, Call: "0", Reads: i})
		names[label], reads = "Taxon", reads+4*i
	}
	a.Scores = &pb.AnnotatorScores{Annotator: "kaiju", NReads: reads, NTaxa: uint64(taxa), F1: new(0.75), F1Macro: new(4. / 7), R2: new(-2.5)}
	return &Result{Summary: &pb.AnnotationSummary{Rank: rank, RowsRead: reads, RowsWithTruth: reads}, Annotators: []*Annotator{a}, names: names}
}

// textsOf returns what a figure says, after checking that all of it starts on the page.
func textsOf(t *testing.T, page *chart.Page) (texts []string) {
	t.Helper()
	var svg struct {
		Texts []struct {
			X       float64 `xml:"x,attr"`
			Y       float64 `xml:"y,attr"`
			Content string  `xml:",chardata"`
		} `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(page.SVG()), &svg); err != nil {
		t.Fatal(err)
	}
	for _, text := range svg.Texts {
		if texts = append(texts, text.Content); !(text.X > 0 && text.X < page.Width && text.Y > 0 && text.Y < page.Height) {
			t.Errorf("%s: %+v is off the page", page.Title, text)
		}
	}
	return texts
}

func TestTitlesAndCaptions(t *testing.T) {
	r, exact := resultOf("genus", 2), resultOf("none", 1)
	for page, wants := range map[*chart.Page][]string{
		r.scoresFigure():                   {"Annotation quality (genus) Accuracy P-macro R-macro F1-macro F1 (current) R² (current) Accuracy purity F1 purity", "−2.500", "broken bar"},
		r.heatmap(r.Annotators[0]):         {"kaiju (genus) Taxon (2) Taxon (1) unclassified (0)", "(genus): F1 (current) = 0.750", "TP / N = 9 / 12", "F1-macro = 0.571"},
		r.scatter(r.Annotators[0]):         {"kaiju (genus)", "Taxon (1)", "(genus): R² (current) = −2.500"},
		exact.scoresFigure():               {"Annotation quality Accuracy"},
		exact.heatmap(exact.Annotators[0]): {"Scores: F1"},
		exact.scatter(exact.Annotators[0]): {"Scores: R²"},
	} {
		got := strings.Join(textsOf(t, page), " ")
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("%q is not in %q", want, got)
			}
		}
	}
}

func TestManyTaxaShowTheLargest(t *testing.T) {
	r := resultOf("species", 500)
	texts := textsOf(t, r.heatmap(r.Annotators[0]))
	calls, truths := texts[1:1+maxAxisLabels], texts[1+maxAxisLabels:1+2*maxAxisLabels]
	ends := []string{calls[0], calls[maxAxisLabels-1], truths[0], truths[maxAxisLabels-1]}
	if want := []string{"Taxon (500)", "unclassified (0)", "Taxon (500)", "Taxon (461)"}; !slices.Equal(ends, want) {
		t.Errorf("the axes end in %q, want %q", ends, want)
	}
	scatter := r.scatter(r.Annotators[0])
	if !slices.Contains(textsOf(t, scatter), "Taxon (500)") || strings.Count(scatter.SVG(), "<circle") != 500 {
		t.Error("the scatter lacks a dot, or the name of the largest error")
	}
}
