package synth

import (
	"slices"
	"strings"
)

// A spelling changes how a record is written, and sometimes what it means.
type spelling func(*generator, call) call

// spellings come in layers, each of which can take what those before it give.
var spellings = [][]weighted[spelling]{
	{ // These move the record.
		{4, func(g *generator, c call) call { return g.shiftedRight(c, pick(g, 1, 3, 20, 1023, 1025, 2000)) }},
		{3, func(g *generator, c call) call { return g.padded(c, pick(g, 0, 1, 2, 9), pick(g, 0, 1, 2, 30)) }},
		{2, (*generator).anchoredRight},
	},
	{ // These change its alleles.
		{4, func(g *generator, c call) call { return g.withAllele(c, g.mutated(c)) }},
		{4, func(g *generator, c call) call { return g.withAllele(c, "*") }},
		{1, func(g *generator, c call) call { return g.withAllele(c, pick(g, c.alts...)) }},
		{1, func(g *generator, c call) call { return g.withAllele(c, g.mutated(c)+pick(g, "N", "N", "R", "Y")) }},
		{2, func(_ *generator, c call) call { return c.withExtraAlt("<NON_REF>") }},
		{1, func(g *generator, c call) call { return c.withExtraAlt(pick(g, "<*>", "<INS>")) }},
		{1, func(g *generator, c call) call { return g.withAllele(c, c.ref[:1]+"["+g.name+":7[") }},
		{1, (*generator).symbolicDeletion},
		{2, (*generator).lowerCase},
		{1, func(_ *generator, c call) call { c.infoEnd = c.end(); return c }},
	},
	{ // These change its genotype.
		{6, func(_ *generator, c call) call { c.phased = true; return c }},
		{3, func(_ *generator, c call) call { c.verbatim = true; return c }},
		{3, func(g *generator, c call) call { return g.withPloidy(c, 1) }},
		{5, func(g *generator, c call) call { return g.withPloidy(c, 2) }},
		{1, func(g *generator, c call) call { return g.withPloidy(c, g.between(3, 4)) }},
	},
	{ // These change its filters.
		{4, func(g *generator, c call) call { return c.withFilter(pick(g, ".", "PASS")) }},
		{2, func(g *generator, c call) call { return c.withFilter(pick(g, filters...)) }},
		{1, func(g *generator, c call) call {
			return c.withFilter(pick(g, "SB;depth", "depth;SB", "PASS;SB", "depth;PASS"))
		}},
		{2, func(g *generator, c call) call { c.sampleFilter = pick(g, "PASS", "SB", "depth;LowQual"); return c }},
	},
}

// querySpellings would make hap.py fail if the truth had them.
var querySpellings = []weighted[spelling]{
	{3, func(g *generator, c call) call {
		return g.withAllele(c, pick(g, "<NON_REF>", "<NON_REF>", "<*>", "<INS>", "<DUP:TANDEM>"))
	}},
	{1, func(g *generator, c call) call { c.ref = g.bases(len(c.ref)); return c }},
	{1, func(g *generator, c call) call { c.infoEnd = min(g.Length, c.end()+g.between(1, 9)); return c }},
	{1, func(g *generator, c call) call { return g.withAllele(c, g.mutated(c)+pick(g, "U", "X")) }},
}

func (g *generator) spelled(c call) call {
	for _, layer := range spellings {
		if g.chance(g.Hostility) {
			c = draw(g, layer)(g, c)
		}
	}
	return c
}

// spelledTruth returns the truth's records. A male has no hets on X and Y.
func (g *generator) spelledTruth(calls []call) []call {
	name := strings.TrimPrefix(g.name, "chr")
	records := make([]call, len(calls))
	for i, c := range calls {
		c = g.spelled(c)
		if g.Male && (name == "X" || name == "Y") {
			c.gt = slices.Repeat([]int{slices.Max(c.gt)}, pick(g, 1, 1, 2))
		}
		records[i] = c
	}
	sortCalls(records)
	return g.outsideDeserts(records)
}

// spelledQuery returns a query's records, with hard loci that the truth lacks.
func (g *generator) spelledQuery(calls []call) []call {
	for range int(float64(len(calls)) * g.Hostility / 8) {
		calls = append(calls, draw(g, loci)(g, g.position())...)
	}
	for i, c := range calls {
		if !slices.Contains(c.alts, "*") {
			c = g.spelled(c)
		}
		if g.chance(g.Hostility / 8) {
			c = draw(g, querySpellings)(g, c)
		}
		calls[i] = c
	}
	sortCalls(calls)
	return g.outsideDeserts(calls)
}

// anchoredRight moves an anchor base from the front of every allele to its back.
func (g *generator) anchoredRight(c call) call {
	if c.end() >= g.Length || slices.ContainsFunc(c.alts, func(alt string) bool { return alt[0] != c.ref[0] }) {
		return c
	}
	c = g.padded(c, 0, 1)
	for i, alt := range c.alts { // These are copies that padded made.
		c.alts[i] = alt[1:]
	}
	c.pos, c.ref = c.pos+1, c.ref[1:]
	return c
}

// withAllele adds an ALT anywhere in the list, and half of the time calls it.
func (g *generator) withAllele(c call, alt string) call {
	place := g.IntN(len(c.alts) + 1)
	c.alts, c.gt = slices.Insert(slices.Clone(c.alts), place, alt), slices.Clone(c.gt)
	for i := range c.gt {
		if c.gt[i] > place {
			c.gt[i]++
		}
	}
	for range pick(g, 0, 0, 1, 2) {
		c.gt[g.IntN(len(c.gt))] = place + 1
	}
	return c
}

func (g *generator) symbolicDeletion(c call) call {
	c = c.withAlts(append([]string{"<DEL>"}, c.alts[1:]...)...)
	if len(c.alts) == 1 && g.chance(0.5) {
		c.infoEnd, c.ref = c.end(), c.ref[:1]
	}
	return c
}

func (g *generator) lowerCase(c call) call {
	if g.chance(0.7) {
		c.ref = strings.ToLower(c.ref)
	}
	c.alts = slices.Clone(c.alts)
	for i := range c.alts {
		if g.chance(0.7) {
			c.alts[i] = strings.ToLower(c.alts[i])
		}
	}
	return c
}

// withPloidy gives c a genotype of any alleles, missing ones included.
func (g *generator) withPloidy(c call, ploidy int) call {
	c.gt, c.phased, c.verbatim = make([]int, ploidy), g.chance(0.3), true
	for i := range c.gt {
		c.gt[i] = pick(g, missing, 0, 1, 1, len(c.alts))
	}
	return c
}
