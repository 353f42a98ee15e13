package minos

import (
	"fmt"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Scores is everything computed for one callset.
type Scores struct {
	Settings Settings
	Metrics  Metrics
	// Classes are under the settings' FPZygosity.
	Classes Classes
	V1      V1Score
	// V2 has a score for each FPZygosity. It is nil under v1, and with NoScore.
	V2 map[FPZygosity]V2Score
	// NoScore is the fault that keeps the settings' version from having a score.
	NoScore error
}

// Score scores a comparison. v1 is always computed, and v2 only under v2.
func Score(summary ga4gh.Summary, tally *Tally, settings Settings) Scores {
	s := Scores{Settings: settings, Metrics: NewMetrics(summary, tally, settings.OvercallStrict), Classes: tally.Classes(settings.FPZygosity)}
	s.V1 = ScoreV1(s.Metrics)
	if settings.Version != V2 {
		return s
	}
	s.V2 = map[FPZygosity]V2Score{}
	for _, rule := range []FPZygosity{ByCall, AlwaysHet} {
		if s.V2[rule], s.NoScore = ScoreV2(s.Metrics, tally.Classes(rule)); s.NoScore != nil {
			s.V2 = nil
			break
		}
	}
	return s
}

// Value returns the score under the settings' version, if there is one.
func (s Scores) Value() (score float64, ok bool) {
	if s.Settings.Version == V2 {
		return s.V2[s.Settings.FPZygosity].Score, s.NoScore == nil
	}
	return s.V1.Score, true
}

// LogLine returns the line that validators log for a score.
func (s Scores) LogLine(miner string) string {
	score, _ := s.Value()
	if s.Settings.Version == V2 {
		return fmt.Sprintf("score v2=%.4f (v1=%.4f delta=%+.4f) miner=%.16s", score, s.V1.Score, score-s.V1.Score, miner)
	}
	return fmt.Sprintf("score v1=%.4f miner=%.16s", score, miner)
}
