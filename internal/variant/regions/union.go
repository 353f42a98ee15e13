package regions

import (
	"cmp"
	"slices"
	"sort"

	"github.com/truthscore/truthscore/internal/format/bed"
)

// fuse returns the union that hap.py builds by adding intervals in this order.
// Order matters only where two intervals touch without overlapping, or one starts
// before the contig, so only such stretches are replayed. It may overwrite intervals.
func fuse(intervals []bed.Interval) (union []bed.Interval) {
	if union, sorted := fuseSorted(intervals); sorted {
		return union
	}
	order := make([]int32, len(intervals))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(intervals[a].Start, intervals[b].Start) })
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

// fuseSorted is fuse for the usual file, whose intervals come in order of start. It
// overwrites them if so.
func fuseSorted(intervals []bed.Interval) (union []bed.Interval, sorted bool) {
	last := int32(0)
	for _, i := range intervals {
		if i.Start < last {
			return nil, false
		}
		last = i.Start
	}
	union = intervals[:0]
	for _, i := range intervals {
		if n := len(union); n > 0 && i.Start <= union[n-1].End {
			union[n-1].End = max(union[n-1].End, i.End)
		} else {
			union = append(union, i)
		}
	}
	return union, true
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
