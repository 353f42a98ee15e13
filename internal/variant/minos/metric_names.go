package minos

// namedMetric is a metric under the validators' name for it.
type namedMetric struct {
	name  string
	value *float64
	// given tells whether validators have the metric for this callset.
	given bool
}

// ByName returns the metrics as validators have them. They upload every key, so none
// may be added or renamed. With only the number of targets known, the metrics that
// would be counted at their places are left out.
func (m *Metrics) ByName() map[string]float64 {
	values := map[string]float64{}
	for _, metric := range m.named() {
		if metric.given {
			values[metric.name] = *metric.value
		}
	}
	return values
}

func (m *Metrics) named() []namedMetric {
	known, placed := m.targets.Known(), m.targets.Placed
	hasF1 := !m.targets.onlyCounted()
	list := []namedMetric{
		{"titv_truth_snp", &m.SNP.TiTv.Truth, m.SNP.inSummary || m.SNP.TiTv.Truth > 0},
		{"titv_query_snp", &m.SNP.TiTv.Query, m.SNP.inSummary || m.SNP.TiTv.Query > 0},
		{"region_fp_total", &m.FalseCalls, known},
		{"fp_per_target", &m.FPPerTarget, known},
		{"snp_fp_per_target", &m.SNPFPPerTarget, placed},
		{"overcall_penalty", &m.OvercallPenalty, placed},
		{"weighted_f1", &m.WeightedF1, hasF1},
	}
	for suffix, own := range map[string]*TypeMetrics{"_snp": &m.SNP, "_indel": &m.Indel} {
		hasCounts := placed || hasF1 && own.inSummary
		list = append(list, []namedMetric{
			{"precision" + suffix, &own.Precision, hasF1},
			{"recall" + suffix, &own.Recall, hasF1},
			{"f1" + suffix, &own.F1, hasF1},
			{"query_total" + suffix, &own.QueryTotal, hasF1},
			{"truth_total" + suffix, &own.TruthTotal, hasCounts},
			{"tp" + suffix, &own.TP, hasCounts},
			{"fn" + suffix, &own.FN, hasCounts},
			{"fp" + suffix, &own.FP, hasCounts},
			{"frac_na" + suffix, &own.FracNA, true},
			{"query_unk" + suffix, &own.QueryUnk, own.inSummary},
			{"hethom_truth" + suffix, &own.HetHom.Truth, own.inSummary || own.HetHom.Truth > 0},
			{"hethom_query" + suffix, &own.HetHom.Query, own.inSummary || own.HetHom.Query > 0},
			{"target_total" + suffix, &own.Targets, placed},
			{"region_fp" + suffix, &own.FalseCalls, known},
		}...)
	}
	return list
}
