package cli

import (
	"github.com/truthscore/truthscore/internal/report/callsets"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// rankingJSON is what `rank --json` prints. What is not known is null.
type rankingJSON struct {
	Version              string       `json:"version"`
	VersionSource        string       `json:"version_source"`
	Rounds               []string     `json:"rounds"`
	Configs              []configJSON `json:"configs"`
	OrderUnderOtherRules []string     `json:"order_under_other_rules"`
	MadeBy               *madeByJSON  `json:"made_by"`
}

type configJSON struct {
	Config string   `json:"config"`
	Mean   *float64 `json:"mean"`
	SD     *float64 `json:"sd"`
	Wins   uint32   `json:"wins"`
	// Scores and NoScoreReasons are by round.
	Scores         []*float64       `json:"scores"`
	NoScoreReasons []*string        `json:"no_score_reasons"`
	Gap            *gapJSON         `json:"gap"`
	Sweep          []meanCutoffJSON `json:"sweep,omitempty"`
	BestThreshold  *float64         `json:"best_threshold,omitempty"`
}

type gapJSON struct {
	Points      float64 `json:"points"`
	Low         float64 `json:"low"`
	High        float64 `json:"high"`
	Rounds      uint32  `json:"rounds"`
	WithinNoise bool    `json:"within_noise"`
}

type meanCutoffJSON struct {
	Threshold float64  `json:"threshold"`
	Mean      *float64 `json:"mean"`
}

func newRankingJSON(t *callsets.Tournament) rankingJSON {
	first := t.Callsets[0].Result
	ranking := rankingJSON{Rounds: t.Rounds, OrderUnderOtherRules: t.Ranking.GetOrderUnderOtherRules(), MadeBy: newMadeByJSON(first.GetProvenance())}
	ranking.Version, ranking.VersionSource = roundWords(first.GetRound())
	ranking.MadeBy.ConfidentIntervals = "" // They are each round's own.
	for _, s := range t.Ranking.GetStandings() {
		ranking.Configs = append(ranking.Configs, newConfigJSON(s, t.ByRound(s)))
	}
	return ranking
}

func newConfigJSON(s *pb.Standing, byRound []*pb.RoundScore) configJSON {
	config := configJSON{
		Config: s.GetConfig(), Mean: s.Mean, SD: s.Sd, Wins: s.GetWins(),
		Scores: make([]*float64, len(byRound)), NoScoreReasons: make([]*string, len(byRound)),
	}
	for round, score := range byRound {
		if score.GetNoScoreReason() != "" {
			config.NoScoreReasons[round] = &score.NoScoreReason
		} else if score != nil {
			config.Scores[round] = score.Score
		}
	}
	if gap := s.GetGap(); gap != nil {
		config.Gap = &gapJSON{gap.GetPoints(), gap.GetLow(), gap.GetHigh(), gap.GetRounds(), gap.GetWithinNoise()}
	}
	if sweep := s.GetSweep(); sweep != nil {
		config.BestThreshold = sweep.BestThreshold
		for _, cutoff := range sweep.GetCutoffs() {
			config.Sweep = append(config.Sweep, meanCutoffJSON{cutoff.GetThreshold(), cutoff.Mean})
		}
	}
	return config
}
