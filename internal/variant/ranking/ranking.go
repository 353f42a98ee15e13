// Package ranking orders caller configs by their scores on several rounds, and tells
// whether a lead is more than noise.
//
// Rounds differ by more points than configs do, so two configs are only ever compared
// on the rounds in which both have a score. A missing score is never taken for 0.
package ranking

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// TieTolerance is how near two scores are when validators call them equal.
const TieTolerance = 1e-9

// Score is what a config scored on one round.
type Score struct {
	Value float64
	// Resamples are its scores on a bootstrap's draws, which are the same draws for
	// every config of the round. A draw with no score is NaN.
	Resamples []float64
	// Errors counts the misses and false calls that cost it points.
	Errors int
}

// Config holds a config's scores by round, with nil where it has none. All configs of
// a ranking have the same length.
type Config []*Score

// Standing is one config's place.
type Standing struct {
	// Config is its index in the order given.
	Config int
	// Mean is NaN with no score, and SD, the sample standard deviation, with fewer than two.
	Mean, SD float64
	// Wins counts the rounds in which no config scored higher.
	Wins int
	// Gap is nil for the leader, and for a config that shares no round with it.
	Gap *Gap
}

// Rank returns the configs' standings, best first.
func Rank(configs []Config) []Standing {
	order, best := Order(configs), bestByRound(configs)
	standings := make([]Standing, len(order))
	for place, index := range order {
		s := Standing{Config: index}
		s.Mean, s.SD = configs[index].meanAndSD()
		for round, score := range configs[index] {
			if score != nil && best[round]-score.Value <= TieTolerance {
				s.Wins++
			}
		}
		if place > 0 {
			s.Gap = gapBetween(configs[order[0]], configs[index])
		}
		standings[place] = s
	}
	return standings
}

// Order returns the configs' indexes, best first. Each place goes to a config that none of
// the rest beats on the rounds that they share. Among several such, or where they beat
// each other in a circle, it goes to the one that is ahead of most and behind fewest. With
// no score missing, that is the order of their means. Ties keep the order given, and
// configs with no score come last.
func Order(configs []Config) []int {
	margin, beatenBy, beats := make([]int, len(configs)), make([]int, len(configs)), make([][]int, len(configs))
	rest := make([]int, len(configs))
	for i, config := range configs {
		rest[i] = i
		if !slices.ContainsFunc(config, func(s *Score) bool { return s != nil }) {
			margin[i], beatenBy[i] = -len(configs), len(configs)
		}
		for k, other := range configs {
			if lead, _ := meanLead(config, other); lead > TieTolerance {
				beats[i] = append(beats[i], k)
			}
		}
	}
	for i, losers := range beats {
		margin[i] += len(losers)
		for _, k := range losers {
			margin[k]--
			beatenBy[k]++
		}
	}
	slices.SortStableFunc(rest, func(a, b int) int { return cmp.Compare(margin[b], margin[a]) })
	order := make([]int, 0, len(configs))
	for len(rest) > 0 {
		next := max(0, slices.IndexFunc(rest, func(i int) bool { return beatenBy[i] == 0 }))
		for _, k := range beats[rest[next]] {
			beatenBy[k]--
		}
		order = append(order, rest[next])
		rest = slices.Delete(rest, next, next+1)
	}
	return order
}

func (c Config) meanAndSD() (mean, sd float64) {
	var values []float64
	for _, score := range c {
		if score != nil {
			values = append(values, score.Value)
		}
	}
	switch len(values) {
	case 0:
		return math.NaN(), math.NaN()
	case 1:
		return values[0], math.NaN()
	default:
		return stat.MeanStdDev(values, nil)
	}
}

func bestByRound(configs []Config) map[int]float64 {
	best := map[int]float64{}
	for _, config := range configs {
		for round, score := range config {
			if score != nil {
				best[round] = max(best[round], score.Value)
			}
		}
	}
	return best
}

// meanLead returns how far a is ahead of b, and on how many rounds.
func meanLead(a, b Config) (lead float64, rounds int) {
	for round := range a {
		if a[round] != nil && b[round] != nil {
			lead += a[round].Value - b[round].Value
			rounds++
		}
	}
	return lead / float64(max(1, rounds)), rounds
}

// Best returns the index of the highest score and, of those that tie with it, the
// first. NaN stands for no score, and with nothing else Best returns -1.
func Best(scores []float64) int {
	highest := math.Inf(-1)
	for _, score := range scores {
		if score > highest {
			highest = score
		}
	}
	return slices.IndexFunc(scores, func(score float64) bool { return highest-score <= TieTolerance })
}
