package classify

import (
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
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

// apply marks the lines outside as UNK, in both samples (QuantifyRegions.cpp). An
// insertion must lie within one interval; any other line needs a base of overlap.
func (c *Confident) apply(ref *fasta.Sequence, lines []ga4gh.Line) {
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
			l.Region = ga4gh.Confident
		} else {
			l.Truth.Decision, l.Query.Decision = ga4gh.NotConfident, ga4gh.NotConfident
		}
		forgotten = max(forgotten, span.Start-1)
	}
}
