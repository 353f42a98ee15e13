package synth

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Hostile returns the options of a round of about so many records, truth plus
// query, that is meant to tell two comparison engines apart. The seed also
// chooses its shape. A few of its records are ones that hap.py fails on.
func Hostile(seed uint64, records int) Options {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, seed))}
	o := Options{
		Seed: seed, Queries: 1, BGZF: true, Contigs: g.between(1, 4), Male: g.chance(0.3),
		Density: float64(g.between(3, 14)), Mess: pick(g, 0.1, 0.3, 0.5), Hostility: pick(g, 0.03, 0.1, 0.25),
		Caller: pick(g, Bare, Bare, Bare, GATK, DeepVariant),
	}
	switch seed % 10 {
	case 0, 1, 2:
		o.Island = int(float64(pick(g, 70, 150, 400)) * 1000 / o.Density)
	case 3:
		o.Contigs = 24
	case 4:
		o.Contigs, o.Tangles = 1, 1
	case 5:
		o.Density, o.Mess, o.Hostility, o.Caller = 2, 0.1, 0.01, pick(g, GATK, FreeBayes, DeepVariant)
	case 6:
		o.Density, o.Caller = 14, GVCF
	}
	perRecord := 1000 / o.Density / (2 + 6*o.Hostility)
	if o.Island > 0 {
		perRecord *= float64(o.Island+blockGap) / float64(o.Island)
	} else if o.Caller == GVCF {
		perRecord = 1 / (1/perRecord + 1.0/meanBlock)
	}
	if o.Male {
		o.Contigs = max(o.Contigs, 3)
	}
	o.Length = max(minLength, int(perRecord*float64(records))/o.Contigs)

	o.Names = []string{"chr1", "chrX", "chrY", "chrM"}
	for len(o.Names) < o.Contigs {
		o.Names = append(o.Names, fmt.Sprint("chr", len(o.Names)-2))
	}
	o.Names = o.Names[:o.Contigs]
	if g.chance(0.2) {
		for i, name := range o.Names {
			o.Names[i] = strings.TrimPrefix(name, "chr")
		}
	}
	return o
}

// blockGap is the gap between calls at which hap.py may cut a contig into blocks.
const blockGap = 10_000

// roughen adds long and imperfect repeats, stretches of two letters, runs of N and
// ambiguity codes, and a repeat at each end of the contig and of each desert.
func (g *generator) roughen(seq []byte) {
	tract := func(start, length int) {
		unit := g.bases(pick(g, 1, 1, 2, 2, 3, 5, 11, 30))
		length = copy(seq[start:], strings.Repeat(unit, max(4, length/len(unit))))
		for range pick(g, 0, 0, 1, length/20) {
			seq[start+g.IntN(length)] = g.bases(1)[0]
		}
		g.tracts = append(g.tracts, interval{start, start + length})
	}
	for range g.Length / 1000 {
		switch start := g.IntN(g.Length - margin); draw(g, []weighted[string]{{60, "short"}, {1, "long"}, {15, "two letters"}, {5, "N"}, {5, "code"}}) {
		case "short":
			tract(start, g.between(8, 120))
		case "long":
			tract(start, pick(g, 200, 400, 1000, 1400))
		case "two letters":
			letters := g.bases(2)
			for i := range g.between(20, 100) {
				seq[start+i] = letters[g.IntN(2)]
			}
			g.tracts = append(g.tracts, interval{start, start + 20})
		case "N":
			g.tracts = append(g.tracts, interval{start, start + copy(seq[start:], strings.Repeat("N", pick(g, 1, 2, 10, 60)))})
		case "code":
			seq[start] = pick(g, []byte("RYKMSWBDHV")...)
			g.tracts = append(g.tracts, interval{start, start + 1})
		}
	}
	tract(0, g.IntN(20))
	tract(g.Length-g.between(1, 20), 20)
	for start := g.Island; g.Island > 0 && start+blockGap+2*margin < g.Length; start += blockGap + g.between(g.Island/2, g.Island*3/2) {
		g.deserts = append(g.deserts, interval{start, start + blockGap})
		copy(seq[start+blockGap-g.IntN(60):], strings.Repeat(g.bases(pick(g, 1, 2, 3)), 100)[:100])
	}
}

// masked returns the sequence with stretches in lower case.
func (g *generator) masked() string {
	seq := []byte(g.seq)
	for range g.Length / 2000 {
		start := g.IntN(g.Length)
		copy(seq[start:], strings.ToLower(g.slice(start, start+g.IntN(500))))
	}
	return string(seq)
}

// outsideDeserts drops the calls that would keep hap.py from cutting at a desert.
func (g *generator) outsideDeserts(calls []call) []call {
	return slices.DeleteFunc(calls, func(c call) bool {
		return len(c.gt) <= 2 && slices.Max(c.gt) > 0 && slices.ContainsFunc(g.deserts, func(d interval) bool { return c.end() > d.start && c.pos < d.end-1 })
	})
}

// raggedRegions returns intervals that begin and end at and inside calls, and
// that touch, overlap, repeat and are empty, in no order half of the time.
func (g *generator) raggedRegions(calls []call) (regions []interval) {
	edge := func(i int) int {
		c := calls[min(i, len(calls)-1)]
		return max(0, pick(g, c.pos, c.pos, c.end())+g.between(-2, 2))
	}
	for i := 0; i < len(calls); i += g.IntN(8) {
		r := interval{edge(i), 0}
		if len(regions) > 0 && g.chance(0.25) {
			r.start = regions[len(regions)-1].end
		}
		i += g.IntN(12)
		r.end = max(r.start, edge(i))
		regions = append(regions, r)
	}
	if g.chance(0.5) {
		g.Shuffle(len(regions), func(i, j int) { regions[i], regions[j] = regions[j], regions[i] })
	}
	return regions
}
