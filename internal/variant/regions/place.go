package regions

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Subset is the lines of one contig that have a tag in INFO/Regions.
type Subset struct {
	Name string
	// Lines is runs of line numbers.
	Lines Packed
	// ConfidentSize is how many bases of a stratum on the contig are confident.
	ConfidentSize int64
}

// Placement tells which regions each line of a contig is in.
type Placement struct {
	// Subsets has the strata with intervals on the contig, then TS_boundary and TS_contained.
	Subsets []Subset
	// tags is in the order in which INFO/Regions lists them.
	tags  []Subset
	lines int
}

// Place finds the strata of a contig's lines, whose superloci must be finished.
// confident is its confident intervals without the padding, if there are any.
//
// It may be called for several contigs at once, but only once for each: it lets go of the
// contig's intervals, so that a genome's shrink as its counts grow.
func (s *Strata) Place(ref *fasta.Sequence, contig ga4gh.Contig, confident []bed.Interval) *Placement {
	p := &Placement{lines: len(contig.Lines)}
	straddles := make([]bool, len(contig.Lines))
	if s != nil && len(s.byContig[contig.Name]) > 0 {
		extents, padded := newExtents(ref, contig.Lines), NewConfident(contig.Padding, confident)
		var intervals []bed.Interval
		for _, stratum := range s.byContig[contig.Name] {
			intervals = fuse(slices.AppendSeq(intervals[:0], stratum.intervals.All()))
			p.Subsets = append(p.Subsets, Subset{
				Name: stratum.name, Lines: extents.within(intervals, straddles), ConfidentSize: sharedBases(intervals, padded.intervals),
			})
		}
		clear(s.byContig[contig.Name])
	}

	// A line that straddles the edge of a stratum has TS_boundary among its sorted tags.
	// The rest of its superlocus has it at the end, in place of TS_contained.
	var inConfident, straddling, beside, boundary, contained runs
	for first, superlocus := range ga4gh.Superloci(contig.Lines) {
		onBoundary := superlocus[0].Region&ga4gh.Boundary != 0 || slices.Contains(straddles[first:first+len(superlocus)], true)
		for i := first; i < first+len(superlocus); i++ {
			region := contig.Lines[i].Region
			if region&ga4gh.Confident != 0 {
				inConfident.add(i)
			}
			switch {
			case straddles[i]:
				straddling.add(i)
				boundary.add(i)
			case onBoundary:
				beside.add(i)
				boundary.add(i)
			case region&ga4gh.Contained != 0:
				contained.add(i)
			}
		}
	}
	subset := func(name string, r *runs) Subset { return Subset{Name: name, Lines: r.close()} }
	p.tags = append(slices.Clone(p.Subsets), subset(ga4gh.ConfidentName, &inConfident), subset(ga4gh.BoundaryName, &straddling))
	slices.SortFunc(p.tags, func(a, b Subset) int { return cmp.Compare(a.Name, b.Name) })
	p.tags = append(p.tags, subset(ga4gh.BoundaryName, &beside), subset(ga4gh.ContainedName, &contained))
	p.Subsets = append(p.Subsets, subset(ga4gh.BoundaryName, &boundary), subset(ga4gh.ContainedName, &contained))
	return p
}

// Regions returns the function that writes each line's INFO/Regions.
func (p *Placement) Regions() ga4gh.RegionsFunc {
	// changes has, line by line, the tags whose runs start or end there. It is filled
	// as in a counting sort, which leaves in ends where each line's changes end.
	ends := make([]int, p.lines+2)
	for i := range p.tags {
		for run := range p.tags[i].Lines.All() {
			ends[run.Start+1]++
			ends[run.End+1]++
		}
	}
	for line := range p.lines + 1 {
		ends[line+1] += ends[line]
	}
	changes, names := make([]int32, ends[p.lines+1]), make([]string, len(p.tags))
	for i := range p.tags {
		names[i] = strings.ReplaceAll(p.tags[i].Name, ";", "%3B") + "," // a semicolon would end the field
		for run := range p.tags[i].Lines.All() {
			for _, line := range [...]int32{run.Start, run.End} {
				changes[ends[line]] = int32(i)
				ends[line]++
			}
		}
	}

	var current []int32
	done := 0
	return func(b []byte, line int) []byte {
		for _, tag := range changes[done:ends[line]] {
			if at, found := slices.BinarySearch(current, tag); found {
				current = slices.Delete(current, at, at+1)
			} else {
				current = slices.Insert(current, at, tag)
			}
		}
		done = ends[line]
		if len(current) == 0 {
			return b
		}
		for _, tag := range current {
			b = append(b, names[tag]...)
		}
		return b[:len(b)-1]
	}
}

// extents is those of all the lines of a contig.
type extents struct {
	lines []lineExtent
	// reach has the furthest end of the lines up to each one.
	reach []int32
}

func newExtents(ref *fasta.Sequence, lines []ga4gh.Line) extents {
	e := extents{lines: make([]lineExtent, len(lines)), reach: make([]int32, len(lines))}
	reader, reach := extentReader{ref: ref}, int32(0)
	for i := range lines {
		e.lines[i] = reader.next(&lines[i])
		reach = max(reach, e.lines[i].End)
		e.reach[i] = reach
	}
	return e
}

// within returns the lines that are in a union of intervals, and notes in straddles
// those of them that no single interval holds.
func (e extents) within(intervals []bed.Interval, straddles []bool) Packed {
	var members runs
	for line := 0; len(intervals) > 0; line++ {
		line = searchAhead(line, len(e.lines), func(i int) bool { return e.reach[i] > intervals[0].Start })
		if line == len(e.lines) {
			break
		}
		var inside, whole bool
		intervals, inside, whole = e.lines[line].test(intervals)
		if inside {
			members.add(line)
			straddles[line] = straddles[line] || !whole
		}
	}
	return members.close()
}

// sharedBases returns how many bases two unions have in common.
func sharedBases(stratum, confident []bed.Interval) (shared int64) {
	next := 0
	for _, own := range stratum {
		next = searchAhead(next, len(confident), func(i int) bool { return confident[i].End > own.Start })
		for i := next; i < len(confident) && confident[i].Start < own.End; i++ {
			shared += int64(min(own.End, confident[i].End) - max(own.Start, confident[i].Start))
		}
	}
	return shared
}

// searchAhead is sort.Search over [from, to) for an answer that is likely to be near from.
// It makes a stratum cost what its own intervals do, be they a million or, for one of
// thousands of genes, a few.
func searchAhead(from, to int, found func(int) bool) int {
	const near = 8
	for limit := min(to, from+near); from < limit; from++ {
		if found(from) {
			return from
		}
	}
	return from + sort.Search(to-from, func(i int) bool { return found(from + i) })
}
