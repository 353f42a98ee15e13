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

// A tile as large as the table is scored row by row, and so checks the wavefront.
func TestLongAllelesAlignAsInOneTile(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 10 {
		ref, alt := related(rng, 600+rng.IntN(900))
		other, _ := related(rng, 2+rng.IntN(900))
		for _, e := range []Edit{{0, ref, alt}, {0, ref, other}, {0, other + ref, strings.Repeat("A", 700) + ref}} {
			whole := Decomposer{aligner: aligner{tile: 1 << 20}}
			if got, want := new(Decomposer).Pieces(e), whole.Pieces(e); !slices.Equal(got, want) {
				t.Fatalf("%v: got %v, want %v", e, got, want)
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
