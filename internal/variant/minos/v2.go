package minos

import (
	"fmt"
	"math"

	"github.com/truthscore/truthscore/internal/fault"
)

// v2's constants.
const (
	v2CoreWeight     = 0.70
	v2GermlineWeight = 0.30
	// germlineScale is the false calls per target that cut germline to 1/e.
	germlineScale = 8
)

// V2Score is v2 with its parts, which run from 0 to 1.
type V2Score struct {
	Score          float64
	Core, Germline float64
	// GateFailure tells why the score is 0 whatever the parts; "" if the gate passed.
	GateFailure string
}

// ScoreV2 computes v2. The error is a fault that tells why there is no score; v1
// must never stand in for it, since the scales differ by several points.
func ScoreV2(m *Metrics, counts Classes) (V2Score, error) {
	weight := counts.weight()
	if weight == 0 {
		return V2Score{}, fault.New(fault.NothingToCount, "v2 has no score: no record was assessed")
	}
	if !m.targets.Known() {
		return V2Score{}, fault.New(fault.NoTargets, "v2 needs the planted targets: give the mutations VCF, or their number")
	}
	s := V2Score{Germline: decay(m.FPPerTarget / germlineScale), GateFailure: gateFailure(m)}
	for class, c := range counts {
		s.Core += times(classes[class].weight, c.F1())
	}
	s.Core /= weight
	if s.GateFailure == "" {
		s.Score = s.beforeGate()
	}
	return s, nil
}

func (s V2Score) beforeGate() float64 {
	return times(100, times(v2CoreWeight, s.Core)+times(v2GermlineWeight, s.Germline))
}

// weight sums the weights of the classes that have anything in them.
func (c Classes) weight() (sum float64) {
	for class, counts := range c {
		if counts != (Counts{}) {
			sum += classes[class].weight
		}
	}
	return sum
}

// gateFailure checks that the SNP calls look like a genome.
func gateFailure(m *Metrics) string {
	measurable := func(ratio float64) bool { return ratio > 0 && !math.IsInf(ratio, 0) }
	for _, check := range []struct {
		Ratios
		name  string
		limit float64
	}{{m.SNP.TiTv, "ti/tv", 0.6}, {m.SNP.HetHom, "het/hom", 1.5}} {
		switch truth, query := check.Truth, check.Query; {
		case !measurable(truth):
		case !measurable(query):
			return fmt.Sprintf("the query's SNP %s ratio cannot be measured", check.name)
		case math.Abs(query-truth) > check.limit:
			return fmt.Sprintf("SNP %s is %.2f against the truth's %.2f, more than %g apart", check.name, query, truth, check.limit)
		}
	}
	return ""
}
