// Package synth generates scoring rounds for benchmarks and tests: a reference, a
// truth set with planted mutations, confident regions and any number of queries.
//
// The same options give the same bytes, and a query does not depend on how many
// others there are. Only one contig is in memory at a time.
package synth

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Options describe a round. Start from [Human] or [Hostile].
type Options struct {
	Seed uint64
	// Contigs is how many there are, each of Length bases. One alone is chr20.
	Contigs, Length int
	// Density is truth records per kilobase, and Planted the mutations added to each contig.
	Density float64
	Planted int
	Queries int
	// Mess is the share of calls that a query misses, miscalls or spells another
	// way: 0.05 is a good caller.
	Mess float64
	// Overcall adds this many false calls for each truth record.
	Overcall float64
	Caller   Caller
	// BGZF compresses and indexes the VCFs.
	BGZF bool

	// Names, if set, are those of the contigs.
	Names []string
	// Hostility is how often a locus is hard and a record oddly spelled. The fields
	// after it apply only if it is above 0; see [Hostile].
	Hostility float64
	// Male makes the truth's calls on X and Y haploid or homozygous.
	Male bool
	// Island, if set, is about how many bases lie between deserts with no calls.
	Island int
	// Tangles is how many loci of each contig are about too complex for vcfeval.
	Tangles int
}

// Human returns the options of a round with the statistics of a human sample and a good caller.
func Human() Options {
	return Options{Seed: 1, Contigs: 1, Length: 5_000_000, Density: 1.4, Planted: 150, Queries: 1, Mess: 0.05, Caller: GATK}
}

// Round is the paths of a round's files. The reference has its .fai beside it.
type Round struct {
	Reference, Truth, Mutations, Confident string
	Queries                                []string
	// Region is the whole contig, as "chr20:1-5000000", if there is only one.
	Region string
	// TruthRecords and QueryRecords count the lines written, for all queries together.
	TruthRecords, QueryRecords int
}

const minLength = 10 * margin

// Write writes a round into dir, which it creates.
func Write(dir string, o Options) (Round, error) {
	switch {
	case o.Contigs < 1 || o.Length < minLength:
		return Round{}, fmt.Errorf("a round needs a contig of at least %d bases", minLength)
	case layouts[o.Caller] == nil:
		return Round{}, fmt.Errorf("unknown caller %q", o.Caller)
	}
	if err := os.MkdirAll(filepath.Join(dir, "queries"), 0o755); err != nil {
		return Round{}, err
	}
	names := o.contigNames()
	files := &fileSet{dir: dir}
	reference := newFastaWriter(files, "ref.fa")
	confident := files.create("confident.bed")
	header := contigLines(names, o.Length)
	truth := newVCFWriter(files, "truth.vcf", o.BGZF, header, truthLayout)
	mutations := newVCFWriter(files, "mutations.vcf", o.BGZF, header, truthLayout)
	round := Round{Reference: reference.text.path, Truth: truth.path, Mutations: mutations.path, Confident: confident.path}
	queries := make([]*vcfWriter, o.Queries)
	for i := range queries {
		queries[i] = newVCFWriter(files, fmt.Sprintf("queries/q%d.vcf", i+1), o.BGZF, header, layouts[o.Caller])
		round.Queries = append(round.Queries, queries[i].path)
	}
	if o.Contigs == 1 {
		round.Region = fmt.Sprintf("%s:1-%d", names[0], o.Length)
	}

	for i := 0; i < len(names) && files.err == nil; i++ {
		g := &generator{Options: o, Rand: o.stream(i, 0), name: names[i]}
		c := g.contig()
		reference.add(g.name, c.written)
		round.TruthRecords += truth.add(g, c.truth)
		mutations.add(g, planted(c.truth))
		for _, r := range c.confident {
			fmt.Fprintf(confident, "%s\t%d\t%d\n", g.name, r.start, r.end)
		}
		for q, query := range queries {
			g.Rand = o.stream(i, q+1)
			round.QueryRecords += query.add(g, g.query(c.variants))
		}
	}
	err := errors.Join(truth.finish(), mutations.finish())
	for _, query := range queries {
		err = errors.Join(err, query.finish())
	}
	return round, errors.Join(err, files.close())
}

func (o Options) contigNames() []string {
	switch {
	case o.Names != nil:
		return o.Names
	case o.Contigs == 1:
		return []string{"chr20"}
	}
	names := make([]string, o.Contigs)
	for i := range names {
		names[i] = fmt.Sprintf("chr%d", i+1)
	}
	return names
}

// stream returns the random numbers of one contig's truth (file 0) or of one of its queries.
func (o Options) stream(contig, file int) *rand.Rand {
	return rand.New(rand.NewPCG(o.Seed, uint64(contig)<<32|uint64(file)))
}

// generator makes one contig and its calls.
type generator struct {
	Options
	*rand.Rand
	name    string
	seq     string
	repeats []repeat
	// Under Hostility, tracts are the odd stretches of seq, and deserts have no calls.
	tracts, deserts []interval
}

// contig is what all queries share.
type contig struct {
	// written is the sequence as the FASTA file has it.
	written string
	// variants are what the sample carries, and truth is how the truth set spells them.
	variants, truth []call
	confident       []interval
}

func (g *generator) contig() contig {
	g.makeSequence()
	variants := g.variants()
	if g.Hostility == 0 {
		return contig{written: g.seq, variants: variants, truth: variants, confident: g.confident()}
	}
	variants = g.withLoci(variants)
	return contig{written: g.masked(), variants: variants, truth: g.spelledTruth(variants), confident: g.raggedRegions(variants)}
}

func (g *generator) chance(p float64) bool { return g.Float64() < p }

// between returns a number from low to high, both included.
func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// weighted is a choice, and how often it is made.
type weighted[T any] struct {
	weight int
	value  T
}

func draw[T any](g *generator, choices []weighted[T]) T {
	total := 0
	for _, c := range choices {
		total += c.weight
	}
	i := 0
	for n := g.IntN(total); n >= choices[i].weight; i++ {
		n -= choices[i].weight
	}
	return choices[i].value
}
