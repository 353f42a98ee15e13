package taxonomic

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/report/chart"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// resultOf makes a result in which taxon i has 3i reads called right and i not at all.
func resultOf(rank string, taxa int) *Result {
	a, names, ranks, reads := new(Annotator), map[string]string{}, map[string]string{}, uint64(0)
	for i := uint64(1); i <= uint64(taxa); i++ {
		label := fmt.Sprint(i)
		a.Confusion = append(a.Confusion, &pb.ConfusionCell{Truth: label, Call: label, Reads: 3 * i}, &pb.ConfusionCell{Truth: label, Call: "0", Reads: i})
		names[label], ranks[label], reads = "Taxon", rank, reads+4*i
	}
	a.Scores = &pb.AnnotatorScores{Annotator: "kaiju", NReads: reads, NTaxa: uint64(taxa), F1: new(0.75), F1Macro: new(4. / 7), R2: new(-2.5)}
	a.Classification = &pb.Classification{Sensitivity: new(0.75), Precision: new(1.0)}
	return &Result{Summary: &pb.SectionSummary{Rank: rank, RowsRead: reads, RowsWithTruth: reads}, Annotators: []*Annotator{a}, names: names, ranks: ranks}
}

// textsOf returns what a figure says, after checking that none of it starts past the page.
func textsOf(t *testing.T, page *chart.Page) (texts []string) {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(page.SVG()))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "text" {
			var text struct {
				X       float64 `xml:"x,attr"`
				Y       float64 `xml:"y,attr"`
				Content string  `xml:",chardata"`
			}
			if err := decoder.DecodeElement(&text, &start); err != nil {
				t.Fatal(err)
			}
			if turned := text.X < 0; !turned && (text.X > page.Width || text.Y > page.Height) {
				t.Errorf("%s: %+v is off the page", page.Title, text)
			}
			texts = append(texts, text.Content)
		}
	}
}

func TestTitlesAndCaptions(t *testing.T) {
	r, exact := resultOf("genus", 2), resultOf("none", 1)
	for page, wants := range map[*chart.Page][]string{
		r.scoresFigure():                   {"Annotation quality (genus) Accuracy P-macro R-macro F1-macro F1 (current) R² (current) Accuracy purity F1 purity", "−2.500", "broken bar"},
		r.heatmap(r.Annotators[0]):         {"kaiju (genus) Taxon  (2) Taxon  (1) unclassified (0)", "(genus): F1 (current) = 0.750", "TP / N = 9 / 12", "F1-macro = 0.571"},
		r.scatter(r.Annotators[0]):         {"kaiju (genus)", "Taxon  (1)", "(genus): R² (current) = −2.500"},
		r.sensitivityFigure():              {"Sensitivity and precision (genus)", "kaiju (1.000, 0.750)"},
		byRankFigure([]*Result{r, exact}):  {"by rank", "genus as given", "kaiju"},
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

func TestACutHeatmapKeepsItsDiagonal(t *testing.T) {
	r := resultOf("family", 500)
	// The smallest taxon is called most, which must not earn it a row without a column.
	r.Annotators[0].Confusion = append(r.Annotators[0].Confusion, &pb.ConfusionCell{Truth: "500", Call: "1", Reads: 9000})
	texts := textsOf(t, r.heatmap(r.Annotators[0]))
	calls, truths := texts[1:1+maxAxisLabels], texts[1+maxAxisLabels:2*maxAxisLabels]
	if !slices.Equal(calls, slices.Concat(truths, []string{"unclassified (0)"})) || truths[0] != "Taxon (500)" {
		t.Errorf("the calls are %q, and the truths %q", calls, truths)
	}
}

func TestTheScatterNamesOutliersAlone(t *testing.T) {
	r := resultOf("family", 3)
	r.Annotators[0].Confusion = []*pb.ConfusionCell{
		{Truth: "1", Call: "1", Reads: 99_000}, {Truth: "1", Call: "0", Reads: 1000},
		{Truth: "2", Call: "2", Reads: 10}, {Truth: "2", Call: "0", Reads: 90},
		{Truth: "3", Call: "3", Reads: 50},
	}
	names := slices.DeleteFunc(textsOf(t, r.scatter(r.Annotators[0])), func(text string) bool { return !strings.HasPrefix(text, "Taxon") })
	if want := []string{"Taxon (2)"}; !slices.Equal(names, want) {
		t.Errorf("named %q, want %q", names, want)
	}
}

func TestItalics(t *testing.T) {
	r := resultOf("species", 1)
	for name, want := range map[string]string{
		"Escherichia":                     "Escherichia",
		"Escherichia coli O157:H7":        "Escherichia coli",
		"Bacillus sp. 157":                "Bacillus",
		"[Clostridium] innocuum":          "[Clostridium] innocuum",
		"Candidatus Pelagibacter ubique":  "Candidatus",
		"Influenza A virus":               "",
		"uncultured Bacteroides sp. HF10": "",
	} {
		r.names["1"] = name
		if got := r.taxonName("1", font(12, chart.End)); got.text != name+" (1)" || got.text[:got.style.Italics] != want {
			t.Errorf("%s: %+v, want %q in italics", name, got, want)
		}
	}
}
