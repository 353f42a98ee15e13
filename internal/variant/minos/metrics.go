package minos

import (
	"math"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Metrics are the validators' metrics, from which both scores are computed.
type Metrics struct {
	ByType[TypeMetrics]
	// FalseCalls counts those of both types, at targets or not.
	FalseCalls                  float64
	FPPerTarget, SNPFPPerTarget float64
	OvercallPenalty, WeightedF1 float64

	targets TargetCount
}

// TypeMetrics are the metrics of SNPs or of indels. Where the targets' places are
// known, precision, recall, F1, the totals, TP, FN and FP are of the targets alone.
type TypeMetrics struct {
	Precision, Recall, F1, FracNA float64
	TruthTotal, QueryTotal        float64
	TP, FN, FP, QueryUnk          float64
	TiTv, HetHom                  Ratios
	// Targets counts the planted ALT alleles, and FalseCalls every false call.
	Targets, FalseCalls float64

	inSummary bool
}

// Ratios is one ratio on both sides. It is 0 where it cannot be measured.
type Ratios struct{ Truth, Query float64 }

// NewMetrics builds the metrics in the validators' steps, each of which overwrites
// what it sets: from the summary, from assessed records, then from targets.
func NewMetrics(c *Comparison, overcallStrict bool) Metrics {
	m, t := Metrics{targets: c.Targets}, &c.Tally
	for _, kind := range [...]ga4gh.Type{ga4gh.SNP, ga4gh.Indel} {
		own := m.of(kind)
		own.setFromSummary(c.Summary, kind)
		own.setFromAssessed(t.Truth.of(kind), t.Query.of(kind))
		if c.Targets.Placed {
			own.setFromTargets(*t.AtTargets.of(kind))
		}
		own.Targets, own.FalseCalls = float64(*c.Targets.of(kind)), float64(*t.FalseCalls.of(kind))
	}
	m.FalseCalls = m.SNP.FalseCalls + m.Indel.FalseCalls
	m.FPPerTarget = m.FalseCalls / float64(max(1, c.Targets.Total))
	m.SNPFPPerTarget = m.SNP.FalseCalls / max(1, m.SNP.Targets)
	if c.Targets.Placed {
		m.OvercallPenalty = m.overcallPenalty(overcallStrict)
	}
	m.WeightedF1 = times(0.7, m.SNP.F1) + times(0.3, m.Indel.F1)
	return m
}

// setFromSummary reads the PASS row, in which an empty cell is 0.
func (m *TypeMetrics) setFromSummary(summary ga4gh.Summary, kind ga4gh.Type) {
	cell := func(value float64) float64 {
		if math.IsNaN(value) {
			return 0
		}
		return value
	}
	for _, row := range summary {
		if row.Type == kind && row.Pass {
			*m = TypeMetrics{
				Precision: cell(row.Precision), Recall: cell(row.Recall), F1: cell(row.F1),
				TruthTotal: cell(row.TruthTotal), TP: cell(row.TruthTP), FN: cell(row.TruthFN),
				FP: cell(row.QueryFP), QueryUnk: cell(row.QueryUnk),
				TiTv:      Ratios{cell(row.TruthTiTv), cell(row.QueryTiTv)},
				HetHom:    Ratios{cell(row.TruthHetHom), cell(row.QueryHetHom)},
				inSummary: true,
			}
		}
	}
}

func (m *TypeMetrics) setFromAssessed(truth, query *Assessed) {
	m.QueryTotal, m.FracNA = float64(query.Total), 0
	setIfMeasurable := func(ratio *float64, a, b int) {
		if b > 0 {
			*ratio = fraction(a, b)
		}
	}
	setIfMeasurable(&m.TiTv.Truth, truth.Ti, truth.Tv)
	setIfMeasurable(&m.TiTv.Query, query.Ti, query.Tv)
	setIfMeasurable(&m.HetHom.Truth, truth.Het, truth.HomAlt)
	setIfMeasurable(&m.HetHom.Query, query.Het, query.HomAlt)
}

func (m *TypeMetrics) setFromTargets(c Counts) {
	m.TP, m.FN, m.FP = float64(c.TP), float64(c.FN), float64(c.FP)
	m.TruthTotal, m.QueryTotal = float64(c.TP+c.FN), float64(c.TP+c.FP)
	m.Precision, m.Recall, m.F1 = c.precision(), c.recall(), c.F1()
}

// overcallPenalty divides by the assessed targets, unlike the metrics that have
// its rates' names. Strict mode drops the condition on SNPs.
func (m *Metrics) overcallPenalty(strict bool) float64 {
	const allowed, allowedSNPs, slope, most = 10, 6, 4, 45
	rate := m.FalseCalls / max(1, m.SNP.TruthTotal+m.Indel.TruthTotal)
	snpRate := m.SNP.FalseCalls / max(1, m.SNP.TruthTotal)
	if rate > allowed && (strict || snpRate > allowedSNPs) {
		return min(most, (rate-allowed)*slope)
	}
	return 0
}

func (c Counts) precision() float64 { return fraction(c.TP, c.TP+c.FP) }
func (c Counts) recall() float64    { return fraction(c.TP, c.TP+c.FN) }

// F1 is the harmonic mean of precision and recall, or 0 with nothing found.
func (c Counts) F1() float64 {
	if c.TP == 0 {
		return 0
	}
	return 2 * c.precision() * c.recall() / (c.precision() + c.recall())
}

func fraction(a, b int) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}
