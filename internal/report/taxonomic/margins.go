package taxonomic

import (
	"cmp"
	"slices"
	"strings"
)

// total is the margins of a confusion matrix at one label.
type total struct {
	label string
	// truth is 0 only for the two calls that are no true taxon.
	truth, called uint64
}

// totals returns the margins at every true taxon and every call, from the most true
// reads to the fewest. They must not be changed.
func (a *Annotator) totals() []total {
	a.summed.Do(func() {
		places := map[string]int{}
		at := func(label string) *total {
			i, ok := places[label]
			if !ok {
				i, a.sums = len(a.sums), append(a.sums, total{label: label})
				places[label] = i
			}
			return &a.sums[i]
		}
		for _, cell := range a.Confusion {
			at(cell.GetTruth()).truth += cell.GetReads()
			at(cell.GetCall()).called += cell.GetReads()
		}
		slices.SortFunc(a.sums, func(x, y total) int {
			return cmp.Or(cmp.Compare(y.truth, x.truth), strings.Compare(x.label, y.label))
		})
	})
	return a.sums
}

// trueTaxa returns the totals of the true taxa alone.
func (a *Annotator) trueTaxa() []total {
	totals := a.totals()
	if i := slices.IndexFunc(totals, func(t total) bool { return t.truth == 0 }); i >= 0 {
		return totals[:i]
	}
	return totals
}
