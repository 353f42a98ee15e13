package server

import (
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/variant/ranking"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// entry is what one callset brings to a ranking.
type entry struct {
	round, query int
	result       *pb.Result
	// score is nil if it has none.
	score *ranking.Score
}

func (e entry) scored() bool { return e.score != nil }

// rank takes each config's entries, of which it has at least one.
func rank(entries [][]entry, rounds int) *pb.Ranking {
	configs, underOtherRules := make([]ranking.Config, len(entries)), make([]ranking.Config, len(entries))
	for i, own := range entries {
		configs[i], underOtherRules[i] = make(ranking.Config, rounds), make(ranking.Config, rounds)
		for _, e := range own {
			configs[i][e.round] = e.score
			if e.result.ScoreUnderOtherRules != nil {
				underOtherRules[i][e.round] = &ranking.Score{Value: e.result.GetScoreUnderOtherRules()}
			}
		}
	}
	ranked, order := &pb.Ranking{}, []int{}
	for _, s := range ranking.Rank(configs) {
		ranked.Standings, order = append(ranked.Standings, encodeStanding(s, entries[s.Config])), append(order, s.Config)
	}
	if other := ranking.Order(underOtherRules); !slices.Equal(order, other) {
		for _, config := range other {
			ranked.OrderUnderOtherRules = append(ranked.OrderUnderOtherRules, entries[config][0].result.GetLabel())
		}
	}
	return ranked
}

func encodeStanding(s ranking.Standing, entries []entry) *pb.Standing {
	standing := &pb.Standing{Config: entries[0].result.GetLabel(), Mean: unlessNaN(s.Mean), Sd: unlessNaN(s.SD), Wins: uint32(s.Wins)}
	for _, e := range entries {
		score := &pb.RoundScore{RoundIndex: uint32(e.round), QueryIndex: uint32(e.query), NoScoreReason: e.result.GetNoScore().GetReason()}
		if e.scored() {
			score.Score = new(e.result.GetScore())
		}
		standing.Scores = append(standing.Scores, score)
	}
	if gap := s.Gap; gap != nil {
		standing.Gap = &pb.Gap{Points: gap.Points, Low: gap.Low, High: gap.High, Rounds: uint32(gap.Rounds), WithinNoise: gap.WithinNoise()}
	}
	return standing
}

func unlessNaN(value float64) *float64 {
	if math.IsNaN(value) {
		return nil
	}
	return &value
}

func addMeanSweeps(ranked *pb.Ranking, entries [][]entry, configs map[string]int) {
	for _, standing := range ranked.GetStandings() {
		// A cut-off may rescue a callset that has no score as it is.
		scored := slices.DeleteFunc(slices.Clone(entries[configs[standing.GetConfig()]]), func(e entry) bool {
			return e.result.GetSweep() == nil || e.result.GetSweep().BestThreshold == nil
		})
		if len(scored) > 0 {
			standing.Sweep = meanSweep(scored)
		}
	}
}

// meanSweep averages one config's sweeps, which have the same thresholds.
func meanSweep(scored []entry) *pb.MeanSweep {
	first := scored[0].result.GetSweep()
	sweep, means := &pb.MeanSweep{Field: first.GetField()}, make([]float64, len(first.GetCutoffs()))
	for i, cutoff := range first.GetCutoffs() {
		for _, e := range scored {
			means[i] += scoreAt(e.result.GetSweep().GetCutoffs()[i])
		}
		means[i] /= float64(len(scored))
		sweep.Cutoffs = append(sweep.Cutoffs, &pb.MeanCutoff{Threshold: cutoff.GetThreshold(), Mean: unlessNaN(means[i])})
	}
	if best := ranking.Best(means); best >= 0 {
		sweep.BestThreshold = new(first.GetCutoffs()[best].GetThreshold())
	}
	return sweep
}

// scoreAt returns a cut-off's score, or NaN.
func scoreAt(cutoff *pb.Cutoff) float64 {
	if cutoff.GetNoScore() != nil {
		return math.NaN()
	}
	return cutoff.GetScore()
}
