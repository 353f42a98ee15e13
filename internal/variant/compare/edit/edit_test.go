package edit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestPieces(t *testing.T) {
	for e, want := range map[Edit]string{
		{5, "A", "CGT"}:     "[{5 A C} {6  GT}]",
		{5, "ACG", "T"}:     "[{5 A T} {6 CG }]",
		{5, "ACGT", "TCGA"}: "[{5 A T} {8 T A}]",
		{0, "ACCCCCCCCGTTTTTTTTA", "GCCCCCCCCTTTTTTTTC"}: "[{0 A G} {9 G } {18 A C}]",
	} {
		if got := fmt.Sprint(new(Decomposer).Pieces(e)); got != want {
			t.Errorf("%v: got %s, want %s", e, got, want)
		}
	}
}

// related returns a sequence and a copy with substitutions and gaps.
func related(rng *rand.Rand, length int) (ref, alt string) {
	letters := func(n int) string {
		s := make([]byte, n)
		for i := range s {
			s[i] = "AACCGGTTN"[rng.IntN(9)]
		}
		return string(s)
	}
	for len(ref) < length || len(alt) < 2 {
		same := letters(rng.IntN(12))
		ref, alt = ref+same+letters(rng.IntN(5)), alt+same+letters(rng.IntN(5))
	}
	return ref, alt
}

func TestPiecesRebuildTheEditWhateverTheTileSize(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	var whole Decomposer
	for range 2000 {
		ref, alt := related(rng, 2+rng.IntN(80))
		want := whole.Pieces(Edit{0, ref, alt})
		tiled := Decomposer{aligner: aligner{tile: 1 + rng.IntN(20)}}
		if got := tiled.Pieces(Edit{0, ref, alt}); !slices.Equal(got, want) {
			t.Fatalf("%s>%s in tiles of %d: got %v, want %v", ref, alt, tiled.aligner.tile, got, want)
		}
		var rebuilt strings.Builder
		done := int32(0)
		for _, piece := range want {
			rebuilt.WriteString(ref[done:piece.Pos] + piece.Alt)
			done = piece.End()
		}
		if got := rebuilt.String() + ref[done:]; got != alt {
			t.Fatalf("%s>%s: the pieces spell %s", ref, alt, got)
		}
	}
}

// plainSteps aligns with a whole table of whole scores.
func plainSteps(ref, alt string) (steps []step) {
	const impossible = -1 << 30
	type cell struct{ best, insertion, deletion int }
	table := make([][]cell, len(alt)+1)
	for row := range table {
		table[row] = make([]cell, len(ref)+1)
		for column := range table[row] {
			c := cell{-min(row+column, 1)*gapOpen - row - column, impossible, impossible}
			if row > 1 && column > 0 {
				c.insertion = max(table[row-1][column].insertion, table[row-1][column].best-gapOpen) - 1
			}
			if row > 0 && column > 1 {
				c.deletion = max(table[row][column-1].deletion, table[row][column-1].best-gapOpen) - 1
			}
			if row > 0 && column > 0 {
				score := mismatchScore
				if alt[row-1] == 'N' || ref[column-1] == 'N' {
					score = 0
				} else if alt[row-1] == ref[column-1] {
					score = matchScore
				}
				c.best = max(table[row-1][column-1].best+score, c.insertion, c.deletion)
			}
			table[row][column] = c
		}
	}
	row, column := len(alt), len(ref)
	for row > 0 && column > 0 {
		var gap step
		switch here := table[row][column]; here.best {
		case here.deletion:
			for gap.ref = 1; table[row][column-gap.ref].deletion > table[row][column-gap.ref].best-gapOpen; {
				gap.ref++
			}
		case here.insertion:
			for gap.alt = 1; table[row-gap.alt][column].insertion > table[row-gap.alt][column].best-gapOpen; {
				gap.alt++
			}
		}
		steps, row, column = append(steps, gap, step{1, 1}), row-gap.alt-1, column-gap.ref-1
	}
	return slices.DeleteFunc(append(steps, step{column, row}), func(s step) bool { return s == step{} })
}

func TestPackedDifferencesAlignAsAPlainTableDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		ref, alt := related(rng, 2+rng.IntN(100))
		other, _ := related(rng, 2+rng.IntN(100))
		// The last pair starts with a gap on each side, where the differences are largest.
		for _, e := range []Edit{{0, ref, alt}, {0, ref, other}, {0, strings.Repeat("C", len(other)) + "A", "A" + strings.Repeat("G", len(ref))}} {
			a := aligner{tile: rng.IntN(8)}
			if got, want := slices.Collect(a.align(e.Ref, e.Alt)), plainSteps(e.Ref, e.Alt); !slices.Equal(got, want) {
				t.Fatalf("%v in tiles of %d: got %v, want %v", e, a.tile, got, want)
			}
		}
	}
}

func BenchmarkLongAlignment(b *testing.B) {
	ref, alt := related(rand.New(rand.NewPCG(1, 1)), 10_000)
	var d Decomposer
	for b.Loop() {
		d.Pieces(Edit{0, ref, alt})
	}
}
