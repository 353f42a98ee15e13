package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/truthscore/truthscore/internal/files/outfile"
	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/testkit/synth"
)

// strataSize is how many strata there are, and how many intervals they have in all.
type strataSize struct{ strata, intervals int }

// compareWorkloads are those of hap.py's own command line, with all its files written.
func (b *bench) compareWorkloads() []workload {
	typical := b.typicalRound()
	pair := b.synthetic("two-contigs", func(o *synth.Options) { o.Contigs = 2 })
	genome := b.genome()
	few, many := strataSize{50, 170_000}, strataSize{180, 50_000_000}
	return []workload{
		callsets("compare, round", typical, "q1", b.compare(strataSize{}), b.happyCompare(strataSize{})),
		callsets("compare, the MHC's truth against itself", b.public("real-hg002-mhc"), "../truth", b.compare(strataSize{}), b.happyCompare(strataSize{})),
		callsets("compare, 2 contigs, 50 strata", pair, "q1", b.compare(few), b.happyCompare(few)),
		callsets("compare, 2 contigs, 50 strata, --ci-alpha", pair, "q1", b.compare(few, "--ci-alpha", "0.05"), nil),
		callsets("compare, genome", genome, "q1", b.compare(strataSize{}), nil),
		callsets("compare, genome, --no-roc", genome, "q1", b.compare(strataSize{}, "--no-roc"), nil),
		callsets("compare, genome, 180 strata, --no-roc", genome, "q1", b.compare(many, "--no-roc"), nil),
		callsets("compare, genome, 180 strata", genome, "q1", b.compare(many), nil),
	}
}

// compareArguments returns the arguments that both programs get.
func (b *bench) compareArguments(r *round, query string, size strataSize) ([]string, error) {
	arguments := []string{
		r.path("truth.vcf.gz"), r.query(query), "-r", r.path("ref.fa"), "-f", r.path("confident.bed"),
		"-o", filepath.Join(b.Dir, "compared"), "--threads", "4", "--engine", "vcfeval",
	}
	if size.strata == 0 {
		return arguments, nil
	}
	dir, err := b.generated(filepath.Base(r.dir)+"-strata", func(dir string) error { return writeStrata(dir, r, size, b.Seed) })
	return append(arguments, "--stratification", filepath.Join(dir, "strata.tsv")), err
}

func (b *bench) compare(size strataSize, flags ...string) scorer {
	return func(r *round, query string) (measurement, error) {
		arguments, err := b.compareArguments(r, query, size)
		if err != nil {
			return measurement{}, err
		}
		return b.timeCommand(append(append([]string{b.Binary, "compare"}, arguments...), flags...)...)
	}
}

func (b *bench) happyCompare(size strataSize) rival {
	return func(r *round, query string) (*peer, error) {
		if b.Happy == "" || b.RTG == "" {
			return nil, nil
		}
		sdf, sdfErr := b.sdf(r)
		arguments, err := b.compareArguments(r, query, size)
		if err := errors.Join(sdfErr, err); err != nil {
			return nil, err
		}
		arguments = append(arguments, "--engine-vcfeval-template", sdf)
		return b.timePeer("hap.py", append([]string{b.Happy}, arguments...)...)
	}
}

// writeStrata writes gzipped BEDs and their list, strata.tsv. They are shaped like Genome
// in a Bottle's: names are long, a few files hold most of the intervals, one stratum in
// twelve covers nearly everything, and most cover little. Of 180, a variant is in about 22.
func writeStrata(dir string, r *round, size strataSize, seed uint64) error {
	contigs, length, err := r.contigs()
	if err != nil {
		return err
	}
	var list strings.Builder
	names, weights := make([]string, size.strata), 0.0
	for i := range names {
		names[i] = fmt.Sprintf("SimpleRepeat_generated_%03d_slop5", i)
		fmt.Fprintf(&list, "%s\t%[1]s.bed.gz\n", names[i])
		weights += 1 / float64(i+1)
	}
	if err := os.WriteFile(filepath.Join(dir, "strata.tsv"), []byte(list.String()), 0o666); err != nil {
		return err
	}
	return parallel.Each(len(names), func(i int) error {
		covered := []float64{0.9, 0.02, 0.02, 0.2, 0.02, 0.02, 0.02, 0.02, 0.02, 0.2, 0.02, 0.02}[i%12]
		spacing := float64(length*len(contigs)) * weights * float64(i+1) / float64(size.intervals)
		return outfile.Write(filepath.Join(dir, names[i]+".bed.gz"), func(out io.Writer) error {
			packed, random := gzip.NewWriter(out), rand.New(rand.NewPCG(seed, uint64(i)))
			lines, draw := bufio.NewWriter(packed), func(mean float64) int { return 1 + int(mean*random.ExpFloat64()) }
			for _, contig := range contigs {
				for start := draw(spacing * (1 - covered)); start < length; {
					end := min(length, start+draw(spacing*covered))
					fmt.Fprintf(lines, "%s\t%d\t%d\n", contig, start, end)
					start = end + draw(spacing*(1-covered))
				}
			}
			return errors.Join(lines.Flush(), packed.Close())
		})
	})
}

// contigs returns those of a generated round, which all have one length.
func (r *round) contigs() (names []string, length int, err error) {
	index, err := os.ReadFile(r.path("ref.fa.fai"))
	if err != nil {
		return nil, 0, err
	}
	for line := range strings.Lines(string(index)) {
		fields := strings.Fields(line)
		names = append(names, fields[0])
		length, err = strconv.Atoi(fields[1])
	}
	return names, length, err
}
