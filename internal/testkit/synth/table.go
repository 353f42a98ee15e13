package synth

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// TableOptions describe a SamovaR table of reads that four annotators classified.
type TableOptions struct {
	Seed  uint64
	Reads int
	// Shuffle interleaves the source genomes, which otherwise come one after another.
	Shuffle bool
	// Raw writes each annotator's own output, for one sample, in place of the table.
	Raw bool
	// Unordered shuffles the lines of one raw output, which it holds in memory.
	Unordered bool
	// Gzip compresses the table, as one stream.
	Gzip bool
	// ExtraNodes pads the taxdump with species that no read has. NCBI's has 2.7 million.
	ExtraNodes int
}

const tableGenomes = 500

// annotators gives each one's odds of calling a read's species, a strain of it, its
// genus, its family, a sibling species, any species, and nothing.
var annotators = []struct {
	name string
	odds [7]int
}{
	{"kraken2", [7]int{62, 12, 11, 3, 4, 2, 6}},
	{"kaiju", [7]int{41, 2, 22, 9, 6, 5, 15}},
	{"krakenuniq", [7]int{58, 18, 7, 1, 2, 1, 13}},
	{"metaphlan", [7]int{13, 0, 1, 0, 1, 0, 85}},
}

// WriteTable writes the folders taxdump and reads into dir, which it creates.
func WriteTable(dir string, o TableOptions) error {
	if err := errors.Join(os.MkdirAll(filepath.Join(dir, "taxdump"), 0o755), os.MkdirAll(filepath.Join(dir, "reads"), 0o755)); err != nil {
		return err
	}
	files, rng := &fileSet{dir: dir}, rand.New(rand.NewPCG(o.Seed, 0))
	genomes := newTaxdump(files, rng, o.ExtraNodes).genomes()
	newWriter := newTableWriter
	if o.Raw {
		newWriter = newRawWriter
	}
	write, finish := newWriter(files, o)
	r := simulatedRead{calls: make([]string, len(annotators))}
	for number := range o.Reads {
		const samples = 4
		sample, place := math.Modf(samples * float64(number) / float64(o.Reads))
		if o.Shuffle {
			place = rng.Float64()
		}
		g := &genomes[int(math.Pow(tableGenomes+1, place))-1] // A few genomes have most reads.
		r.id = append(strconv.AppendInt(append(r.id[:0], g.prefix...), int64(number), 10), '_', byte('0'+number%8))
		r.truth, r.sample = g.truth, byte('1'+int(sample))
		for i, calls := range g.calls {
			r.calls[i] = calls[rng.IntN(len(calls))]
		}
		write(&r)
	}
	finish()
	return files.close()
}

// simulatedRead is one row. calls are by annotator.
type simulatedRead struct {
	id     []byte
	calls  []string
	truth  string
	sample byte
}

func newTableWriter(files *fileSet, o TableOptions) (write func(*simulatedRead), finish func()) {
	var out io.Writer
	if o.Gzip {
		packed := gzip.NewWriter(files.create("reads/reads.csv.gz"))
		buffer := bufio.NewWriter(packed)
		out, finish = buffer, func() { _, _ = buffer.Flush(), packed.Close() }
	} else {
		out, finish = files.create("reads/reads.csv"), func() {}
	}
	fmt.Fprint(out, "seq,")
	for i, a := range annotators {
		fmt.Fprintf(out, "taxID_%s_%d,", a.name, i)
	}
	fmt.Fprintln(out, "length,true,sample")
	var row []byte
	return func(r *simulatedRead) {
		row = append(row[:0], r.id...)
		for _, call := range r.calls {
			row = append(append(row, ','), call...)
		}
		row = append(append(append(row, ",151,"...), r.truth...), ',', r.sample, '\n')
		_, _ = out.Write(row)
	}, finish
}

func newRawWriter(files *fileSet, o TableOptions) (write func(*simulatedRead), finish func()) {
	outs := make([]io.Writer, len(annotators))
	for i, a := range annotators {
		outs[i] = files.create("reads/1_R1." + a.name + ".out")
	}
	var held []string
	finish = func() {
		for _, i := range rand.New(rand.NewPCG(o.Seed, 1)).Perm(len(held)) {
			_, _ = io.WriteString(outs[0], held[i])
		}
	}
	return func(r *simulatedRead) {
		for i, call := range r.calls {
			status := "C\t"
			if annotators[i].name == "metaphlan" {
				status = ""
			} else if call == "0" {
				status = "U\t"
			}
			if line := status + string(r.id) + "\t" + call + "\t151\n"; i == 0 && o.Unordered {
				held = append(held, line)
			} else {
				_, _ = io.WriteString(outs[i], line)
			}
		}
	}, finish
}

// taxdump is an invented taxonomy. levels holds the ids of families, genera, species
// and strains; the node at index i of a level has parent i modulo the level above.
type taxdump struct {
	*rand.Rand
	levels [4][]int
}

func newTaxdump(files *fileSet, rng *rand.Rand, extraNodes int) *taxdump {
	t, ids := &taxdump{Rand: rng}, rng.Perm(3_500_000+extraNodes)
	nodes, names := files.create("taxdump/nodes.dmp"), files.create("taxdump/names.dmp")
	add := func(id, parent int, rank string) {
		fmt.Fprintf(nodes, "%d\t|\t%d\t|\t%s\t|\t\t|\t0\t|\t1\t|\t11\t|\t1\t|\t0\t|\t1\t|\t1\t|\t0\t|\t\t|\n", id, parent, rank)
		fmt.Fprintf(names, "%d\t|\tSynthetic %s %[1]d\t|\t\t|\tscientific name\t|\n", id, rank)
	}
	add(1, 1, "no rank")
	above := []int{1}
	// The ranks above family take their ids from the end, where no other node does.
	for _, level := range []struct {
		rank string
		size int
	}{{"domain", 2}, {"phylum", 10}, {"class", 20}, {"order", 40}} {
		var own []int
		for i, id := range ids[len(ids)-level.size:] {
			add(id+2, above[i%len(above)], level.rank)
			own = append(own, id+2)
		}
		above, ids = own, ids[:len(ids)-level.size]
	}
	for depth, level := range []struct {
		rank string
		size int
	}{{"family", 160}, {"genus", 650}, {"species", 4000 + extraNodes}, {"strain", 4000}} {
		for i, id := range ids[:level.size] {
			add(id+2, above[i%len(above)], level.rank)
			t.levels[depth] = append(t.levels[depth], id+2)
		}
		above, ids = t.levels[depth], ids[level.size:]
	}
	return t
}

// sourceGenome is the text of one genome's rows. calls holds, for each annotator,
// cells in proportion to its odds.
type sourceGenome struct {
	prefix, truth string
	calls         [][]string
}

func (t *taxdump) genomes() []sourceGenome {
	families, genera, species, strains := t.levels[0], t.levels[1], t.levels[2], t.levels[3]
	genomes := make([]sourceGenome, tableGenomes)
	for i := range genomes {
		g := &genomes[i]
		g.prefix = fmt.Sprintf("GCF_%09d.1_genomic.fna|taxid:%d|-NZ_CP%06d.1_", t.IntN(1e8), species[i], t.IntN(1e6))
		g.truth = strconv.Itoa(species[i])
		if i == 20 {
			g.truth = "" // About 1% of reads have no truth.
		}
		for _, a := range annotators {
			var calls []string
			for kind, odds := range a.odds {
				for range 10 * odds {
					sibling, stray := species[i+len(genera)*(1+t.IntN(5))], species[t.IntN(len(strains))]
					call := [7]int{species[i], strains[i], genera[i], families[i%len(families)], sibling, stray, 0}[kind]
					calls = append(calls, strconv.Itoa(call))
				}
			}
			g.calls = append(g.calls, calls)
		}
	}
	return genomes
}
