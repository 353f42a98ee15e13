package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// formatWorkloads are "real" in other forms. htslib's own tools make their files, so they
// need bcftools and bgzip.
func (b *bench) formatWorkloads() []workload {
	genome := b.genome()
	region := withHtslib(within("chr20:50000001-55000000", genome))
	return []workload{
		callsets("real, as BCF", withHtslib(b.public("round-hg002-chr20-5mb")), "bcftools-default", b.asBCF, nil),
		callsets("5 Mb of a genome's indexed truth", region, "q1", b.region(false), nil),
		callsets("5 Mb of a genome's indexed truth and bgzipped reference", region, "q1", b.region(true), nil),
	}
}

// withHtslib gives a source's round only if bcftools and bgzip are installed.
func withHtslib(from source) source {
	for _, tool := range []string{"bcftools", "bgzip"} {
		if _, err := exec.LookPath(tool); err != nil {
			return func() (*round, error) { return nil, nil }
		}
	}
	return from
}

// asBCF times a round whose three VCFs are all BCF.
func (b *bench) asBCF(r *round, query string) (measurement, error) {
	dir, err := b.generated(filepath.Base(r.dir)+"-bcf", func(dir string) (err error) {
		for name, from := range map[string]string{"truth": r.path("truth.vcf.gz"), "mutations": r.path("mutations.vcf.gz"), "query": r.query(query)} {
			err = errors.Join(err, exec.Command("bcftools", "view", "-Ob", "-o", filepath.Join(dir, name+".bcf"), from).Run())
		}
		return err
	})
	if err != nil {
		return measurement{}, err
	}
	return b.timeFiles(r.region, r.path("ref.fa"), dir+"/truth.bcf", dir+"/mutations.bcf", dir+"/query.bcf")
}

// region times a callset and mutations that cover only the round's region, against all of
// its truth and its reference.
func (b *bench) region(bgzipped bool) scorer {
	return func(r *round, query string) (measurement, error) {
		dir, err := b.generated(filepath.Base(r.dir)+"-region", func(dir string) error {
			in := func(name string) string { return filepath.Join(dir, name) }
			fai, err := os.ReadFile(r.path("ref.fa.fai"))
			return errors.Join(err,
				exec.Command("bcftools", "view", "-Oz", "-o", in("query.vcf.gz"), r.query(query), r.region).Run(),
				exec.Command("bcftools", "view", "-Oz", "-o", in("mutations.vcf.gz"), r.path("mutations.vcf.gz"), r.region).Run(),
				os.Link(r.path("truth.vcf.gz"), in("truth.vcf.gz")),
				exec.Command("bcftools", "index", "--tbi", in("truth.vcf.gz")).Run(),
				os.Link(r.path("ref.fa"), in("ref.fa")),
				exec.Command("bgzip", "--index", "--force", "--threads", "4", in("ref.fa")).Run(),
				os.WriteFile(in("ref.fa.gz.fai"), fai, 0o666))
		})
		if err != nil {
			return measurement{}, err
		}
		reference := r.path("ref.fa")
		if bgzipped {
			reference = dir + "/ref.fa.gz"
		}
		return b.timeFiles(r.region, reference, dir+"/truth.vcf.gz", dir+"/mutations.vcf.gz", dir+"/query.vcf.gz")
	}
}

func (b *bench) timeFiles(region, reference, truth, mutations, query string) (measurement, error) {
	return b.timeCommand(b.Binary, "vcf", "--json", "--scoring-version", "v2", "--region", region,
		"--reference", reference, "--truth", truth, "--mutations", mutations, query)
}
