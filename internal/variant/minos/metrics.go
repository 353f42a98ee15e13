package minos

import (
	"math"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Metrics are the validators' metrics. Validators upload every key, so none may be
// added or renamed. A missing one reads as 0.
type Metrics map[string]float64

// NewMetrics builds the metrics in the validators' steps, each of which overwrites
// the keys that it sets: from the summary, from assessed records, then from targets.
func NewMetrics(summary ga4gh.Summary, t *Tally, overcallStrict bool) Metrics {
	m := Metrics{}
	for kind, name := range map[ga4gh.Type]string{ga4gh.SNP: "_snp", ga4gh.Indel: "_indel"} {
		set := func(key string, value float64) {
			if m[key+name] = value; math.IsNaN(value) {
				m[key+name] = 0
			}
		}
		setFromSummary(set, summary, kind)
		setFromAssessed(set, *t.Truth.of(kind), *t.Query.of(kind), kind)
		if t.TargetTotals != nil {
			setFromTargets(set, *t.AtTargets.of(kind))
			set("target_total", float64(*t.TargetTotals.of(kind)))
			set("region_fp", float64(*t.FalseCalls.of(kind)))
		}
	}
	if totals := t.TargetTotals; totals != nil {
		m["region_fp_total"] = float64(t.FalseCalls.SNP + t.FalseCalls.Indel)
		m["fp_per_target"] = m["region_fp_total"] / float64(max(1, totals.SNP+totals.Indel))
		m["snp_fp_per_target"] = m["region_fp_snp"] / float64(max(1, totals.SNP))
		m["overcall_penalty"] = overcallPenalty(m, overcallStrict)
	}
	m["weighted_f1"] = times(0.7, m["f1_snp"]) + times(0.3, m["f1_indel"])
	return m
}

// setter sets a metric of one variant type. NaN becomes 0.
type setter func(key string, value float64)

func setFromSummary(set setter, summary ga4gh.Summary, kind ga4gh.Type) {
	set("precision", 0)
	set("recall", 0)
	set("f1", 0)
	for _, row := range summary {
		if row.Type != kind || !row.Pass {
			continue
		}
		for key, value := range map[string]float64{
			"precision": row.Precision, "recall": row.Recall, "f1": row.F1, "frac_na": row.FracNA,
			"truth_total": row.TruthTotal, "tp": row.TruthTP, "fn": row.TruthFN,
			"query_total": row.QueryTotal, "fp": row.QueryFP, "query_unk": row.QueryUnk,
			"hethom_truth": row.TruthHetHom, "hethom_query": row.QueryHetHom,
		} {
			set(key, value)
		}
		if kind == ga4gh.SNP {
			set("titv_truth", row.TruthTiTv)
			set("titv_query", row.QueryTiTv)
		}
	}
}

func setFromAssessed(set setter, truth, query Assessed, kind ga4gh.Type) {
	set("query_total", float64(query.Total))
	set("frac_na", 0)
	for side, a := range map[string]Assessed{"truth": truth, "query": query} {
		if a.Tv > 0 && kind == ga4gh.SNP {
			set("titv_"+side, fraction(a.Ti, a.Tv))
		}
		if a.HomAlt > 0 {
			set("hethom_"+side, fraction(a.Het, a.HomAlt))
		}
	}
}

func setFromTargets(set setter, c Counts) {
	set("tp", float64(c.TP))
	set("fn", float64(c.FN))
	set("fp", float64(c.FP))
	set("truth_total", float64(c.TP+c.FN))
	set("query_total", float64(c.TP+c.FP))
	set("precision", c.precision())
	set("recall", c.recall())
	set("f1", c.F1())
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

// overcallPenalty divides by the assessed targets, unlike the metrics that have
// its rates' names. Strict mode drops the condition on SNPs.
func overcallPenalty(m Metrics, strict bool) float64 {
	const allowed, allowedSNPs, slope, most = 10, 6, 4, 45
	rate := m["region_fp_total"] / max(1, m["truth_total_snp"]+m["truth_total_indel"])
	snpRate := m["region_fp_snp"] / max(1, m["truth_total_snp"])
	if rate > allowed && (strict || snpRate > allowedSNPs) {
		return min(most, (rate-allowed)*slope)
	}
	return 0
}
