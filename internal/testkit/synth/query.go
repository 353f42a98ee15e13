package synth

import "slices"

// query returns what a caller might report for a truth set.
func (g *generator) query(truth []call) []call {
	calls := make([]call, 0, len(truth)+len(truth)/8)
	for i := 0; i < len(truth); i++ {
		switch c := truth[i]; {
		case i+1 < len(truth) && truth[i+1].pos >= c.end() && truth[i+1].pos < c.end()+8 && g.chance(2*g.Mess):
			i++
			calls = append(calls, g.joined(c, truth[i]))
		case g.chance(g.Mess):
			calls = append(calls, draw(g, mistakes)(g, c)...)
		default:
			calls = append(calls, c)
		}
	}
	for range int(float64(len(truth)) * (g.Overcall + float64(g.Mess*float64(g.between(10, 80))/100))) {
		c := g.anywhere()
		if g.chance(0.3) {
			c = g.near(g.clamped(pick(g, truth...).pos + g.between(-6, 10)))
		}
		calls = append(calls, c.withFilter(pick(g, "", "", ".", lowQuality)))
	}
	if g.Hostility > 0 {
		return g.spelledQuery(calls)
	}
	sortCalls(calls)
	return calls
}

// A respelling returns the records written in place of a call.
type respelling func(*generator, call) []call

func one(change func(*generator, call) call) respelling {
	return func(g *generator, c call) []call { return []call{change(g, c)} }
}

// mistakes are what ordinary callers do to a true call.
var mistakes = []weighted[respelling]{
	{14, func(*generator, call) []call { return nil }},
	{10, one((*generator).otherZygosity)},
	{5, one(func(g *generator, c call) call { return g.near(c.pos) })},
	{16, one(func(g *generator, c call) call { return g.shiftedRight(c, g.Length) })},
	{16, one(func(g *generator, c call) call { return g.padded(c, g.IntN(3), g.IntN(13)) })},
	{8, (*generator).splitAlts},
	{9, one(func(_ *generator, c call) call { return c.withFilter(lowQuality) })},
	{3, one(func(_ *generator, c call) call { return c.withGT(0, 0).withFilter(refCall) })},
	{2, one(func(_ *generator, c call) call { return c.withGT(missing, missing) })},
	{2, one(func(_ *generator, c call) call { return c.withGT(missing, 1) })},
	{2, func(_ *generator, c call) []call { return []call{c, c} }},
	{4, one(func(_ *generator, c call) call { return c.withExtraAlt(c.ref + "GATTACA") })},
	{3, one(func(_ *generator, c call) call { return c.withExtraAlt("*").withGT(1, len(c.alts)+1) })},
}

func (g *generator) otherZygosity(c call) call {
	if slices.Equal(c.gt, hom) {
		return c.withGT(het...)
	}
	return c.withGT(hom...)
}

func (g *generator) splitAlts(c call) (calls []call) {
	if len(c.alts) < 2 {
		return []call{c}
	}
	for _, alt := range c.alts[:min(len(c.alts), 3)] {
		calls = append(calls, c.withAlts(alt).withGT(het...))
	}
	return calls
}

// shiftedRight spells a simple indel up to limit bases further right in its repeat.
func (g *generator) shiftedRight(c call, limit int) call {
	if len(c.alts) != 1 || len(c.ref) == len(c.alts[0]) || min(len(c.ref), len(c.alts[0])) > 1 || c.ref[0] != c.alts[0][0] {
		return c
	}
	moved, deleted := c.ref[1:]+c.alts[0][1:], len(c.ref)-1
	for ; limit > 0 && c.pos+deleted+1 < len(g.seq) && g.seq[c.pos+deleted+1] == moved[0]; limit-- {
		c.pos, moved = c.pos+1, moved[1:]+moved[:1]
	}
	c.ref = g.seq[c.pos : c.pos+deleted+1]
	return c.withAlts(c.ref[:1] + moved[deleted:])
}

// padded adds reference bases to both ends of every allele.
func (g *generator) padded(c call, left, right int) call {
	before, after := g.slice(c.pos-left, c.pos), g.slice(c.end(), c.end()+right)
	alts := make([]string, len(c.alts))
	for i, alt := range c.alts {
		alts[i] = before + alt + after
	}
	c.pos, c.ref = c.pos-len(before), before+c.ref+after
	return c.withAlts(alts...)
}

// joined writes two diploid calls, b after a, as one record of whole haplotypes, as FreeBayes does.
func (g *generator) joined(a, b call) call {
	c := call{pos: a.pos, ref: g.seq[a.pos:b.end()], gt: make([]int, 2)}
	for entry := range c.gt {
		haplotype := a.haplotype(entry) + g.seq[a.end():b.pos] + b.haplotype(entry)
		if haplotype != c.ref && !slices.Contains(c.alts, haplotype) {
			c.alts = append(c.alts, haplotype)
		}
		c.gt[entry] = slices.Index(c.alts, haplotype) + 1
	}
	if len(c.alts) == 0 { // The two cancel out.
		return a
	}
	return c
}
