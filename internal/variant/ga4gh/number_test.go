package ga4gh

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// Fractions of 640 and 2,000,000 lie on or just beside a tie at the seventh decimal.
func TestMillionthsRoundsAsPrintfDoes(t *testing.T) {
	for _, total := range []int32{7, 128, 640, 3200, 2_000_000} {
		for part := range min(total, 5000) {
			x := Ratio(part, total)
			want, _ := strconv.ParseFloat(strings.Replace(fmt.Sprintf("%f", x), ".", "", 1), 64)
			if got := Millionths(x); got != want {
				t.Fatalf("%d/%d: got %v, want %v", part, total, got, want)
			}
		}
	}
}

func TestMetricsPrintAsPandasPrintsThem(t *testing.T) {
	for x, want := range map[float64]string{0: "0.0", 1: "1.0", 12.0 / 23: "0.5217390000000001", 0.25: "0.25", 0.00005: "5e-05"} {
		if got := string(AppendFloat(nil, AsPrinted(x))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
