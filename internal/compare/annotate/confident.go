package annotate

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/truthscore/truthscore/internal/annotated"
	"github.com/truthscore/truthscore/internal/compare/edit"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// Confident is the parts of a contig in which calls are assessed.
type Confident struct {
	// intervals are sorted and do not overlap, but may touch.
	intervals []bed.Interval
}

// NewConfident returns a BED's intervals on one contig, padded with the extent of
// each truth record that starts in one, or of every record under padAll.
func NewConfident(ref *fasta.Sequence, truth []vcf.Record, intervals []bed.Interval, padAll bool) *Confident {
	inBED := asTargets(intervals)
	if padAll {
		inBED = []bed.Interval{{Start: 0, End: math.MaxInt32}}
	}
	padded := append(padding(ref, truth, inBED), intervals...)
	return &Confident{intervals: fuse(slices.DeleteFunc(padded, func(i bed.Interval) bool { return i.Start == i.End }))}
}

// Pads reports whether a BED's intervals make a truth record at pos pad them.
func Pads(intervals []bed.Interval, pos int32) bool {
	_, inside := seek(asTargets(intervals), pos)
	return inside
}

// seek drops the targets before pos, and reports whether the next one holds it.
func seek(targets []bed.Interval, pos int32) (rest []bed.Interval, inside bool) {
	for len(targets) > 0 && targets[0].End <= pos {
		targets = targets[1:]
	}
	return targets, len(targets) > 0 && targets[0].Start <= pos
}

// asTargets returns intervals in the order in which htslib 1.4 keeps them
// (synced_bcf_reader.c). It sorts by start, but an interval whose start is taken
// lands at the upper bound that the binary search had reached. There it may hide
// behind a later one, and the records in it are not padded.
func asTargets(intervals []bed.Interval) []bed.Interval {
	byStart := func(a, b bed.Interval) int { return cmp.Compare(a.Start, b.Start) }
	if slices.IsSortedFunc(intervals, byStart) {
		return intervals
	}
	targets := slices.SortedFunc(slices.Values(intervals), byStart)
	if targets = slices.CompactFunc(targets, func(a, b bed.Interval) bool { return a.Start == b.Start }); len(targets) == len(intervals) {
		return targets
	}
	var list intervalList
	for _, add := range intervals {
		low, high, known := 0, list.len()-1, false
		for low <= high {
			middle := (low + high) / 2
			if order := byStart(add, list.at(middle)); order == 0 {
				known = add == list.at(middle)
				break
			} else if order < 0 {
				high = middle - 1
			} else {
				low = middle + 1
			}
		}
		if !known {
			list.insert(high+1, add)
		}
	}
	return list.all()
}

// padding returns what hap.py calls CONF_VARS (gvcf2bed.cpp). An extent that
// overlaps the one before can lower its start, but never extends its end.
func padding(ref *fasta.Sequence, truth []vcf.Record, inBED []bed.Interval) (pads []bed.Interval) {
	var alts []string
	for i := range truth {
		r := &truth[i]
		var inside bool
		if inBED, inside = seek(inBED, r.Pos); !inside {
			continue
		}
		alts = vcf.AppendAlts(alts[:0], r.Alt)
		pad, _ := extent(r.Pos, r.Ref, ref.Like(r.Ref, r.Pos, r.RefEnd()), alts, r.SpanEnd())
		if last := len(pads) - 1; last >= 0 && pad.Start < pads[last].End && pad.End > pads[last].Start {
			pads[last].Start = min(pads[last].Start, pad.Start)
		} else if pad.Start < pad.End {
			pads = append(pads, pad)
		}
	}
	return pads
}

// extent returns the bases that a record changes, trimming suffixes first; an
// insertion has its two flanking bases. ALTs are read up to the first that is not
// spelled in bases, and with none the extent runs from pos to end. actual is what the
// reference has in place of REF.
func extent(pos int32, refAllele, actual string, alts []string, end int32) (hull bed.Interval, onlyInserts bool) {
	hull = bed.Interval{Start: pos, End: end}
	if _, spelled := edit.Nucleotides(refAllele); !spelled {
		return hull, false
	}
	onlyInserts = len(alts) > 0
	for i, alt := range alts {
		bases, spelled := edit.Nucleotides(alt)
		if !spelled {
			break
		}
		e := edit.Edit{Pos: pos, Ref: actual, Alt: bases}.TrimSuffix(0).TrimPrefix(0)
		own := bed.Interval{Start: e.Pos, End: e.End()}
		if e.IsBareInsertion() {
			own = bed.Interval{Start: e.Pos - 1, End: e.Pos + 1}
		} else {
			onlyInserts = false
		}
		if i > 0 {
			own = bed.Interval{Start: min(own.Start, hull.Start), End: max(own.End, hull.End)}
		}
		hull = own
	}
	return hull, onlyInserts
}

// fuse returns the union that hap.py builds by adding intervals in this order.
// Order matters only where two intervals touch without overlapping, or one starts
// before the contig, so only such stretches are replayed.
func fuse(intervals []bed.Interval) (union []bed.Interval) {
	order := make([]int32, len(intervals))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(intervals[a].Start, intervals[b].Start) })
	for len(order) > 0 {
		whole, size, hasSeam := intervals[order[0]], 1, intervals[order[0]].Start < 0
		for ; size < len(order) && intervals[order[size]].Start <= whole.End; size++ {
			hasSeam = hasSeam || intervals[order[size]].Start == whole.End
			whole.End = max(whole.End, intervals[order[size]].End)
		}
		if hasSeam {
			var replayed intervalList
			for _, i := range slices.Sorted(slices.Values(order[:size])) {
				addInterval(&replayed, intervals[i])
			}
			union = append(union, replayed.all()...)
		} else {
			union = append(union, whole)
		}
		order = order[size:]
	}
	return union
}

// addInterval adds an interval as hap.py's IntervalList does: it fuses with those
// it overlaps and with any that ends at its start, but not with one that starts at
// its end. It takes a start of -1, the flank of an insertion before the first base,
// for none, and so such an interval loses its bases before the one that joins it.
func addInterval(union *intervalList, add bed.Interval) {
	for {
		i := sort.Search(union.len(), func(i int) bool { return union.at(i).End >= add.Start })
		if i == union.len() || union.at(i).Start >= add.End {
			union.insert(i, add)
			return
		}
		met := union.at(i)
		if met.Start >= 0 {
			add.Start = min(add.Start, met.Start)
		}
		add.End = max(add.End, met.End)
		union.remove(i)
	}
}

// apply marks the lines outside as UNK, in both samples (QuantifyRegions.cpp). An
// insertion must lie within one interval; any other line needs a base of overlap.
func (c *Confident) apply(ref *fasta.Sequence, lines []annotated.Line) {
	// hap.py forgets all confident bases before the furthest extent so far, less
	// one, and so can push a later line out.
	intervals, forgotten := c.intervals, int32(0)
	var alts []string
	for i := range lines {
		l := &lines[i]
		alts = vcf.AppendAlts(alts[:0], l.Alt)
		span, onlyInserts := extent(l.Pos, l.Ref, actualRef(ref, l), alts, l.End())
		known := max(span.Start, forgotten)
		for len(intervals) > 0 && intervals[0].End <= max(forgotten, span.Start-1) {
			intervals = intervals[1:]
		}
		ahead := intervals
		// An interval that still starts at -1 is taken for no overlap.
		if len(ahead) > 0 && (ahead[0].End <= known || ahead[0].Start < 0 && forgotten == 0) {
			ahead = ahead[1:]
		}
		inside := len(ahead) > 0 && max(ahead[0].Start, known) < span.End
		if onlyInserts {
			inside = inside && max(ahead[0].Start, known) == span.Start && span.End <= ahead[0].End
		}
		if inside {
			l.Region = annotated.Confident
		} else {
			l.Truth.Decision, l.Query.Decision = annotated.NotConfident, annotated.NotConfident
		}
		forgotten = max(forgotten, span.Start-1)
	}
}
