package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/synth"
)

func (b *bench) tableWorkloads() []workload {
	ordered := synth.TableOptions{Reads: 10_000_000}
	small := synth.TableOptions{Reads: 20_000}
	return []workload{
		b.table("10M reads", "reads", ordered, b.timeCommand, "polars"),
		b.table("10M reads, shuffled", "shuffled", synth.TableOptions{Reads: 10_000_000, Shuffle: true}, b.timeCommand, "polars"),
		b.table("10M reads, uploaded", "reads", ordered, b.timeClient, "duckdb"),
		b.table("100M reads", "many-reads", synth.TableOptions{Reads: 100_000_000}, b.timeCommand, ""),
		b.table("20k reads", "few-reads", small, b.timeCommand, "polars"),
		b.table("20k reads, with figures", "few-reads", small, b.timeCommand, "", "--out", filepath.Join(b.Dir, "out")),
		b.table("20k reads, 2.7M-node taxdump", "full-taxdump", synth.TableOptions{Reads: 20_000, ExtraNodes: 2_700_000}, b.timeCommand, "polars"),
	}
}

// table scores a table at genus, beside the peer on the given engine, if any.
func (b *bench) table(name, input string, o synth.TableOptions, measure func(...string) (measurement, error), engine string, flags ...string) workload {
	o.Seed = b.Seed
	return workload{name, func() (*row, error) {
		dir, err := b.generated(input, func(dir string) error { return synth.WriteTable(dir, o) })
		if err != nil {
			return nil, err
		}
		args := []string{"--rank", "genus", "--taxdump", filepath.Join(dir, "taxdump"), filepath.Join(dir, "reads.csv")}
		result := &row{}
		result.ours, err = measure(slices.Concat([]string{b.Binary, "annotations", "--json"}, flags, args)...)
		if err == nil && b.TablePeer != "" && engine != "" {
			result.peer, err = b.timePeer(engine, slices.Concat(strings.Fields(b.TablePeer), []string{"--engine", engine}, args)...)
		}
		return result, err
	}}
}
