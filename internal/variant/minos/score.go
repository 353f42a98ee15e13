package minos

import (
	"fmt"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Comparison is all that scoring needs to know of a compared callset.
type Comparison struct {
	Summary ga4gh.Summary
	Tally   Tally
	Targets TargetCount
	// HappyWouldDiffer names the departures on which real hap.py would have failed
	// or misread the callset. It is empty if real hap.py made the comparison.
	HappyWouldDiffer []string
}

// Scores is everything computed for one callset.
type Scores struct {
	Settings Settings
	Metrics  Metrics
	// Classes are under the settings' zygosity.
	Classes Classes
	// V1 is nil for metrics alone, without the targets' places, and if the score is withheld.
	V1 *V1Score
	// V2 has a score for each FPZygosity. It is nil unless the version is v2, and with NoScore.
	V2 map[FPZygosity]V2Score
	// NoScore is the fault that keeps the callset from having a score.
	NoScore error
}

// Score scores a comparison. v1 is computed under either version, and v2 only under v2.
func Score(c *Comparison, settings Settings) Scores {
	s := Scores{Settings: settings, Metrics: NewMetrics(c, settings.OvercallStrict), Classes: c.Tally.Classes(settings.Zygosity())}
	s.NoScore = c.misleads(settings.Rules)
	if s.NoScore != nil || settings.Version == "" {
		return s
	}
	if !c.Targets.onlyCounted() {
		s.V1 = new(ScoreV1(&s.Metrics))
	}
	switch {
	case settings.Version == V2:
		s.V2, s.NoScore = scoreV2ByZygosity(&s.Metrics, &c.Tally)
	case s.V1 == nil:
		s.NoScore = fault.New(fault.NoTargets, "v1 needs the targets' places: give the mutations VCF, or score under v2")
	}
	if discarded := s.discarded(); discarded != nil {
		s.V1, s.V2, s.NoScore = nil, nil, discarded
	}
	return s
}

func scoreV2ByZygosity(m *Metrics, t *Tally) (scores map[FPZygosity]V2Score, err error) {
	scores = map[FPZygosity]V2Score{}
	for _, zygosity := range []FPZygosity{ByCall, AlwaysHet} {
		if scores[zygosity], err = ScoreV2(m, t.Classes(zygosity)); err != nil {
			return nil, err
		}
	}
	return scores, nil
}

// Value returns the score under the settings' version, if there is one.
func (s *Scores) Value() (score float64, ok bool) {
	switch {
	case s.NoScore != nil || s.Settings.Version == "":
		return 0, false
	case s.Settings.Version == V2:
		return s.V2[s.Settings.Zygosity()].Score, true
	default:
		return s.V1.Score, true
	}
}

// Errors counts the misses and false calls that the core of the score is made from.
func (s *Scores) Errors() (count int) {
	if s.Settings.Version != V2 {
		m := &s.Metrics
		return int(m.SNP.FN + m.SNP.FP + m.Indel.FN + m.Indel.FP)
	}
	for _, class := range s.Classes {
		count += class.FN + class.FP
	}
	return count
}

// LogLine returns the line that validators log for a score.
func (s *Scores) LogLine(miner string) string {
	score, _ := s.Value()
	if s.Settings.Version == V2 && s.V1 != nil {
		return fmt.Sprintf("score v2=%.4f (v1=%.4f delta=%+.4f) miner=%.16s", score, s.V1.Score, score-s.V1.Score, miner)
	}
	return fmt.Sprintf("score %s=%.4f miner=%.16s", s.Settings.Version, score, miner)
}
