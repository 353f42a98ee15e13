package quantify

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Interval is a confidence interval of a fraction.
type Interval struct{ Lower, Upper float64 }

// Intervals is those of recall, precision and the fraction that is not confident.
type Intervals [3]Interval

// Jeffreys returns the modified Jeffreys interval of x successes in n trials that leaves
// out the share alpha (Brown, Cai and DasGupta 2001, as in hap.py's Tools/ci.py).
func Jeffreys(x, n int32, alpha float64) Interval {
	if n == 0 {
		return Interval{0, 1}
	}
	return Interval{lowerBound(x, n, alpha/2), 1 - lowerBound(n-x, n, alpha/2)}
}

func lowerBound(x, n int32, tail float64) float64 {
	switch {
	case x == n:
		return math.Pow(tail, 1/float64(n))
	case x <= 1:
		return 0
	default:
		return mathext.InvRegIncBeta(float64(x)+0.5, float64(n-x)+0.5, tail)
	}
}

func (t *Table) addIntervals(alpha float64) {
	_ = parallel.Each(len(t.Series), func(i int) error {
		s := &t.Series[i]
		s.Intervals = make([]Intervals, 1+len(s.Points))
		for row := range s.Intervals {
			tally := s.Tally(row)
			truthTotal, queryTotal := tally.TruthTotal(), tally.QueryTotal()
			if s.OneFilter {
				// hap.py takes the misses and sums that such a row lacks for 0.
				truthTotal, queryTotal = tally[ga4gh.TruthTP], 0
			}
			s.Intervals[row] = Intervals{
				Jeffreys(tally[ga4gh.TruthTP], truthTotal, alpha),
				Jeffreys(tally[ga4gh.QueryTP], tally[ga4gh.QueryTP]+tally.QueryFP(), alpha),
				Jeffreys(tally[ga4gh.QueryUnk], queryTotal, alpha),
			}
		}
		return nil
	})
}
