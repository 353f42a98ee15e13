package match

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

var seeds = flag.Int("seeds", 1000, "how many random contigs to hold the shortcuts to")

func TestShortcutsEqualTheSearch(t *testing.T) {
	seen := map[Status]int{}
	type generator func(*testing.T, *rand.Rand) (*fasta.Sequence, [2]*Callset)
	check := func(seed uint64, generate generator, roomy bool) {
		rng := rand.New(rand.NewPCG(seed, 0))
		// Low limits make regions that are too complex common, but leave few clusters to settle.
		bounds := settings{maxPaths: 20 + rng.IntN(600), maxSteps: 200 + rng.IntN(5000), shortestSegment: 1 + rng.IntN(20), shortcuts: allShortcuts}
		if roomy {
			bounds.maxPaths, bounds.maxSteps = 10*bounds.maxPaths, 100*bounds.maxSteps
		}
		ref, sets := generate(t, rng)
		reported := 0
		fast, gotErr := matchWith(t.Context(), ref, sets, bounds, func(*vcf.Record) { reported++ })
		bounds.shortcuts = 0
		slow, wantErr := matchWith(t.Context(), ref, sets, bounds, nil)
		got, want := fast.outcomes, slow.outcomes
		if !errors.Is(gotErr, wantErr) || wantErr == nil && !slices.EqualFunc(got[:], want[:], slices.Equal) {
			t.Fatalf("seed %d:\n got %v %v\nwant %v %v", seed, got, gotErr, want, wantErr)
		}
		for _, o := range want[truthSide] {
			seen[o.Status]++
			if o.Status == TooComplex {
				reported--
			}
		}
		if reported > 0 && wantErr == nil {
			t.Fatalf("seed %d: %d more truth records were reported as too complex than were", seed, reported)
		}
	}
	for seed := range uint64(*seeds) {
		check(seed, randomContig, false)
		check(seed, crowdedContig, seed%4 == 0)
		check(seed, []generator{randomContig, respelledContig, slidingContig}[seed%3], seed%2 == 1)
	}
	for _, status := range []Status{Unmatched, GenotypeMatch, AlleleMatch, TooComplex} {
		if seen[status] < 200 {
			t.Errorf("only %d records had status %d, so it was hardly tested", seen[status], status)
		}
	}
}

func TestFrontierIsAnOrderedSet(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var f frontier
	f.reset()
	var want []int32
	for range 50_000 {
		if len(want) > 0 && rng.IntN(3) == 0 {
			if got := f.paths[f.takeLeast()].haplotypes[0].pos; got != want[0] {
				t.Fatalf("took %d, want %d", got, want[0])
			}
			want = want[1:]
			continue
		}
		for pos, n := rng.Int32N(20_000), rng.IntN(3); n >= 0; pos, n = pos+1, n-1 {
			p := startingPath()
			p.haplotypes[0].pos = pos
			f.add(f.alloc(&p))
			if at, found := slices.BinarySearch(want, pos); !found {
				want = slices.Insert(want, at, pos)
			}
		}
		if f.size != len(want) {
			t.Fatalf("size %d, want %d", f.size, len(want))
		}
	}
}

// snpRun returns het SNPs on neighbouring bases.
func snpRun(seq string, start, count int32) (records []vcf.Record) {
	for pos := start; pos < start+count; pos++ {
		alt := map[bool]string{true: "C", false: "A"}[seq[pos] == 'A']
		records = append(records, vcf.Record{Pos: pos, Ref: seq[pos : pos+1], Alt: alt, GT: vcf.GT(false, 0, 1)})
	}
	return records
}

func TestLongSearchStopsWhenCancelled(t *testing.T) {
	seq := strings.Repeat("ACGT", 100)
	ref, sets := loadBoth(t, seq, [2][]vcf.Record{snpRun(seq, 100, 11), snpRun(seq, 10, 1)})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Contig(ctx, ref, sets[truthSide], sets[querySide]); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTheWatcherHearsOfEachRecordThatIsTooComplex(t *testing.T) {
	seq := strings.Repeat("ACGT", 100)
	ref, sets := loadBoth(t, seq, [2][]vcf.Record{snpRun(seq, 100, 20), slices.Concat(snpRun(seq, 10, 1), snpRun(seq, 110, 2))})
	var heard []int32
	forTruth, _, err := ContigWatched(t.Context(), ref, sets[truthSide], sets[querySide], func(r *vcf.Record) { heard = append(heard, r.Pos) })
	if err != nil || !slices.Equal(heard, []int32{110, 111}) || forTruth[1].Status != TooComplex {
		t.Errorf("heard of %v; got %v, %v", heard, forTruth, err)
	}
}

func TestCompactingKeepsEveryList(t *testing.T) {
	var f frontier
	f.reset()
	f.lists = make(editLists, 1<<20)
	open, other := startingPath(), startingPath()
	for edit := range editID(4) {
		f.lists.enqueue(&open.haplotypes[1], edit)
		f.lists.enqueue(&other.haplotypes[2], 10+edit)
	}
	f.add(f.alloc(&open))
	f.compactLists(&other)
	got := slices.Concat(f.lists.of(f.paths[f.takeLeast()].haplotypes[1].later), f.lists.of(other.haplotypes[2].later))
	if want := []editID{1, 2, 3, 11, 12, 13}; !slices.Equal(got, want) || len(f.lists) != len(want) {
		t.Errorf("got %v among %d, want %v alone", got, len(f.lists), want)
	}
}
