package main

import (
	"path/filepath"
)

// xcmpWorkloads are those of hap.py's default command, with all its files written.
func (b *bench) xcmpWorkloads() []workload {
	typical := b.typicalRound()
	return []workload{
		callsets("xcmp, real", b.public("round-hg002-chr20-5mb"), "bcftools-default", b.xcmp, b.happyXCmp),
		callsets("xcmp, dense", b.public("real-hg002-mhc"), "deepvariant-hifi", b.xcmp, b.happyXCmp),
		callsets("xcmp, round", typical, "q1", b.xcmp, b.happyXCmp),
	}
}

// xcmpCommand adds the arguments that both programs get.
func (b *bench) xcmpCommand(r *round, query string, program ...string) []string {
	return append(program, r.path("truth.vcf.gz"), r.query(query), "-r", r.path("ref.fa"), "-f", r.path("confident.bed"),
		"-o", filepath.Join(b.Dir, "xcmp"), "--threads", "4")
}

func (b *bench) xcmp(r *round, query string) (measurement, error) {
	return b.timeCommand(b.xcmpCommand(r, query, b.Binary, "compare")...)
}

func (b *bench) happyXCmp(r *round, query string) (*peer, error) {
	if b.Happy == "" {
		return nil, nil
	}
	return b.timePeer("hap.py", b.xcmpCommand(r, query, b.Happy)...)
}
