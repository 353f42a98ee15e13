package comparison

import (
	"cmp"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/quantify"
)

const (
	maxWorst = 10
	// maxListed keeps the page light when every gene is a stratum.
	maxListed = 1000
)

// strataSection is the PASS rows of the strata.
type strataSection struct {
	Count int
	Worst []ranking
	// Listed is by name. It has the strata with the most errors if there are too many for all.
	Listed []stratumRow
}

type stratumRow struct {
	*quantify.Subset
	// ByType is in the order of pageTypes.
	ByType [len(pageTypes)]totals
}

func (r *stratumRow) errors() (errors int) {
	for _, t := range r.ByType {
		errors += int(t.Recall.Errors() + t.Precision.Errors())
	}
	return errors
}

// ranking is the strata in which one metric of one type is worst.
type ranking struct {
	Title, Errors string
	Overall       fraction
	Rows          []rankedStratum
	// From is where the axis starts. It ends at 1.
	From float64
}

type rankedStratum struct {
	Name string
	fraction
}

// Start labels the start of the axis.
func (r ranking) Start() string { return strconv.FormatFloat(100*r.From, 'g', 6, 64) + "%" }

// At returns where a value lies along the axis, in percent.
func (r ranking) At(value float64) float64 { return float64(int(1000*(value-r.From)/(1-r.From))) / 10 }

// newStrataSection returns nil if there are no strata.
func newStrataSection(table *quantify.Table, alpha float64) *strataSection {
	var overall [len(pageTypes)]totals
	byName := map[string]*stratumRow{}
	for i := range table.Series {
		s := &table.Series[i]
		if s.OneFilter || s.Filter != quantify.Pass || s.Subtype != quantify.Any {
			continue
		}
		switch column := slices.Index(pageTypes[:], s.Type); {
		case s.IsOverall():
			overall[column] = newTotals(s, alpha)
		case s.Subset.IsStratum():
			if byName[s.Subset.Name] == nil {
				byName[s.Subset.Name] = &stratumRow{Subset: s.Subset}
			}
			byName[s.Subset.Name].ByType[column] = newTotals(s, alpha)
		}
	}
	if len(byName) == 0 {
		return nil
	}
	var rows []stratumRow
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		rows = append(rows, *byName[name])
	}

	section := &strataSection{Count: len(rows), Listed: rows}
	for column, t := range pageTypes {
		if overall[column].Series == nil {
			continue
		}
		recall := func(byType [len(pageTypes)]totals) fraction { return byType[column].Recall }
		precision := func(byType [len(pageTypes)]totals) fraction { return byType[column].Precision }
		section.Worst = append(section.Worst, rank(t, "recall", "Missed", overall, rows, recall), rank(t, "precision", "False", overall, rows, precision))
	}
	if len(rows) > maxListed {
		slices.SortStableFunc(rows, func(a, b stratumRow) int { return b.errors() - a.errors() })
		section.Listed = rows[:maxListed]
		slices.SortFunc(section.Listed, func(a, b stratumRow) int { return cmp.Compare(a.Name, b.Name) })
	}
	return section
}

// rank orders the strata that are below the overall value by the upper end of their
// intervals. A stratum then comes first for being surely bad, not for being small.
func rank(t ga4gh.Type, metric, errors string, overall [len(pageTypes)]totals, rows []stratumRow, of func([len(pageTypes)]totals) fraction) ranking {
	r := ranking{Title: typeTitles[t] + ": " + metric, Errors: errors, Overall: of(overall)}
	for i := range rows {
		if f := of(rows[i].ByType); f.Value() < r.Overall.Value() {
			r.Rows = append(r.Rows, rankedStratum{rows[i].Name, f})
		}
	}
	slices.SortStableFunc(r.Rows, func(a, b rankedStratum) int {
		return cmp.Or(cmp.Compare(a.Upper, b.Upper), cmp.Compare(a.Value(), b.Value()))
	})
	r.Rows = r.Rows[:min(len(r.Rows), maxWorst)]
	lowest := 1.0
	for _, row := range r.Rows {
		lowest = min(lowest, row.Lower)
	}
	for _, span := range []float64{0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1} {
		r.From = 1 - span
		if r.From <= lowest {
			break
		}
	}
	return r
}

// breakable escapes a stratum's name, and lets it wrap after its underscores.
func breakable(name string) template.HTML {
	return template.HTML(strings.ReplaceAll(template.HTMLEscapeString(name), "_", "_<wbr>"))
}
