// Package regions decides which lines of a comparison lie in the confident regions
// and in each stratum, as hap.py does.
//
// That is more than a test for overlap. The confident regions are padded around the
// truth's records, the order in which intervals are read decides whether two that
// touch become one, and a line is placed by the bases that it changes, not by POS.
package regions

import (
	"slices"

	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Confident is the parts of a contig in which calls are assessed.
type Confident struct {
	// intervals are sorted and do not overlap, but may touch.
	intervals []bed.Interval
}

// NewConfident returns the union of a contig's [Padding] and its intervals.
func NewConfident(padding, intervals []bed.Interval) *Confident {
	padded := slices.Concat(padding, intervals)
	return &Confident{intervals: fuse(slices.DeleteFunc(padded, func(i bed.Interval) bool { return i.Start == i.End }))}
}

// Mark sets the Region of the lines that are confident.
func (c *Confident) Mark(ref *fasta.Sequence, lines []ga4gh.Line) {
	extents, intervals := extentReader{ref: ref}, c.intervals
	for i := range lines {
		e := extents.next(&lines[i])
		var inside bool
		intervals, inside, _ = e.test(intervals)
		if inside {
			lines[i].Region = ga4gh.Confident
		}
	}
}
