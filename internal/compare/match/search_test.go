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

// repeats returns a sequence of short repeats, in which indels can slide.
func repeats(rng *rand.Rand, length int) string {
	var seq string
	for len(seq) < length {
		seq += strings.Repeat(bases(rng, 1+rng.IntN(3)), 1+rng.IntN(5))
	}
	return seq[:length]
}

func bases(rng *rand.Rand, n int) string {
	letters := make([]byte, n)
	for i := range letters {
		letters[i] = "ACGTACGTACGTN"[rng.IntN(13)]
	}
	return string(letters)
}

func randomGT(rng *rand.Rand) *vcf.Genotype {
	return vcf.GT(false, [][]int{{0, 1}, {1, 0}, {1, 1}, {1, 1}, {1}, {-1, 1}, {1, 2}, {2, 1}, {0, 2}}[rng.IntN(9)]...)
}

func randomRecord(rng *rand.Rand, seq string, pos int) vcf.Record {
	r := vcf.Record{Pos: int32(pos), Ref: seq[pos:min(len(seq), pos+1+rng.IntN(2)*rng.IntN(6))], GT: randomGT(rng)}
	var alts []string
	for len(alts) < 2 {
		alt := []string{bases(rng, len(r.Ref)), r.Ref[:1], r.Ref + seq[pos+1:min(len(seq), pos+2+rng.IntN(4))], "*"}[rng.IntN(4)]
		if alt != r.Ref {
			alts = append(alts, alt)
		}
	}
	r.Alt = strings.Join(alts, ",")
	return r
}

// randomContig returns a truth and a query that mostly agree.
func randomContig(t *testing.T, rng *rand.Rand) (*fasta.Sequence, [2]*Callset) {
	seq, spacing := repeats(rng, 300), 3+rng.IntN(30)
	var records [2][]vcf.Record
	for pos := rng.IntN(3); pos < len(seq); pos += rng.IntN(spacing) {
		r := randomRecord(rng, seq, pos)
		for side := range records {
			switch own := r; rng.IntN(12) {
			case 0:
			case 1:
				records[side] = append(records[side], randomRecord(rng, seq, pos))
			case 2:
				own.GT = randomGT(rng)
				fallthrough
			default:
				records[side] = append(records[side], own)
			}
		}
	}
	for i := range records[truthSide] {
		// A truth's REF may be wrong, and its ALT then no change at all.
		if r := &records[truthSide][i]; rng.IntN(30) == 0 && r.Ref != "T" && len(r.Ref) == 1 {
			r.Ref, r.Alt = "T", r.Ref+",*"
		}
	}
	return loadBoth(t, seq, records)
}

func loadBoth(t *testing.T, seq string, records [2][]vcf.Record) (_ *fasta.Sequence, sets [2]*Callset) {
	for side := range sets {
		vcf.Sort(records[side])
		var err error
		if sets[side], err = Load(records[side], int32(len(seq))); err != nil {
			t.Fatal(err)
		}
	}
	return fasta.NewSequence([]byte(seq)), sets
}

// respelledContig returns sides that have the same haplotypes at most loci, each
// written in its own way.
func respelledContig(t *testing.T, rng *rand.Rand) (*fasta.Sequence, [2]*Callset) {
	seq := repeats(rng, 400)
	var records [2][]vcf.Record
	for pos := rng.IntN(3); pos < len(seq); pos += 1 + rng.IntN(50) {
		ref := seq[pos:min(len(seq), pos+1+rng.IntN(10))]
		first := mutated(rng, ref)
		haplotypes := [2]string{first, []string{ref, first, mutated(rng, ref)}[rng.IntN(3)]}
		for side := range records {
			if rng.IntN(15) == 0 {
				haplotypes[rng.IntN(2)] = mutated(rng, ref)
			}
			records[side] = append(records[side], spelled(rng, pos, ref, haplotypes)...)
		}
		pos += len(ref) - 1
	}
	return loadBoth(t, seq, records)
}

// mutated mostly loses or gains a unit of a repeat.
func mutated(rng *rand.Rand, seq string) string {
	for range 1 + rng.IntN(2) {
		from := rng.IntN(len(seq))
		to := min(len(seq), from+1+rng.IntN(3))
		seq = seq[:from] + []string{seq[from : from+1], seq[from:to] + seq[from:to], bases(rng, to-from)}[rng.IntN(3)] + seq[to:]
	}
	return seq
}

// spelled returns records that make the haplotypes of ref, cut at random places.
func spelled(rng *rand.Rand, pos int, ref string, haplotypes [2]string) (records []vcf.Record) {
	if cut := rng.IntN(len(ref)); cut > 0 && rng.IntN(3) > 0 && min(len(haplotypes[0]), len(haplotypes[1])) > 1 {
		var left, right [2]string
		for k, h := range haplotypes {
			at := min(max([]int{cut, len(h) - len(ref) + cut}[rng.IntN(2)], 1), len(h)-1)
			left[k], right[k] = h[:at], h[at:]
		}
		return append(spelled(rng, pos, ref[:cut], left), spelled(rng, pos+cut, ref[cut:], right)...)
	}
	add := func(alt string, a, b int) {
		if alt != ref {
			records = append(records, vcf.Record{Pos: int32(pos), Ref: ref, Alt: alt, GT: vcf.GT(false, a, b)})
		}
	}
	switch a, b := haplotypes[0], haplotypes[1]; {
	case a == b && rng.IntN(10) > 0:
		add(a, 1, 1)
	case a != b && a != ref && b != ref && rng.IntN(2) == 0:
		add(a+","+b, 2, 1)
	default:
		add(a, 1, 0)
		add(b, 0, 1)
	}
	return records
}

var seeds = flag.Int("seeds", 1000, "how many random contigs to hold the shortcuts to")

func TestShortcutsEqualTheSearch(t *testing.T) {
	seen := map[Status]int{}
	for seed := range uint64(*seeds) {
		rng := rand.New(rand.NewPCG(seed, 0))
		// Low limits make regions that are too complex common, but leave few clusters to settle.
		bounds := limits{paths: 20 + rng.IntN(600), steps: 200 + rng.IntN(5000), shortestLeg: 1 + rng.IntN(20)}
		generate := randomContig
		if seed%2 == 1 {
			generate = respelledContig
		}
		if seed%8 > 4 {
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
	for _, status := range []Status{Unmatched, GenotypeMatch, AlleleMatch, TooComplex} {
		if seen[status] < 100 {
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
