package parallel

import (
	"fmt"
	"slices"
	"testing"
)

func TestEveryPieceRunsOnceAndTheFirstErrorWins(t *testing.T) {
	runs := make([]int, 1000)
	err := Each(len(runs), func(i int) error {
		if runs[i]++; i%300 == 299 {
			return fmt.Errorf("piece %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "piece 299" || slices.Min(runs) != 1 || slices.Max(runs) != 1 {
		t.Errorf("got %v after runs %v", err, runs)
	}
}
