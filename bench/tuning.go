package main

import (
	"fmt"
	"os"
	"strings"
)

// tuningWorkloads are what a miner runs to choose between configs.
func (b *bench) tuningWorkloads() []workload {
	typical := b.typicalRound()
	return []workload{
		callsets("round, side by side", typical, "q1", b.sideBySide, nil),
		callsets("round, rank, per callset", typical, "q1", b.rank, b.happy),
	}
}

func (b *bench) sideBySide(r *round, query string) (measurement, error) {
	return b.timeCommand(b.vcfCommand(r, "--side-by-side", r.query(query), r.query("q2"))...)
}

// rank includes each callset's bootstrap.
func (b *bench) rank(r *round, _ string) (measurement, error) {
	var manifest strings.Builder
	manifest.WriteString("config,query,reference,truth,mutations,region\n")
	for i := range batchSize {
		fmt.Fprintf(&manifest, "q%d,queries/q%[1]d.vcf.gz,ref.fa,truth.vcf.gz,mutations.vcf.gz,%s\n", i+1, r.region)
	}
	if err := os.WriteFile(r.path("manifest.csv"), []byte(manifest.String()), 0o666); err != nil {
		return measurement{}, err
	}
	m, err := b.timeCommand(b.Binary, "rank", "--json", "--scoring-version", "v2", r.path("manifest.csv"))
	m.wall /= batchSize
	return m, err
}
