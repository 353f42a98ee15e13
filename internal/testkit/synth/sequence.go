package synth

import "strings"

// margin keeps ordinary variants away from the contig's ends.
const margin = 200

// repeat is a tract of copies of unit.
type repeat struct {
	start, length int
	unit          string
}

// interval is zero-based and half-open.
type interval struct{ start, end int }

// makeSequence draws 40% GC, with a homopolymer or short tandem repeat every 700 bases.
func (g *generator) makeSequence() {
	var baseOf [256]byte
	for i := range baseOf {
		baseOf[i] = "AAACCGGTTT"[i*10/len(baseOf)]
	}
	seq := make([]byte, g.Length)
	var bits uint64
	for i := range seq {
		if bits >>= 8; i%8 == 0 {
			bits = g.Uint64()
		}
		seq[i] = baseOf[byte(bits)]
	}
	next := func(pos int) int { return pos + 100 + int(600*g.ExpFloat64()) }
	for pos := next(margin); pos < g.Length-2*margin; pos = next(pos) {
		unit := g.bases(pick(g, 1, 1, 1, 2, 2, 3, 4, 6))
		length := copy(seq[pos:pos+80], strings.Repeat(unit, g.between(4, 22)))
		g.repeats = append(g.repeats, repeat{pos, length, unit})
	}
	if g.Hostility > 0 {
		g.roughen(seq)
	}
	g.seq = string(seq)
}

func (g *generator) bases(n int) string {
	bases := make([]byte, n)
	for i := range bases {
		bases[i] = "ACGT"[g.IntN(4)]
	}
	return string(bases)
}

// slice returns the part of [start, end) that is on the contig.
func (g *generator) slice(start, end int) string {
	end = min(max(end, 0), len(g.seq))
	return g.seq[min(max(start, 0), end):end]
}

// confident returns regions like a Genome in a Bottle benchmark's: long, with short gaps.
func (g *generator) confident() (regions []interval) {
	for start := margin; start < g.Length; {
		end := min(g.Length, start+100+int(6000*g.ExpFloat64()))
		regions = append(regions, interval{start, end})
		start = end + 10 + int(400*g.ExpFloat64())
	}
	return regions
}
