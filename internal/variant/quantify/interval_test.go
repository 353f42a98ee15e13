package quantify

import (
	"math"
	"testing"
)

// The bounds inside (0, 1) are SciPy's beta.ppf and beta.isf, or follow from (alpha/2)^(1/n).
func TestJeffreysIntervals(t *testing.T) {
	for _, c := range []struct {
		x, n int32
		want Interval
	}{
		{0, 0, Interval{0, 1}},
		{0, 1, Interval{0, 0.975}},
		{2, 2, Interval{math.Sqrt(0.025), 1}},
		{1, 2, Interval{0, 1}},
		{12, 40, Interval{0.17561980574181776, 0.4521583079892405}},
		{49950, 50000, Interval{0.9986932100981314, 0.9992490754750754}},
		{2000000, 4000000, Interval{0.4995100091510757, 0.5004899908489243}},
		{3996000, 4000000, Interval{0.9989686634434799, 0.9990306144359641}},
	} {
		if got := Jeffreys(c.x, c.n, 0.05); math.Abs(got.Lower-c.want.Lower)+math.Abs(got.Upper-c.want.Upper) > 1e-12 {
			t.Errorf("%d of %d: got %v, want %v", c.x, c.n, got, c.want)
		}
	}
}
