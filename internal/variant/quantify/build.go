package quantify

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/regions"
)

// members is a subset and its lines on each contig.
type members struct {
	*Subset
	parts []*Part
	lines []regions.Packed
}

func (m *members) add(p *Part, lines regions.Packed) {
	m.parts, m.lines = append(m.parts, p), append(m.lines, lines)
}

// entries yields the subset's entries in order, as ranges of a part's kinds and scores.
func (m *members) entries() iter.Seq2[*Part, bed.Interval] {
	return func(yield func(*Part, bed.Interval) bool) {
		for i, p := range m.parts {
			for run := range m.lines[i].All() {
				if !yield(p, bed.Interval{Start: 2 * run.Start, End: 2 * run.End}) {
					return
				}
			}
		}
	}
}

// Table returns the table of the parts. Their order decides which of the entries that
// tie on a score a curve drops first. It lets go of the strata, whose intervals take as
// much memory as the curves will, so the Counter cannot be used again.
func (c *Counter) Table(parts []*Part) *Table {
	table := &Table{HasConfident: c.Confident != nil}
	for _, contig := range c.Reference.Names {
		table.ReferenceSize += c.trimmedLen(contig)
	}
	subsets := c.subsets(parts, table.ReferenceSize)
	c.Strata = nil
	spare := sync.Pool{New: func() any { return &workspace{counts: make([]int32, kinds)} }}
	w := spare.Get().(*workspace)
	overall := w.histogram(subsets[0])
	spare.Put(w)

	series := make([][]Series, len(subsets))
	_ = parallel.Each(len(subsets), func(i int) error {
		w := spare.Get().(*workspace)
		defer spare.Put(w)
		m := subsets[i]
		own := w.histogram(m)
		for _, t := range types {
			if own.count(t) > 0 || m.IsStratum() && overall.count(t) > 0 {
				series[i] = append(series[i], c.seriesOf(w, m, own, t)...)
			}
		}
		return nil
	})
	series[0] = append(series[0], filterSeries(parts, subsets[0].Subset)...)
	table.Series = slices.Concat(series...)
	slices.SortFunc(table.Series, func(a, b Series) int {
		return cmp.Or(cmp.Compare(a.Type.String(), b.Type.String()), cmp.Compare(a.Subtype, b.Subtype),
			cmp.Compare(a.Subset.Name, b.Subset.Name), cmp.Compare(a.Filter, b.Filter))
	})
	if c.Alpha > 0 {
		table.addIntervals(c.Alpha)
	}
	return table
}

func (c *Counter) trimmedLen(contig string) int64 {
	if bases := c.Reference.Sequences[contig]; bases != nil {
		return int64(bases.TrimmedLen())
	}
	return 0
}

// subsets returns [Any], the TS_ subsets and the strata. The confident size counts
// padding and overlapping intervals twice, as hap.py's does.
func (c *Counter) subsets(parts []*Part, referenceSize int64) []*members {
	var comparedSize, confidentSize int64
	uncompared := maps.Clone(c.Confident)
	for _, intervals := range c.Confident {
		confidentSize += totalLength(intervals)
	}
	for _, p := range parts {
		delete(uncompared, p.Contig)
		confidentSize += p.paddingSize
		if len(p.kinds) > 0 {
			comparedSize += c.trimmedLen(p.Contig)
		}
	}

	var all []*members
	byName := map[string]*members{}
	open := func(stratum regions.Stratum, confidentSize int64) {
		m := &members{Subset: &Subset{stratum, confidentSize}}
		all, byName[stratum.Name] = append(all, m), m
	}
	open(regions.Stratum{Name: Any, Size: comparedSize}, confidentSize)
	open(regions.Stratum{Name: ga4gh.ContainedName, Size: confidentSize}, confidentSize)
	open(regions.Stratum{Name: ga4gh.BoundaryName, Size: referenceSize}, confidentSize)
	for _, stratum := range c.Strata.List() {
		open(stratum, 0)
	}

	for _, p := range parts {
		all[0].add(p, regions.Pack(bed.Interval{End: int32(len(p.kinds) / 2)}))
		for _, subset := range p.subsets {
			byName[subset.Name].add(p, subset.Lines)
			byName[subset.Name].ConfidentSize += subset.ConfidentSize
		}
	}
	for contig, intervals := range uncompared {
		for _, subset := range c.Strata.Place(nil, ga4gh.Contig{Name: contig}, intervals).Subsets {
			byName[subset.Name].ConfidentSize += subset.ConfidentSize
		}
	}
	return all
}

// workspace is the memory that one subset after another is counted and sorted in.
type workspace struct {
	// counts is by kind, and all zero between uses.
	counts []int32
	ranking
}

func (w *workspace) histogram(m *members) histogram {
	h := histogram{}
	for p, run := range m.entries() {
		for _, k := range p.kinds[run.Start:run.End] {
			if w.counts[k] == 0 {
				h[k] = 0
			}
			w.counts[k]++
		}
	}
	for k := range h {
		h[k], w.counts[k] = w.counts[k], 0
	}
	return h
}

func (c *Counter) filters() []filter {
	filters := []filter{{All, 0}, {Pass, failsPass}}
	if len(c.IgnoredFilters) > 0 {
		filters = append(filters, filter{Selected, failsSelected})
	}
	return filters
}

// seriesOf returns a subset's series of one type, under each filter.
func (c *Counter) seriesOf(w *workspace, m *members, h histogram, t ga4gh.Type) (all []Series) {
	hasCurves := c.Curves == AllCurves || c.Curves == OverallCurves && m.Name == Any
	all = make([]Series, 0, len(c.filters())*len(subtypes[t]))
	for i, f := range c.filters() {
		if hasCurves && (i == 0 || !w.holdsUnder(f)) {
			w.rank(m, t, f, h.count(t))
		}
		for turn, s := range subtypes[t] {
			series := Series{Type: t, Subtype: s.name, Subset: m.Subset, Filter: f.name, Totals: h.totals(t, s, f)}
			if hasCurves {
				w.addCurve(&series, f, s, turn, c.Delta)
			}
			all = append(all, series)
		}
	}
	return all
}

// filterSeries returns the series of the lines with each filter.
func filterSeries(parts []*Part, everywhere *Subset) (all []Series) {
	byFilter := map[string]histogram{}
	for _, p := range parts {
		for name, own := range p.byFilter {
			if byFilter[name] == nil {
				byFilter[name] = histogram{}
			}
			for k, n := range own {
				byFilter[name][k] += n
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byFilter)) {
		for _, t := range types {
			if byFilter[name].count(t) == 0 {
				continue
			}
			for _, s := range subtypes[t] {
				all = append(all, Series{
					Type: t, Subtype: s.name, Subset: everywhere, Filter: name, OneFilter: true,
					Totals: byFilter[name].totals(t, s, filter{}),
				})
			}
		}
	}
	return all
}
