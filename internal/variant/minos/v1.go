package minos

import "math"

// v1's weights.
const (
	v1CoreWeight         = 0.60
	v1CompletenessWeight = 0.15
	v1FPWeight           = 0.15
	v1QualityWeight      = 0.10
)

// V1Score is v1 with its parts, which run from 0 to 1.
type V1Score struct {
	Score                           float64
	Core, Completeness, FP, Quality float64
	// OvercallPenalty is in points.
	OvercallPenalty float64
}

// ScoreV1 computes v1. With no truth to find, it and all its parts are 0.
func ScoreV1(m *Metrics) V1Score {
	snp, indel := &m.SNP, &m.Indel
	truth, calls := snp.TruthTotal+indel.TruthTotal, snp.QueryTotal+indel.QueryTotal
	if truth <= 0 {
		return V1Score{}
	}
	f1 := (times(snp.F1, snp.TruthTotal) + times(indel.F1, indel.TruthTotal)) / truth
	uncovered := shortfall(1 - max(snp.FracNA, indel.FracNA))
	fpRate, allowedRate := (snp.FP+indel.FP)/max(calls, 1), max(0.002, 1/truth)
	s := V1Score{
		Core:            1 - math.Sqrt(shortfall(f1)),
		Completeness:    mean(1-cube(shortfall(mean(snp.Recall, indel.Recall))), 1-times(uncovered, uncovered)),
		FP:              mean(decay(max(0, fpRate-allowedRate)/allowedRate), decay(math.Abs(calls/truth-1)/0.10)),
		Quality:         mean(agreement(0.1, snp.TiTv), agreement(0.15, snp.HetHom, indel.HetHom)),
		OvercallPenalty: m.OvercallPenalty,
	}
	s.Score = max(0, s.beforePenalty()-s.OvercallPenalty)
	return s
}

func (s V1Score) beforePenalty() float64 {
	return times(100, times(v1CoreWeight, s.Core)+times(v1CompletenessWeight, s.Completeness)+
		times(v1FPWeight, s.FP)+times(v1QualityWeight, s.Quality))
}

// shortfall returns how far x is below 1, but never quite 0.
func shortfall(x float64) float64 { return 1 - max(0, min(x, 0.999999)) }

// agreement rates how near the query's ratios are to the truth's. A ratio that
// either side lacks is left out.
func agreement(tolerance float64, ratios ...Ratios) float64 {
	var terms []float64
	for _, r := range ratios {
		if r.Truth > 0 && r.Query > 0 {
			terms = append(terms, decay(math.Abs(r.Query-r.Truth)/tolerance))
		}
	}
	if len(terms) == 0 {
		return 1
	}
	return mean(terms...)
}

func mean(values ...float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}
