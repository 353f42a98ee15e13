package ranking

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	// tail is the share of draws beyond each end of a 95% interval, and normalTail how
	// many standard deviations out that is.
	tail, normalTail = 0.025, 1.96

	// unseenErrors widens every interval as if the configs differed in this many more
	// errors. A bootstrap draws only what was seen, so where they differ in a handful
	// of cheap SNPs it cannot know that the next difference may be an indel worth fifty
	// of them. Adding a few observations is the usual cure for small counts (Agresti
	// and Coull, 1998), and it fades as real ones outnumber them.
	unseenErrors = 3
)

// Gap is how far a config is behind another, on the rounds that they share.
type Gap struct {
	Points float64
	// Low and High are the ends of its 95% interval.
	Low, High float64
	Rounds    int
}

// WithinNoise reports whether the interval includes 0.
func (g *Gap) WithinNoise() bool { return g.Low <= TieTolerance && g.High >= -TieTolerance }

// gapBetween takes the interval from the percentiles of the lead over the draws. It
// returns nil for configs that share no round.
func gapBetween(leader, other Config) *Gap {
	points, rounds := meanLead(leader, other)
	if rounds == 0 {
		return nil
	}
	var leads []float64
	variance, errors := 0.0, 0
	for round, a := range leader {
		b := other[round]
		if a == nil || b == nil {
			continue
		}
		if leads == nil {
			leads = make([]float64, len(a.Resamples))
		}
		for draw := range min(len(leads), len(a.Resamples), len(b.Resamples)) {
			leads[draw] += (a.Resamples[draw] - b.Resamples[draw]) / float64(rounds)
		}
		variance += (a.variance() + b.variance()) / float64(rounds*rounds)
		errors += a.Errors + b.Errors
	}
	leads = slices.DeleteFunc(leads, math.IsNaN)
	if len(leads) == 0 {
		// Nothing narrows the gap down beyond the range of a score.
		return &Gap{points, -100, 100, rounds}
	}
	slices.Sort(leads)
	low, high := stat.Quantile(tail, stat.Empirical, leads, nil), stat.Quantile(1-tail, stat.Empirical, leads, nil)
	// The errors that the two do make tell how much one error moves a mean.
	unseen := normalTail * math.Sqrt(unseenErrors*variance/float64(max(1, errors)))
	return &Gap{points, points - math.Hypot(max(0, points-low), unseen), points + math.Hypot(max(0, high-points), unseen), rounds}
}

// variance is that of the score over the draws that have one. A draw that scores 0 has
// failed a gate, which says nothing of what one error costs.
func (s *Score) variance() float64 {
	scored := slices.DeleteFunc(slices.Clone(s.Resamples), func(score float64) bool { return math.IsNaN(score) || score == 0 })
	if len(scored) < 2 {
		return 0
	}
	return stat.Variance(scored, nil)
}
