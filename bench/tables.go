package main

import (
	"path/filepath"
	"strings"

	"github.com/truthscore/truthscore/internal/testkit/synth"
)

// tableScorer measures our side of a workload, or gives no time if it cannot run.
type tableScorer func(taxdump, reads string) (measurement, error)

func (b *bench) tableWorkloads() []workload {
	ordered := b.reads("reads", synth.TableOptions{Reads: 10_000_000})
	shuffled := b.reads("shuffled", synth.TableOptions{Reads: 10_000_000, Shuffle: true})
	few := b.reads("few-reads", synth.TableOptions{Reads: 20_000})
	cli, uploaded := b.annotations(b.timeCommand), b.annotations(b.timeClient)
	return []workload{
		b.table("10M reads", ordered, cli, "polars"),
		b.table("10M reads, shuffled", shuffled, cli, "polars"),
		b.table("10M reads, uploaded", ordered, uploaded, "duckdb"),
		b.table("10M reads, shuffled and uploaded", shuffled, uploaded, "duckdb"),
		b.table("10M reads, uploaded from Python", ordered, b.pythonAnnotations, "duckdb"),
		b.table("10M reads, raw outputs", b.reads("raw", synth.TableOptions{Reads: 10_000_000, Raw: true}), cli, ""),
		b.table("100M reads", b.reads("many-reads", synth.TableOptions{Reads: 100_000_000}), cli, ""),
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

// table scores reads at genus, beside the peer on the given engine, if any.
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
		if b.TablePeer != "" && engine != "" {
			result.peer, err = b.timePeer(engine, append(strings.Fields(b.TablePeer), "--engine", engine, "--rank", "genus", "--taxdump", taxdump, reads)...)
		}
		return result, err
	}}
}

func (b *bench) annotations(measure func(...string) (measurement, error), flags ...string) tableScorer {
	return func(taxdump, reads string) (measurement, error) {
		return measure(append([]string{b.Binary, "annotations", "--json", "--rank", "genus", "--taxdump", taxdump, reads}, flags...)...)
	}
}

// pythonAnnotations includes the interpreter's start, as the peer's time does.
func (b *bench) pythonAnnotations(taxdump, reads string) (measurement, error) {
	if b.Python == "" {
		return measurement{}, nil
	}
	return b.timeClient(b.Python, "bench/annotations.py", taxdump, reads)
}
