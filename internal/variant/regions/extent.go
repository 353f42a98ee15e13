package regions

import (
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// extent is the bases that a record changes. An insertion has its two flanking bases.
type extent struct {
	bed.Interval
	onlyInserts bool
}

// extentOf trims suffixes first. ALTs are read up to the first that is not spelled
// in bases, and with none the extent runs from pos to end. actual is what the
// reference has in place of REF.
func extentOf(pos int32, refAllele, actual string, alts []string, end int32) extent {
	hull := extent{Interval: bed.Interval{Start: pos, End: end}}
	if _, spelled := edit.Nucleotides(refAllele); !spelled {
		return hull
	}
	hull.onlyInserts = len(alts) > 0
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
			hull.onlyInserts = false
		}
		if i > 0 {
			own = bed.Interval{Start: min(own.Start, hull.Start), End: max(own.End, hull.End)}
		}
		hull.Interval = own
	}
	return hull
}

// lineExtent is a line's extent as hap.py's test sees it (QuantifyRegions.cpp).
type lineExtent struct {
	extent
	// forgotten is the base before which hap.py has dropped all regions: the furthest
	// start of an earlier line's extent, less one. That can push a line out.
	forgotten int32
}

// extentReader gives the extents of a contig's lines, which it must see in order.
type extentReader struct {
	ref       *fasta.Sequence
	forgotten int32
	alts      []string
}

func (r *extentReader) next(l *ga4gh.Line) lineExtent {
	actual := l.Ref
	if !l.ActualRef {
		actual = r.ref.Like(l.Ref, l.Pos, l.End())
	}
	end := l.End()
	if l.Span != 0 {
		end = l.Span
	}
	r.alts = vcf.AppendAlts(r.alts[:0], l.Alt)
	e := lineExtent{extentOf(l.Pos, l.Ref, actual, r.alts, end), r.forgotten}
	r.forgotten = max(r.forgotten, e.Start-1)
	return e
}

// test reports whether the line is in the regions, and whether one interval holds all
// of it. An insertion must be held whole; any other line needs one base of overlap.
// The intervals are a union, and rest is those that a later line may still meet.
func (e *lineExtent) test(intervals []bed.Interval) (rest []bed.Interval, inside, whole bool) {
	for len(intervals) > 0 && intervals[0].End <= max(e.forgotten, e.Start-1) {
		intervals = intervals[1:]
	}
	ahead, known := intervals, max(e.Start, e.forgotten)
	// An interval that still starts at -1 is taken for no overlap.
	if len(ahead) > 0 && (ahead[0].End <= known || ahead[0].Start < 0 && e.forgotten == 0) {
		ahead = ahead[1:]
	}
	if len(ahead) == 0 {
		return intervals, false, false
	}
	from := max(ahead[0].Start, known)
	whole = from == e.Start && e.End <= ahead[0].End
	return intervals, from < e.End && (whole || !e.onlyInserts), whole
}
