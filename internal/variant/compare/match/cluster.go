package match

import (
	"math/bits"
	"slices"
)

// cluster is the variants from where a lone path stands up to a gap that no path can
// cross out of sync. However it takes them, a path dies or is back in sync before the
// next variant comes due, and the search has not reached a limit by then.
type cluster struct {
	// past is each side's progress after it, of which only next is kept up.
	past [2]progress
	// first is where it starts, and end the furthest that any variant so far reaches.
	first, end int32
	// ways is how many paths it could make.
	ways int
	// offsets has bit zeroBit+n set if a haplotype of the query could get n bases longer
	// than the truth's. spread bounds n either way.
	offsets         uint64
	zeroBit, spread int32
}

// nextCluster returns the cluster after p, which must be in sync with no pending edits.
// It gives none if that would be large, or has an edit twice on one side: paths that
// took one or the other would merge although they had not decided the same variants.
func (c *contig) nextCluster(p *path) (k cluster, ok bool) {
	k = cluster{
		past: p.sides, first: p.haplotypes[0].pos + 1, end: max(p.sides[querySide].decidedEnd, p.sides[truthSide].decidedEnd),
		ways: 1, offsets: 1,
	}
	for following := c.nextStart(&k.past); following == k.first || k.ways > 1; {
		side := querySide
		if !c.sides[side].startsAt(k.past[side].next, following) {
			side = truthSide
		}
		own, next := &c.sides[side], k.past[side].next
		if !own.startsAt(next, following) || own.repeatsEdit(p.sides[side].next, next) || !k.add(own, side) || k.ways > c.maxPaths {
			break
		}
		following = c.nextStart(&k.past)
		if reach := c.reach(&k, following); reach < following {
			// A path's step takes up a variant, or moves at least one of two haplotypes by a base.
			variants, bases := bits.Len(uint(k.ways)), int(reach-k.first+k.spread)
			return k, k.ways*(variants+2*bases) < c.maxSteps
		}
	}
	return k, false
}

func (l *sideVariants) startsAt(index, pos int32) bool {
	return int(index) < len(l.variants) && l.variants[index].start == pos
}

// repeatsEdit reports whether the last variant has an edit of one from first on.
func (l *sideVariants) repeatsEdit(first, last int32) bool {
	v := &l.variants[last]
	isOwn := func(edit editID) bool { return slices.Contains(v.calledEdits(), edit) }
	for i := first; i < last; i++ {
		if earlier := &l.variants[i]; earlier.end >= v.start && slices.ContainsFunc(earlier.calledEdits(), isOwn) {
			return true
		}
	}
	return false
}

// add takes a side's next variant, and reports whether offsets can still tell them all.
func (k *cluster) add(l *sideVariants, side int) bool {
	v := &l.variants[k.past[side].next]
	_, orientations := v.orientations(GenotypeMatch)
	k.past[side].next++
	k.end, k.ways = max(k.end, v.end), k.ways*(1+orientations)
	for _, index := range v.calledEdits() {
		e := &l.edits[index]
		growth := int32(len(e.bases)) - (e.end - e.start)
		size := max(growth, -growth)
		k.spread += size
		if (growth < 0) == (side == querySide) {
			k.zeroBit += size
		}
		k.offsets |= k.offsets << size
	}
	return k.spread < 64
}

// reach returns a position at which no variant comes due before every path through k
// is dead or in sync, or else one of at least limit. A path whose sides differ in
// length lives for as long as the reference repeats with that period.
func (c *contig) reach(k *cluster, limit int32) int32 {
	const due = 3 // a variant is due a base ahead of the leading haplotype, which leads by one
	slack, last := k.spread+due, k.end
	for offsets := k.offsets &^ (1 << k.zeroBit); offsets != 0 && last+slack < limit; offsets &= offsets - 1 {
		offset := int32(bits.TrailingZeros64(offsets)) - k.zeroBit
		offset = max(offset, -offset)
		last = max(last, k.end+offset+c.repeatLength(k.end, k.end+offset, limit-k.end))
	}
	return last + slack
}
