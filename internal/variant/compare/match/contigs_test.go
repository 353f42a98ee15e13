package match

import (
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

func loadBoth(t testing.TB, seq string, records [2][]vcf.Record) (_ *fasta.Sequence, sets [2]*Callset) {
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

// slidingContig returns sides with the same few indels in each of its long repeats, but
// at other places and perhaps in other pieces. There, many sets of them cancel out.
func slidingContig(t *testing.T, rng *rand.Rand) (*fasta.Sequence, [2]*Callset) {
	var seq string
	var records [2][]vcf.Record
	for range 4 {
		unit, units := []string{"C", "C", "CA"}[rng.IntN(3)], 8+rng.IntN(12)
		start := len(seq) + 1
		seq += "G" + strings.Repeat(unit, units) + "T" + bases(rng, 30+rng.IntN(30))
		for range 1 + rng.IntN(4) {
			change, gt := []int{-2, -1, 1, 2}[rng.IntN(4)], [][]int{{0, 1}, {1, 0}, {0, 1}, {1, 1}}[rng.IntN(4)]
			for side := range records {
				pieces := [][]int{{change}, {change + 1, -1}, {change / 2, change - change/2}, nil}[max(0, rng.IntN(24)-20)]
				for _, piece := range slices.DeleteFunc(pieces, func(piece int) bool { return piece == 0 }) {
					pos := start - 1 + len(unit)*rng.IntN(units-2)
					ref, alt := seq[pos:pos+1]+strings.Repeat(unit, max(0, -piece)), seq[pos:pos+1]+strings.Repeat(unit, max(0, piece))
					records[side] = append(records[side], vcf.Record{Pos: int32(pos), Ref: ref, Alt: alt, GT: vcf.GT(false, gt...)})
				}
			}
		}
	}
	return loadBoth(t, seq, records)
}

// crowdedContig returns heaps of variants that overlap or touch, about as many as a
// search with low limits gives up on.
func crowdedContig(t *testing.T, rng *rand.Rand) (*fasta.Sequence, [2]*Callset) {
	seq := repeats(rng, 300)
	var records [2][]vcf.Record
	for start := rng.IntN(20); start < len(seq); start += 10 + rng.IntN(200) {
		width, shared := 1+rng.IntN(10), rng.IntN(5)
		for range 2 + rng.IntN(9) {
			r := randomRecord(rng, seq, min(start+rng.IntN(width), len(seq)-1))
			if width < 4 {
				r.Ref, r.Alt = r.Ref[:1], r.Ref[:1]+bases(rng, 1+rng.IntN(3))+","+r.Ref[:1]+bases(rng, 1+rng.IntN(3))
			}
			if rng.IntN(4) < shared {
				records[truthSide] = append(records[truthSide], r)
			}
			if rng.IntN(8) > 0 {
				records[querySide] = append(records[querySide], r)
			}
		}
	}
	return loadBoth(t, seq, records)
}
