package regions

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/truthscore/truthscore/internal/format/bed"
)

func TestIntervalListEqualsASlice(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var list intervalList
	var want []bed.Interval
	// It grows to several chunks, shrinks until they are empty, and grows again.
	for _, removals := range []float64{0.2, 0.9, 0.2} {
		for step := range int32(8 * maxChunk) {
			if i := rng.IntN(len(want) + 1); i < len(want) && rng.Float64() < removals {
				if got := list.at(i); got != want[i] {
					t.Fatalf("at(%d) = %v, want %v", i, got, want[i])
				}
				list.remove(i)
				want = slices.Delete(want, i, i+1)
			} else {
				list.insert(i, bed.Interval{End: step})
				want = slices.Insert(want, i, bed.Interval{End: step})
			}
		}
		if list.len() != len(want) || !slices.Equal(list.all(), want) {
			t.Fatalf("the list of %d differs from the slice of %d", list.len(), len(want))
		}
	}
}
