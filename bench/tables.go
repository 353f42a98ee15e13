package main

import (
	"os/exec"
	"path/filepath"

	"github.com/truthscore/truthscore/internal/testkit/synth"
)

// tableScorer measures our side of a workload, or gives no time if it cannot run.
type tableScorer func(taxdump, reads string) (measurement, error)

func (b *bench) tableWorkloads() []workload {
	const many = 10_000_000
	ordered := b.reads("reads", synth.TableOptions{Reads: many})
	shuffled := b.reads("shuffled", synth.TableOptions{Reads: many, Shuffle: true})
	raw := b.reads("raw", synth.TableOptions{Reads: many, Raw: true})
	few := b.reads("few-reads", synth.TableOptions{Reads: 20_000})
	cli, uploaded := b.annotations(b.timeCommand), b.annotations(b.timeClient)
	everyRank := b.annotations(b.timeCommand, "--rank", "all", "--by", "sample")
	// Named by itself, the table is grouped by its own column of four samples.
	everyRankOfTable := func(taxdump, reads string) (measurement, error) {
		return everyRank(taxdump, filepath.Join(reads, "reads.csv"))
	}
	return []workload{
		b.table("10M reads", ordered, cli, "polars"),
		b.table("10M reads, shuffled", shuffled, cli, "polars"),
		b.table("10M reads, gzipped", b.reads("gzipped", synth.TableOptions{Reads: many, Gzip: true}), cli, "polars"),
		b.table("10M reads, 7 ranks by sample", ordered, everyRankOfTable, ""),
		b.table("10M reads, uploaded", ordered, uploaded, "duckdb"),
		b.table("10M reads, shuffled and uploaded", shuffled, uploaded, "duckdb"),
		b.table("10M reads, uploaded from Python", ordered, b.pythonAnnotations, "duckdb"),
		b.table("10M reads, raw outputs", raw, cli, "polars"),
		b.table("10M reads, raw outputs, 7 ranks by sample", raw, everyRank, ""),
		b.table("10M reads, raw outputs in different orders", b.reads("unordered", synth.TableOptions{Reads: many, Raw: true, Unordered: true}), cli, "polars"),
		b.table("100M reads", b.reads("many-reads", synth.TableOptions{Reads: 10 * many}), cli, ""),
		b.table("20k reads", few, cli, "polars"),
		b.table("20k reads, with figures", few, b.annotations(b.timeCommand, "--out", filepath.Join(b.Dir, "out")), ""),
		b.table("20k reads, 2.7M-node taxdump", b.reads("full-taxdump", synth.TableOptions{Reads: 20_000, ExtraNodes: 2_700_000}), cli, "polars"),
	}
}

// reads returns what makes a folder of reads and their taxdump.
func (b *bench) reads(name string, o synth.TableOptions) func() (dir string, err error) {
	o.Seed = b.Seed
	return func() (string, error) {
		return b.generated(name, func(dir string) error { return synth.WriteTable(dir, o) })
	}
}

// table scores reads at genus, beside the peer on the given engine, if that is installed.
func (b *bench) table(name string, from func() (string, error), ours tableScorer, engine string) workload {
	return workload{name, func() (*row, error) {
		dir, err := from()
		if err != nil {
			return nil, err
		}
		taxdump, reads := filepath.Join(dir, "taxdump"), filepath.Join(dir, "reads")
		result := &row{}
		if result.ours, err = ours(taxdump, reads); err != nil || result.ours.wall == 0 {
			return nil, err
		}
		if engine != "" && exec.Command(b.TablePeer, "-c", "import "+engine).Run() == nil {
			result.peer, err = b.timePeer(engine, b.TablePeer, "bench/peer/score.py", "--engine", engine, "--taxdump", taxdump, reads)
		}
		return result, err
	}}
}

func (b *bench) annotations(measure func(...string) (measurement, error), flags ...string) tableScorer {
	return func(taxdump, reads string) (measurement, error) {
		return measure(append([]string{b.Binary, "annotations", "--json", "--taxdump", taxdump, reads}, flags...)...)
	}
}

// pythonAnnotations includes the interpreter's start, as the peer's time does.
func (b *bench) pythonAnnotations(taxdump, reads string) (measurement, error) {
	if b.Python == "" {
		return measurement{}, nil
	}
	return b.timeClient(b.Python, "bench/annotations.py", taxdump, reads)
}
