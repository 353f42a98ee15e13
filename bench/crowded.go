package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// locus returns the VCF lines of calls that crowd together from a one-based position.
type locus func(c *crowder, pos int) []string

// crowder makes het calls on a random contig.
type crowder struct {
	rng   *rand.Rand
	bases string
}

// crowdedWorkloads are small files on which the search does most of the work.
func (b *bench) crowdedWorkloads() []workload {
	insertions := func(c *crowder, pos int) (lines []string) {
		for i := range 30 {
			lines = append(lines, c.call(pos, 1, c.bases[pos-1:pos]+c.random(3+i%7)))
		}
		return lines
	}
	snps := func(count int) locus {
		return func(c *crowder, pos int) []string { return c.snps(pos, count, 1) }
	}
	underDeletion := func(c *crowder, pos int) []string {
		return append([]string{c.call(pos, 261, c.bases[pos-1:pos])}, c.snps(pos+200, 12, 3)...)
	}
	return []workload{
		b.crowded("30 insertions at one base", insertions, 1, false),
		b.crowded("50 runs of 20 SNPs", snps(20), 50, true),
		b.crowded("50 runs of 12 false SNPs", snps(12), 50, false),
		b.crowded("50 deletions over 12 SNPs", underDeletion, 50, true),
	}
}

// crowded times `compare` on copies of a locus, which the truth has too if isTrue.
func (b *bench) crowded(name string, calls locus, copies int, isTrue bool) workload {
	const spacing = 1000
	generate := func(dir string) error {
		c := &crowder{rng: rand.New(rand.NewPCG(b.Seed, 0))}
		c.bases = c.random((copies + 1) * spacing)
		header := fmt.Sprintf("##fileformat=VCFv4.2\n##contig=<ID=chr1,length=%d>\n", len(c.bases)) +
			"##FORMAT=<ID=GT,Number=1,Type=String,Description=\"Genotype\">\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n"
		truth := []byte(header + c.snps(100, 1, 1)[0])
		query := bytes.Clone(truth)
		for i := range copies {
			query = append(query, strings.Join(calls(c, i*spacing+spacing/2), "")...)
		}
		if isTrue {
			truth = query
		}
		return cmp.Or(writeReference(dir, []byte(">chr1\n"+c.bases+"\n")),
			os.WriteFile(filepath.Join(dir, "truth.vcf"), truth, 0o666), os.WriteFile(filepath.Join(dir, "query.vcf"), query, 0o666))
	}
	return workload{"compare, " + name, func() (result *row, err error) {
		dir, err := b.generated(strings.ReplaceAll(name, " ", "-"), generate)
		if err != nil {
			return nil, err
		}
		args := []string{dir + "/truth.vcf", dir + "/query.vcf", "-r", dir + "/ref.fa", "-o", dir + "/out", "--engine", "vcfeval", "--threads", "4"}
		result = &row{}
		if result.ours, err = b.timeCommand(append([]string{b.Binary, "compare"}, args...)...); err != nil || b.Happy == "" {
			return result, err
		}
		result.peer, err = b.timePeer("hap.py", append([]string{b.Happy}, args...)...)
		return result, err
	}}
}

func (c *crowder) random(length int) string {
	bases := make([]byte, length)
	for i := range bases {
		bases[i] = "ACGT"[c.rng.IntN(4)]
	}
	return string(bases)
}

func (c *crowder) call(pos, refLength int, alt string) string {
	return fmt.Sprintf("chr1\t%d\t.\t%s\t%s\t30\tPASS\t.\tGT\t0/1\n", pos, c.bases[pos-1:pos-1+refLength], alt)
}

func (c *crowder) snps(first, count, spacing int) (lines []string) {
	for pos := first; len(lines) < count; pos += spacing {
		others := strings.Replace("ACGT", c.bases[pos-1:pos], "", 1)
		lines = append(lines, c.call(pos, 1, string(others[c.rng.IntN(3)])))
	}
	return lines
}
