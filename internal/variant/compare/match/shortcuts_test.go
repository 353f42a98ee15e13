package match

import (
	"slices"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// The examples stand in copies of this sequence.
var tile = "GTC" + strings.Repeat("A", 8) + "GTCAGCTTGCATG" + strings.Repeat("CA", 40) + "GTCTGACTTGACGATCCGTAGCTA"

func het(pos int32, ref, alt string) vcf.Record {
	return vcf.Record{Pos: pos, Ref: ref, Alt: alt, GT: vcf.GT(false, 0, 1)}
}

// workedExample is the one in docs/search.md: an A is inserted at either end of a run.
var workedExample = [2][]vcf.Record{{het(2, "C", "CA")}, {het(10, "A", "AA")}}

// examples has a locus for each shortcut that saves steps, as the query's records and the truth's.
var examples = []struct {
	name     string
	shortcut shortcut
	records  [2][]vcf.Record
}{
	{"isolated loci", isolatedLoci, [2][]vcf.Record{{het(1, "T", "G")}, {het(1, "T", "G")}}},
	{"agreed clusters", agreedClusters, workedExample},
	{"hopeless crowds", hopelessCrowds, [2][]vcf.Record{snpRun(tile, 11, 10), snpRun(tile, 11, 10)}},
	{"hopeless crowds, beside open paths", hopelessCrowds, [2][]vcf.Record{append([]vcf.Record{het(2, "C", "CA")}, snpRun(tile, 6, 16)...), {het(1, "T", "G")}}},
	{"pruning", pruning, [2][]vcf.Record{{het(23, "G", "GCA")}, {het(1, "T", "G")}}},
}

// tiled repeats a locus along a contig.
func tiled(t testing.TB, locus [2][]vcf.Record, copies int) (*fasta.Sequence, [2]*Callset) {
	var records [2][]vcf.Record
	for i := range copies {
		for side := range records {
			for _, r := range locus[side] {
				r.Pos += int32(i * len(tile))
				records[side] = append(records[side], r)
			}
		}
	}
	return loadBoth(t, strings.Repeat(tile, copies+1), records)
}

func matchUsing(t testing.TB, shortcuts shortcut, ref *fasta.Sequence, sets [2]*Callset) result {
	with := defaultSettings
	with.shortcuts = shortcuts
	r, err := matchWith(t.Context(), ref, sets, with, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEachShortcutFires(t *testing.T) {
	for _, e := range examples {
		ref, sets := tiled(t, e.records, 2)
		fast, slow := matchUsing(t, e.shortcut, ref, sets), matchUsing(t, 0, ref, sets)
		if 2*fast.steps > slow.steps || !slices.EqualFunc(fast.outcomes[:], slow.outcomes[:], slices.Equal) {
			t.Errorf("%s gave %+v, and the plain search %+v", e.name, fast, slow)
		}
	}
	ref, sets := tiled(t, examples[0].records, 3*defaultSettings.shortestSegment)
	if got := matchUsing(t, allShortcuts, ref, sets).segments; got != 3 {
		t.Errorf("the contig was searched in %d segments, want 3", got)
	}
}

func TestWorkedExample(t *testing.T) {
	ref, sets := tiled(t, workedExample, 1)
	want := []Outcome{{Status: GenotypeMatch, Superlocus: 4}}
	if got := matchUsing(t, 0, ref, sets).outcomes; !slices.Equal(got[querySide], want) || !slices.Equal(got[truthSide], want) {
		t.Errorf("got %v, want %v on both sides", got, want)
	}
}

// BenchmarkShortcuts shows what each shortcut saves on the locus that it is for.
func BenchmarkShortcuts(b *testing.B) {
	for _, e := range examples {
		ref, sets := tiled(b, e.records, 20)
		run := func(name string, shortcuts shortcut) {
			b.Run(e.name+"/"+name, func(b *testing.B) {
				steps := 0
				for b.Loop() {
					steps = matchUsing(b, shortcuts, ref, sets).steps
				}
				b.ReportMetric(float64(steps), "steps")
			})
		}
		run("off", 0)
		run("on", e.shortcut)
	}
}
