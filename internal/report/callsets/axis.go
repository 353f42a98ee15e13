package callsets

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	// Bins are finestBin bases times a power of two wide, so that they merge exactly
	// and their widths are round numbers.
	finestBin = 125
	maxBins   = 240
	// maxContigs have a place of their own. Any others share one bin.
	maxContigs = 48
)

// axis is the stretches of the genome that have to be shown. They only grow, so a
// callset can be binned when it comes, and its bins merged later.
type axis struct {
	spans map[string]*span
	// crowded tells that some errors lie on contigs that have no span.
	crowded bool
}

// span is a contig's part of an axis, zero-based and inclusive.
type span struct {
	contig      string
	first, last int64
}

// The layers that errors are counted in.
const (
	missLayer = iota
	falseCallLayer
	layerCount
)

// tally counts the errors of a bin, and those of them that are at targets.
type tally [layerCount]struct{ all, atTargets uint32 }

func (t *tally) add(other tally) {
	for layer, counts := range other {
		t[layer].all += counts.all
		t[layer].atTargets += counts.atTargets
	}
}

func (t *tally) count(layer int, side *pb.RecordSide) {
	t[layer].all++
	if side.GetTarget() {
		t[layer].atTargets++
	}
}

// bin is errors by the place where their bin starts. Its span is nil for the
// contigs that have none.
type bin struct {
	span  *span
	start int64
	tally
}

func offset(r *pb.Record) int64 { return max(0, int64(r.GetPosition())-1) }

// include makes the axis reach from first to last on a contig, if there is room.
func (a *axis) include(contig string, first, last int64) {
	switch s := a.spans[contig]; {
	case s != nil:
		s.first, s.last = min(s.first, first), max(s.last, last)
	case len(a.spans) < maxContigs:
		a.spans[contig] = &span{contig, first, last}
	default:
		a.crowded = true
	}
}

// bin extends the axis over a callset's errors, and counts them along it.
func (a *axis) bin(records []*pb.Record) []bin {
	a.extend(records)
	width := a.binWidth()
	var bins []bin
	for _, r := range records { // They are in order, so a bin's records come together.
		next := bin{span: a.spans[r.GetContig()]}
		if next.span != nil {
			next.start = offset(r) / width * width
		}
		if last := len(bins) - 1; last < 0 || bins[last].span != next.span || bins[last].start != next.start {
			bins = append(bins, next)
		}
		if missed(r) {
			bins[len(bins)-1].count(missLayer, r.GetTruth())
		}
		if falseCall(r) {
			bins[len(bins)-1].count(falseCallLayer, r.GetQuery())
		}
	}
	return slices.Clone(bins)
}

// extend gives the room that is left to the contigs with the most errors.
func (a *axis) extend(records []*pb.Record) {
	found, errors := map[string]*span{}, map[string]int{}
	for _, r := range records {
		s := found[r.GetContig()]
		if s == nil {
			s = &span{r.GetContig(), offset(r), offset(r)}
			found[s.contig] = s
		}
		s.first, s.last = min(s.first, offset(r)), max(s.last, offset(r))
		errors[s.contig]++
	}
	for _, contig := range slices.SortedFunc(maps.Keys(found), func(x, y string) int { return cmp.Or(errors[y]-errors[x], byNumber(x, y)) }) {
		a.include(contig, found[contig].first, found[contig].last)
	}
}

func (s *span) bins(width int64) int { return int(s.last/width - s.first/width + 1) }

// binWidth returns the finest width at which the axis has at most maxBins.
func (a *axis) binWidth() int64 {
	for width := int64(finestBin); ; width *= 2 {
		bins := 0
		for _, s := range a.spans {
			bins += s.bins(width)
		}
		if bins <= maxBins {
			return width
		}
	}
}

// byNumber puts chr2 before chr10, and both before chrX.
func byNumber(a, b string) int {
	number := func(contig string) int {
		if n, err := strconv.Atoi(strings.TrimPrefix(contig, "chr")); err == nil {
			return n
		}
		return math.MaxInt
	}
	return cmp.Or(cmp.Compare(number(a), number(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
