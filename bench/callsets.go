package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/truthscore/truthscore/internal/testkit/synth"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// batchSize is how many different callsets a server is sent.
const batchSize = 24

// scorer measures our side of a workload, and rival a peer's, or gives nil without one.
type (
	scorer func(r *round, query string) (measurement, error)
	rival  func(r *round, query string) (*peer, error)
)

func (b *bench) callsetWorkloads() []workload {
	chr20, mhc := b.public("round-hg002-chr20-5mb"), b.public("real-hg002-mhc")
	typical := b.typicalRound()
	genome := b.genome()
	tiny := b.synthetic("tiny", func(o *synth.Options) { o.Length, o.Planted, o.Queries = 10_000, 2, batchSize })
	out := filepath.Join(b.Dir, "out")
	cli := b.commandLine
	return []workload{
		callsets("real", chr20, "bcftools-default", cli(), b.happy),
		callsets("round", typical, "q1", cli(), b.happy),
		callsets("round, gRPC batch, per callset", typical, "q1", b.batch, b.happy),
		callsets("round, Python HappyScorer", typical, "q1", b.happyScorer, b.happy),
		callsets("dense", mhc, "deepvariant-hifi", cli(), b.happy),
		callsets("too complex", mhc, "dipcall-asm-v1", cli(), b.happy),
		callsets("tenfold", b.synthetic("tenfold", func(o *synth.Options) { o.Contigs = 10 }), "q1", cli(), b.vcfeval),
		callsets("genome", genome, "q1", cli(), nil),

		callsets("tiny", tiny, "q1", cli(), nil),
		callsets("tiny, Python HappyScorer", tiny, "q1", b.happyScorer, nil),
		callsets("round, --explain", typical, "q1", cli("--explain"), nil),
		callsets("round, --out", typical, "q1", cli("--out", out), nil),
		callsets("round, plain gzip", withPlainGzip(typical), "gzip", cli(), nil),
		callsets("dense, --out", mhc, "deepvariant-hifi", cli("--out", out), b.happy),
		callsets("FreeBayes", b.synthetic("freebayes", func(o *synth.Options) { o.Caller = synth.FreeBayes }), "q1", cli(), nil),
		callsets("gVCF", b.synthetic("gvcf", func(o *synth.Options) { o.Caller = synth.GVCF }), "q1", cli(), nil),
		callsets("overcaller", b.synthetic("overcaller", func(o *synth.Options) { o.Overcall = 10 }), "q1", cli(), b.happy),
		callsets("5 Mb of a 250 Mb chromosome", b.longChromosome, "q1", cli(), nil),
		callsets("5 Mb of a genome's truth", within("chr20:50000000-55000000", genome), "q1", b.truthAlone, nil),
	}
}

func callsets(name string, from source, query string, ours scorer, theirs rival) workload {
	return workload{name, func() (result *row, err error) {
		r, err := from()
		if r == nil || err != nil {
			return nil, err
		}
		result = &row{}
		if result.ours, err = ours(r, query); err != nil || result.ours.wall == 0 {
			return nil, err
		}
		if theirs != nil {
			result.peer, err = theirs(r, query)
		}
		return result, err
	}}
}

func (b *bench) vcfCommand(r *round, more ...string) []string {
	if r.region == "" {
		more = append([]string{"--around-targets"}, more...)
	}
	return append([]string{
		b.Binary, "vcf", "--json", "--scoring-version", "v2", "--region=" + r.region,
		"--reference", r.path("ref.fa"), "--truth", r.path("truth.vcf.gz"), "--mutations", r.path("mutations.vcf.gz"),
	}, more...)
}

func (b *bench) commandLine(flags ...string) scorer {
	return func(r *round, query string) (measurement, error) {
		return b.timeCommand(b.vcfCommand(r, append(flags, r.query(query))...)...)
	}
}

// truthAlone scores the few planted mutations as the query, so that the time is the truth's.
func (b *bench) truthAlone(r *round, _ string) (measurement, error) {
	return b.timeCommand(b.vcfCommand(r, r.path("mutations.vcf.gz"))...)
}

func (r *round) batch() (queries []string) {
	for i := range batchSize {
		queries = append(queries, r.query(fmt.Sprint("q", i+1)))
	}
	return queries
}

// batch includes the client's start, every upload and the truth's preparation.
func (b *bench) batch(r *round, _ string) (measurement, error) {
	m, err := b.timeClient(b.vcfCommand(r, r.batch()...)...)
	m.wall /= batchSize
	return m, err
}

// happyScorer is the mean of calls made one after another, the first's uploads included.
func (b *bench) happyScorer(r *round, _ string) (measurement, error) {
	if b.Python == "" {
		return measurement{}, nil
	}
	return b.timeOnServer(func(client func(...string) *exec.Cmd, server int, watchMemory bool) (measurement, error) {
		script := append([]string{b.Python, "bench/happy_scorer.py", r.dir, r.region}, r.batch()...)
		return timeAsPrinted(client(script...), watchMemory, server)
	})
}

// sdf returns RTG's form of a round's reference, built outside the time measured.
func (b *bench) sdf(r *round) (string, error) {
	dir, err := b.generated(filepath.Base(r.dir)+"-sdf", func(dir string) error {
		_, err := runOnce(exec.Command(b.RTG, "format", "-o", filepath.Join(dir, "sdf"), r.path("ref.fa")), false)
		return err
	})
	return filepath.Join(dir, "sdf"), err
}

// happy makes the validators' call, less Docker.
func (b *bench) happy(r *round, query string) (*peer, error) {
	if b.Happy == "" || b.RTG == "" {
		return nil, nil
	}
	region, err := minos.ParseRegion(r.region)
	if err != nil {
		return nil, err
	}
	bed := r.path("region.bed")
	sdf, err := b.sdf(r)
	if err := cmp.Or(err, os.WriteFile(bed, fmt.Appendf(nil, "%s\t%d\t%d\n", region.Contig, region.Start-1, region.End), 0o666)); err != nil {
		return nil, err
	}
	return b.timePeer("hap.py", b.Happy, r.path("truth.vcf.gz"), r.query(query), "-r", r.path("ref.fa"), "-f", bed,
		"-o", filepath.Join(b.Dir, "happy"), "--threads", "4", "--engine", "vcfeval", "--engine-vcfeval-template", sdf)
}

// vcfeval makes the call that hap.py makes. RTG refuses an output folder that exists.
func (b *bench) vcfeval(r *round, query string) (*peer, error) {
	if b.RTG == "" {
		return nil, nil
	}
	sdf, err := b.sdf(r)
	if err != nil {
		return nil, err
	}
	out := filepath.Join(b.Dir, "vcfeval")
	m, err := b.median(func(watchMemory bool) (measurement, error) {
		if err := os.RemoveAll(out); err != nil {
			return measurement{}, err
		}
		return runOnce(exec.Command(b.RTG, "vcfeval", "-b", r.path("truth.vcf.gz"), "-c", r.query(query), "-t", sdf, "-o", out,
			"-T", "4", "-m", "ga4gh", "--ref-overlap", "--all-records"), watchMemory)
	})
	return &peer{"rtg vcfeval", m}, err
}
