package synth

import (
	"cmp"
	"slices"
	"strings"
)

// missing is a "." in a genotype.
const missing = -1

// call is a VCF record. Its slices are shared, and never changed in place.
type call struct {
	pos     int // It is zero-based.
	ref     string
	alts    []string
	gt      []int
	phased  bool
	planted bool
	// verbatim keeps the order of an unphased genotype.
	verbatim bool
	// filter is "" for the caller's own way of writing a pass.
	filter string
	// sampleFilter is FORMAT/FT, and infoEnd INFO/END, where they are set.
	sampleFilter string
	infoEnd      int
}

var (
	het        = []int{0, 1}
	flippedHet = []int{1, 0}
	hom        = []int{1, 1}
	hetAlt     = []int{1, 2}
)

func (c call) end() int { return c.pos + len(c.ref) }

func (c call) withGT(gt ...int) call {
	c.gt = gt
	return c
}

func (c call) withAlts(alts ...string) call {
	c.alts = alts
	return c
}

func (c call) withExtraAlt(alt string) call { return c.withAlts(append(slices.Clip(c.alts), alt)...) }

func (c call) withFilter(filter string) call {
	c.filter = filter
	return c
}

// haplotype returns what one of the genotype's entries spells.
func (c call) haplotype(entry int) string {
	if allele := c.gt[entry]; allele > 0 {
		return c.alts[allele-1]
	}
	return c.ref
}

func sortCalls(calls []call) {
	slices.SortStableFunc(calls, func(a, b call) int { return cmp.Compare(a.pos, b.pos) })
}

func planted(calls []call) []call {
	return slices.DeleteFunc(slices.Clone(calls), func(c call) bool { return !c.planted })
}

// variants returns calls that do not overlap, 15% of them with a close neighbour.
func (g *generator) variants() []call {
	var calls []call
	for range int(float64(g.Length) * g.Density / 1150) {
		c := g.anywhere()
		calls = append(calls, c)
		if g.chance(0.15) {
			calls = append(calls, g.near(c.end()+g.IntN(8)))
		}
	}
	for range g.Planted {
		c := g.variant(g.position(), 2.0/3).withGT(pick(g, het, het, hom)...)
		c.planted = true
		calls = append(calls, c)
	}
	sortCalls(calls)
	kept := calls[:0]
	for _, c := range calls {
		if len(kept) == 0 || c.pos >= kept[len(kept)-1].end() {
			kept = append(kept, c)
		}
	}
	return kept
}

func (g *generator) position() int { return g.between(margin, g.Length-margin) }

func (g *generator) anywhere() call {
	if len(g.repeats) > 0 && g.chance(0.09) {
		if r := pick(g, g.repeats...); g.seq[r.start:r.start+r.length] == strings.Repeat(r.unit, 80)[:r.length] { // A roughened repeat may be gone.
			return g.genotyped(g.repeatIndel(r))
		}
	}
	return g.genotyped(g.variant(g.position(), 0.94))
}

// near returns a call for a cluster, where indels are more common.
func (g *generator) near(pos int) call { return g.genotyped(g.variant(pos, 0.75)) }

func (g *generator) genotyped(c call) call {
	if len(c.alts) == 2 {
		return c.withGT(hetAlt...)
	}
	return c.withGT(draw(g, []weighted[[]int]{{3, het}, {3, flippedHet}, {4, hom}})...)
}

func (g *generator) variant(pos int, snpShare float64) call {
	if g.chance(snpShare) {
		return g.snp(pos)
	}
	return g.indel(pos)
}

// snp gives a transition about twice as often as a transversion.
func (g *generator) snp(pos int) call {
	const order = "ACGT" // A base's transition is two places on.
	i, step := max(0, strings.IndexByte(order, g.seq[pos])), 2
	if !g.chance(0.68) {
		step = pick(g, 1, 3)
	}
	i = (i + step) % len(order)
	return call{pos: pos, ref: g.seq[pos : pos+1], alts: []string{order[i : i+1]}}
}

func (g *generator) indel(pos int) call {
	sizes := draw(g, []weighted[[2]int]{{46, [2]int{1, 1}}, {24, [2]int{2, 3}}, {17, [2]int{4, 7}}, {13, [2]int{8, 40}}})
	size, anchor := g.between(sizes[0], sizes[1]), g.seq[pos:pos+1]
	if g.chance(0.5) && pos+1 < len(g.seq) {
		return call{pos: pos, ref: g.slice(pos, pos+size+1), alts: []string{anchor}}
	}
	return call{pos: pos, ref: anchor, alts: []string{anchor + g.bases(size)}}
}

// repeatIndel changes the number of copies, in a fifth of cases in two ways.
func (g *generator) repeatIndel(r repeat) call {
	alleles := pick(g, 1, 1, 1, 1, 2)
	var steps []int
	for len(steps) < alleles {
		if step := g.between(-min(3, r.length/len(r.unit)-1), 3); step != 0 && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	removed := max(0, -slices.Min(steps))
	c := call{pos: r.start - 1, ref: g.seq[r.start-1 : r.start+removed*len(r.unit)]}
	for _, step := range steps {
		c.alts = append(c.alts, c.ref[:1]+strings.Repeat(r.unit, removed+step))
	}
	return c
}
