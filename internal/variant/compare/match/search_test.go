package match

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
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
		bounds := limits{paths: 20 + rng.IntN(600), steps: 200 + rng.IntN(5000), shortestLeg: 1 + rng.IntN(20)}
		if roomy {
			bounds.paths, bounds.steps = 10*bounds.paths, 100*bounds.steps
		}
		ref, sets := generate(t, rng)
		got, gotErr := matchWithin(t.Context(), ref, sets, bounds)
		bounds.noShortcut = true
		want, wantErr := matchWithin(t.Context(), ref, sets, bounds)
		if !errors.Is(gotErr, wantErr) || wantErr == nil && !slices.EqualFunc(got[:], want[:], slices.Equal) {
			t.Fatalf("seed %d:\n got %v %v\nwant %v %v", seed, got, gotErr, want, wantErr)
		}
		for _, o := range want[truthSide] {
			seen[o.Status]++
		}
	}
	for seed := range uint64(*seeds) {
		check(seed, randomContig, false)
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
	f.queues.reset()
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

func TestLongSearchStopsWhenCancelled(t *testing.T) {
	seq := repeats(rand.New(rand.NewPCG(3, 4)), 400)
	var sets [2]*Callset
	for side := range sets {
		records := []vcf.Record{{Pos: 10, Ref: seq[10:300], Alt: seq[10:11], GT: vcf.GT(false, 0, 1)}}
		for pos := int32(250); pos < 290; pos += 2 {
			records = append(records, vcf.Record{Pos: pos, Ref: seq[pos : pos+1], Alt: seq[pos:pos+1] + "GA", GT: vcf.GT(false, 0, 1)})
		}
		sets[side], _ = Load(records, 400)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Contig(ctx, fasta.NewSequence([]byte(seq)), sets[0], sets[1]); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
