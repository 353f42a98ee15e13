package comparison

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/report/prose"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/quantify"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// defaultAlpha gives the report 95% intervals when --ci-alpha asks for none.
const defaultAlpha = 0.05

// page is what the report's template shows.
type page struct {
	*Settings
	Style template.CSS
	// Coverage is that of the intervals, in percent.
	Coverage     string
	HasConfident bool
	Notes        []string
	Summary      []totals
	// IndelSizes is the PASS rows of the subtypes that have any variant.
	IndelSizes []totals
	Curves     []typeCurves
	ByStratum  *strataSection
}

// totals is a row of totals with its intervals.
type totals struct {
	*quantify.Series
	Recall, Precision fraction
}

// fraction is some successes among a number of trials.
type fraction struct {
	Hits, Trials int32
	quantify.Interval
}

func newTotals(s *quantify.Series, alpha float64) totals {
	of := func(hits, errors int32) fraction {
		return fraction{hits, hits + errors, quantify.Jeffreys(hits, hits+errors, alpha)}
	}
	t := &s.Totals.All
	return totals{s, of(t[ga4gh.TruthTP], t[ga4gh.TruthFN]), of(t[ga4gh.QueryTP], t.QueryFP())}
}

// Unknown returns how many calls lie outside the confident regions.
func (t totals) Unknown() int32 { return t.Totals.All[ga4gh.QueryUnk] }

// F1 is NaN unless both recall and precision have trials.
func (t totals) F1() float64 {
	if t.Recall.Trials == 0 || t.Precision.Trials == 0 {
		return math.NaN()
	}
	return t.Totals.All.F1()
}

// Value is NaN if there are no trials. The CSV files say 0, which here would read as failure.
func (f fraction) Value() float64 { return ga4gh.Ratio(f.Hits, f.Trials) }

func (f fraction) Errors() int32 { return f.Trials - f.Hits }

// percent has two decimals, or as many more as it takes for 100% to mean no error.
func percent(x float64) string {
	if math.IsNaN(x) {
		return "–"
	}
	for decimals := 2; ; decimals++ {
		if text := strconv.FormatFloat(100*x, 'f', decimals, 64); !strings.HasPrefix(text, "100") || x > 1-1e-12 {
			return text + "%"
		}
	}
}

var noteTitles = [...]string{compare.Unassessed: "Not assessed", compare.Departure: "hap.py would fail on or misread", compare.Warning: "Warnings"}

// describe returns a line for each kind of note that there is.
func describe(notes compare.Notes) (lines []string) {
	var items [len(noteTitles)][]string
	for note, count := range notes {
		reason := strings.ReplaceAll(note.Reason, "_", " ")
		items[note.Kind] = append(items[note.Kind], fmt.Sprintf("%s %s (%s)", note.Input, reason, prose.Grouped(count)))
	}
	for kind, title := range noteTitles {
		if items[kind] != nil {
			slices.Sort(items[kind])
			lines = append(lines, title+": "+strings.Join(items[kind], ", ")+".")
		}
	}
	return lines
}

var typeTitles = map[ga4gh.Type]string{ga4gh.SNP: "SNPs", ga4gh.Indel: "Indels"}

var subtypeTitles = []struct{ name, title string }{
	{"I1_5", "Insertions of 1–5"}, {"I6_15", "Insertions of 6–15"}, {"I16_PLUS", "Insertions of 16 or more"},
	{"D1_5", "Deletions of 1–5"}, {"D6_15", "Deletions of 6–15"}, {"D16_PLUS", "Deletions of 16 or more"},
	{"C1_5", "Complex, 1–5"}, {"C6_15", "Complex, 6–15"}, {"C16_PLUS", "Complex, 16 or more"},
}

func writePage(out io.Writer, s *Settings, table *quantify.Table) error {
	alpha := cmp.Or(s.Alpha, defaultAlpha)
	p := page{Settings: s, Notes: describe(s.notes), HasConfident: table.HasConfident, Style: template.CSS(pageStyle), Coverage: strconv.FormatFloat(100*(1-alpha), 'g', 6, 64)}
	overall, bySubtype := map[ga4gh.Type][]*quantify.Series{}, map[string]totals{}
	for i := range table.Series {
		switch series := &table.Series[i]; {
		case series.OneFilter || series.Subset.Name != quantify.Any:
		case series.IsOverall():
			overall[series.Type] = append(overall[series.Type], series)
		case series.Filter == quantify.Pass:
			bySubtype[series.Subtype] = newTotals(series, alpha)
		}
	}
	for _, t := range pageTypes {
		for _, series := range overall[t] {
			p.Summary = append(p.Summary, newTotals(series, alpha))
		}
		if overall[t] != nil {
			p.Curves = append(p.Curves, drawCurves(overall[t], s.ScoreField))
		}
	}
	titles := map[string]string{}
	for _, subtype := range subtypeTitles {
		if row := bySubtype[subtype.name]; row.Recall.Trials+row.Precision.Trials > 0 {
			p.IndelSizes, titles[subtype.name] = append(p.IndelSizes, row), subtype.title
		}
	}
	p.ByStratum = newStrataSection(table, alpha)

	return template.Must(template.New("page").Funcs(template.FuncMap{
		"percent": percent, "count": func(n int32) string { return prose.Grouped(int(n)) }, "bases": prose.Grouped[int64],
		"counted": prose.Counted[int], "breakable": breakable, "base": filepath.Base,
		"typeTitle":    func(t ga4gh.Type) string { return typeTitles[t] },
		"subtypeTitle": func(name string) string { return titles[name] },
	}).Parse(pageTemplate)).Execute(out, p)
}

// pageTypes puts SNPs first, as papers do.
var pageTypes = [...]ga4gh.Type{ga4gh.SNP, ga4gh.Indel}
