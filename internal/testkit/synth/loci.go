package synth

import "slices"

// A locus returns calls at about pos that are hard to compare. They are diploid
// and spelled in bases, and may overlap.
type locus func(g *generator, pos int) []call

var loci = []weighted[locus]{
	{30, (*generator).crowd},
	{30, func(g *generator, _ int) []call { return g.inTract(pick(g, g.tracts...)) }},
	{20, func(g *generator, pos int) []call { return []call{g.genotyped(g.replacement(pos))} }},
	{8, (*generator).pile},
	{2, (*generator).duplicates},
	{6, (*generator).underDeletion},
	{4, (*generator).cancelling},
	{2, (*generator).longAllele},
	{1, (*generator).longReplacement},
	{4, (*generator).manyAlts},
}

// withLoci adds hard loci anywhere, and at the ends of the contig and of its deserts.
func (g *generator) withLoci(calls []call) []call {
	for range int(float64(len(calls)) * g.Hostility) {
		calls = append(calls, draw(g, loci)(g, g.position())...)
	}
	for range g.IntN(4) {
		calls = append(calls, g.small(g.IntN(4)), g.small(g.Length-1-g.IntN(6)))
	}
	if size := g.between(1, 4); g.chance(0.5) { // On the first base, an indel's anchor follows it.
		calls = append(calls, g.genotyped(pick(g,
			call{ref: g.seq[:1], alts: []string{g.bases(size) + g.seq[:1]}},
			call{ref: g.seq[:size+1], alts: []string{g.seq[size : size+1]}})))
	}
	for _, d := range g.deserts {
		calls = append(calls, g.snp(d.start-1).withGT(hom...))
		calls = append(calls, g.inTract(interval{d.end - 1, d.end + pick(g, 2, 30)})...)
	}
	for range g.Tangles {
		calls = append(calls, g.tangle(g.position())...)
	}
	sortCalls(calls)
	return calls
}

// clamped returns the nearest position on the contig.
func (g *generator) clamped(pos int) int { return min(max(pos, 0), g.Length-1) }

// small returns a short call of any kind.
func (g *generator) small(pos int) call {
	pos = g.clamped(pos)
	return g.genotyped(pick(g, g.snp, g.snp, g.indel, g.slippage, g.slippage, g.replacement)(pos))
}

// slippage deletes or doubles the bases after pos, which in a repeat can be spelled in many places.
func (g *generator) slippage(pos int) call {
	long, short := g.slice(pos, pos+1+pick(g, 1, 1, 2, 2, 3, 4, 6, 11)), g.seq[pos:pos+1]
	switch {
	case long == short:
		return g.snp(pos)
	case g.chance(0.5):
		return call{pos: pos, ref: long, alts: []string{short}}
	default:
		return call{pos: pos, ref: short, alts: []string{long}}
	}
}

// replacement is an MNP or a complex allele, which hap.py aligns and cuts into pieces.
func (g *generator) replacement(pos int) call {
	c := call{pos: pos, ref: g.slice(pos, pos+pick(g, 1, 2, 3, 5, 8, 20, 45))}
	for range pick(g, 1, 1, 1, 2) {
		c = c.withExtraAlt(g.mutated(c))
	}
	return c
}

// mutated returns a new ALT for c: its REF with a few stretches replaced.
func (g *generator) mutated(c call) string {
	alt := c.ref
	for edits := g.between(1, 4); edits > 0 || alt == "" || alt == c.ref || slices.Contains(c.alts, alt); edits-- {
		at := g.IntN(len(alt) + 1)
		alt = alt[:at] + g.bases(pick(g, 0, 1, 1, 2, 7)) + alt[min(len(alt), at+pick(g, 0, 1, 1, 2, 7)):]
	}
	return alt
}

func (g *generator) crowd(pos int) (calls []call) {
	for range g.between(2, 4) {
		calls = append(calls, g.small(pos+g.IntN(8)))
	}
	return calls
}

func (g *generator) inTract(tract interval) (calls []call) {
	for range g.between(1, 3) {
		calls = append(calls, g.genotyped(g.slippage(g.clamped(g.between(tract.start-1, tract.end)))))
	}
	return calls
}

// pile is several records at one POS.
func (g *generator) pile(pos int) (calls []call) {
	for range g.between(2, 5) {
		calls = append(calls, g.small(pos))
	}
	return calls
}

// duplicates is a batch too long for an insertion sort, with many ties.
func (g *generator) duplicates(pos int) (calls []call) {
	for site := range g.between(4, 14) {
		c := g.variant(g.clamped(pos+25*site), 0.7)
		for range g.between(1, 4) {
			calls = append(calls, g.genotyped(c).withFilter(pick(g, "", "", ".", lowQuality)))
		}
	}
	return calls
}

func (g *generator) deletion(pos, size int) call {
	return call{pos: pos, ref: g.slice(pos, pos+1+size), alts: []string{g.seq[pos : pos+1]}, gt: het}
}

// underDeletion is calls inside a deletion, and about as far from it as a loose match reaches.
func (g *generator) underDeletion(pos int) []call {
	size := g.between(5, 60)
	return []call{g.deletion(pos, size), g.small(pos + g.IntN(size)), g.small(pos + size + g.between(-3, 34)), g.small(pos - g.between(27, 33))}
}

// cancelling is a deletion and an insertion that undo each other.
func (g *generator) cancelling(pos int) []call {
	c := g.genotyped(g.deletion(pos, g.between(1, 4)))
	return []call{c, {pos: c.end(), ref: g.seq[c.end() : c.end()+1], alts: []string{c.ref[1:] + g.seq[c.end():c.end()+1]}, gt: c.gt}}
}

// longAllele is about as long as vcfeval takes. Deletions are rare and mostly too
// long, since one that is searched makes all the calls under it a tangle.
func (g *generator) longAllele(pos int) []call {
	if g.chance(0.2) {
		return []call{g.genotyped(g.deletion(pos, g.between(1000, 1100)))}
	}
	anchor := g.seq[pos : pos+1]
	return []call{g.genotyped(call{pos: pos, ref: anchor, alts: []string{anchor + g.bases(pick(g, 300, 998, 999, 1000, 1001))}})}
}

// longReplacement takes a large alignment. It is homozygous, to spare the search.
func (g *generator) longReplacement(pos int) []call {
	c := call{pos: pos, ref: g.slice(pos, pos+pick(g, 70, 70, 140, 1100)), gt: hom}
	alt := []byte(g.mutated(call{ref: g.mutated(c), alts: []string{c.ref}}))
	slices.Reverse(alt[:g.IntN(min(len(alt), 40))])
	return []call{c.withAlts(g.bases(1) + string(alt) + g.bases(1))}
}

func (g *generator) manyAlts(pos int) []call {
	c := g.replacement(pos)
	for count := pick(g, 3, 3, 4, 6, 12, 40); len(c.alts) < count; {
		c = c.withExtraAlt(g.mutated(c))
	}
	return []call{c.withGT(g.IntN(len(c.alts)+1), g.between(1, len(c.alts)))}
}

// tangle is a deletion over about as many hets as vcfeval's search can take, and
// calls just after it.
func (g *generator) tangle(pos int) []call {
	const size = 160
	calls := []call{g.deletion(pos, size), g.small(pos + size + g.IntN(4)), g.small(pos + size + g.IntN(12))}
	for i := range g.between(4, 11) {
		calls = append(calls, g.snp(pos+size-3*i).withGT(het...))
	}
	return calls
}
