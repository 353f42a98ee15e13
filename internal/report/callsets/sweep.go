package callsets

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/truthscore/truthscore/internal/report/prose"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// maxCutoffRows is about how many cut-offs a table shows.
const maxCutoffRows = 12

// Curve is a score against the cut-offs of a sweep. The zero value is no sweep.
type Curve struct {
	Name, Field string
	points      []point
	// best is the threshold with the highest score, or nil.
	best *float64
	// uncut is the score with no cut-off, or NaN.
	uncut float64
}

// point is one cut-off. Its score is NaN if it has none.
type point struct {
	threshold, score float64
	// cutoff is nil in the mean over several rounds.
	cutoff *pb.Cutoff
}

// Curve returns the callset's sweep.
func (c Callset) Curve() Curve {
	sweep := c.Result.GetSweep()
	if sweep == nil {
		return Curve{}
	}
	curve := Curve{Name: c.Query, Field: sweep.GetField(), best: sweep.BestThreshold, uncut: math.NaN()}
	if c.Scored() {
		curve.uncut = c.Result.GetScore()
	}
	for _, cutoff := range sweep.GetCutoffs() {
		p := point{cutoff.GetThreshold(), math.NaN(), cutoff}
		if cutoff.GetNoScore() == nil {
			p.score = cutoff.GetScore()
		}
		curve.points = append(curve.points, p)
	}
	return curve
}

func meanCurve(s *pb.Standing) Curve {
	sweep := s.GetSweep()
	if sweep == nil {
		return Curve{}
	}
	curve := Curve{Name: s.GetConfig(), Field: sweep.GetField(), best: sweep.BestThreshold, uncut: s.GetMean()}
	for _, cutoff := range sweep.GetCutoffs() {
		p := point{threshold: cutoff.GetThreshold(), score: math.NaN()}
		if cutoff.Mean != nil {
			p.score = cutoff.GetMean()
		}
		curve.points = append(curve.points, p)
	}
	return curve
}

// peak returns the index of the best cut-off, or -1.
func (c Curve) peak() int {
	return slices.IndexFunc(c.points, func(p point) bool { return c.best != nil && p.threshold == *c.best })
}

// BestThreshold returns the best cut-off, or "-".
func (c Curve) BestThreshold() string {
	if c.peak() < 0 {
		return "-"
	}
	return thresholdText(*c.best)
}

// BestScore returns the score at the best cut-off, or "-".
func (c Curve) BestScore() string {
	if c.peak() < 0 {
		return "-"
	}
	return scoreText(c.points[c.peak()].score)
}

// thresholdText has every digit, so that a filter which is given it keeps the same calls.
func thresholdText(threshold float64) string { return strconv.FormatFloat(threshold, 'f', -1, 64) }

func scoreText(score float64) string {
	if math.IsNaN(score) {
		return "-"
	}
	return strconv.FormatFloat(score, 'f', 4, 64)
}

// Summary tells the best cut-off, and what it gains.
func (c Curve) Summary() string {
	if c.peak() < 0 {
		return fmt.Sprintf("No cut-off of %s has a score.", c.Field)
	}
	best := fmt.Sprintf("%s >= %s, scores %s", c.Field, c.BestThreshold(), c.BestScore())
	switch gain := c.points[c.peak()].score - c.uncut; {
	case math.IsNaN(gain):
		return fmt.Sprintf("The best of %s, %s.", c.counted(), best)
	case gain < negligible:
		return fmt.Sprintf("Keep every call: the best of %s, %s, which is no gain.", c.counted(), best)
	default:
		return fmt.Sprintf("The best of %s, %s: %.4f more than keeping every call.", c.counted(), best, gain)
	}
}

func (c Curve) counted() string { return prose.Counted(len(c.points), "cut-off", "cut-offs") }

// Table lays out one callset's best cut-off, its neighbours, and others at even steps.
func (c Curve) Table() []string {
	if len(c.points) == 0 {
		return nil
	}
	rows := [][]string{{c.Field + " >=", "calls", "FN", "FP", "score", ""}}
	peak, step := c.peak(), (len(c.points)+maxCutoffRows-1)/maxCutoffRows
	for i, p := range c.points {
		remark := p.cutoff.GetNoScore().GetReason()
		if i == peak {
			remark = "best"
		} else if i%step != 0 && i != peak-1 && i != peak+1 {
			continue
		}
		totals := sumOf(p.cutoff.GetClasses())
		rows = append(rows, []string{
			thresholdText(p.threshold), fmt.Sprint(p.cutoff.GetCalls()), fmt.Sprint(totals.GetFn()), fmt.Sprint(totals.GetFp()), scoreText(p.score), remark,
		})
	}
	return aligned(rows)
}
