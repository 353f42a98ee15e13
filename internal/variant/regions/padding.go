package regions

import (
	"cmp"
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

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
	targets = slices.CompactFunc(targets, func(a, b bed.Interval) bool { return a.Start == b.Start })
	if len(targets) == len(intervals) {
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

// Padding returns what hap.py adds to a contig's confident intervals and calls
// CONF_VARS (gvcf2bed.cpp): the extent of each truth record that starts in one, or of
// every record under padAll. An extent that overlaps the one before can lower its
// start, but never extends its end.
func Padding(ref *fasta.Sequence, truth []vcf.Record, intervals []bed.Interval, padAll bool) (pads []bed.Interval) {
	inBED := asTargets(intervals)
	if padAll {
		inBED = []bed.Interval{{Start: 0, End: math.MaxInt32}}
	}
	var alts []string
	for i := range truth {
		r := &truth[i]
		var inside bool
		inBED, inside = seek(inBED, r.Pos)
		if !inside {
			continue
		}
		alts = vcf.AppendAlts(alts[:0], r.Alt)
		pad := extentOf(r.Pos, r.Ref, ref.Like(r.Ref, r.Pos, r.RefEnd()), alts, r.SpanEnd()).Interval
		if last := len(pads) - 1; last >= 0 && pad.Start < pads[last].End && pad.End > pads[last].Start {
			pads[last].Start = min(pads[last].Start, pad.Start)
		} else if pad.Start < pad.End {
			pads = append(pads, pad)
		}
	}
	return pads
}
