package taxon

import "math"

// Metrics are one annotator's scores by SamovaR's method. All but the purities use collapsed calls,
// where a call that is neither Unclassified nor a true taxon is Other.
type Metrics struct {
	// Accuracy is also the micro-averaged F1 and SamovaR's "F1 (current)", since
	// each read has one label.
	Accuracy float64
	// The macro averages are scikit-learn's: Unclassified and Other, where they
	// are called, each add a class that scores 0.
	PrecisionMacro, RecallMacro, F1Macro float64
	F1Weighted                           float64
	// R2 compares called with true abundances, over the true taxa alone.
	R2                       float64
	AccuracyPurity, F1Purity float64
	// The rates are means over the true taxa, each against all the rest.
	TPR, TNR, FPR, FNR float64
	// TaxaFound were called at least once, TaxaMissed never. No false taxon
	// survives the collapse.
	TaxaFound, TaxaMissed int
	// These are OPAL's measures of the profile.
	Completeness, ProfilePurity, ProfileF1, Jaccard float64
	L1Norm, BrayCurtis                              float64
}

// margins are what the metrics need of a collapsed confusion matrix. The slices
// run over the true taxa.
type margins struct {
	truth, called, hits       []uint64
	total                     uint64
	anyUnclassified, anyOther bool
}

// ratio divides counts, and gives 0 where there is nothing to divide by.
func ratio[N int | uint64](a, b N) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

func precisionRecallF1[N int | uint64](hits, called, truth N) (precision, recall, f1 float64) {
	return ratio(hits, called), ratio(hits, truth), ratio(2*hits, called+truth)
}

// product is a times b, rounded. The conversion keeps the compiler from fusing
// it with a following sum, which would change the last bit on some processors.
func product(a, b float64) float64 { return float64(a * b) }

func (m margins) metrics(purity []Purity) *Metrics {
	var s Metrics
	var hits, majorityReads, calledTrue uint64
	for t, n := range m.truth {
		precision, recall, f1 := precisionRecallF1(m.hits[t], m.called[t], n)
		s.PrecisionMacro += precision
		s.TPR += recall
		s.F1Macro += f1
		s.F1Weighted += product(f1, float64(n))
		s.F1Purity += product(purity[t].F1, float64(n))

		negatives, falseCalls := m.total-n, m.called[t]-m.hits[t]
		s.TNR += ratio(negatives-falseCalls, negatives)
		s.FPR += ratio(falseCalls, negatives)
		s.FNR += ratio(n-m.hits[t], n)

		hits += m.hits[t]
		majorityReads += purity[t].MajorityReads
		calledTrue += m.called[t]
		if m.called[t] > 0 {
			s.TaxaFound++
		}
	}

	taxa, classes, total := float64(len(m.truth)), float64(m.classes()), float64(m.total)
	s.Accuracy, s.AccuracyPurity = ratio(hits, m.total), ratio(majorityReads, m.total)
	s.PrecisionMacro, s.RecallMacro, s.F1Macro = s.PrecisionMacro/classes, s.TPR/classes, s.F1Macro/classes
	s.F1Weighted, s.F1Purity = s.F1Weighted/total, s.F1Purity/total
	s.TPR, s.TNR, s.FPR, s.FNR = s.TPR/taxa, s.TNR/taxa, s.FPR/taxa, s.FNR/taxa
	s.R2 = m.r2()

	s.TaxaMissed = len(m.truth) - s.TaxaFound
	s.ProfilePurity, s.Completeness, s.ProfileF1 = precisionRecallF1(s.TaxaFound, s.TaxaFound, len(m.truth))
	s.Jaccard = s.Completeness
	s.L1Norm, s.BrayCurtis = m.distances(calledTrue)
	return &s
}

func (m margins) classes() int {
	classes := len(m.truth)
	if m.anyUnclassified {
		classes++
	}
	if m.anyOther {
		classes++
	}
	return classes
}

// r2 is 0 where all abundances are equal, as in SamovaR: the formula has no
// value there.
func (m margins) r2() float64 {
	mean := float64(m.total) / float64(len(m.truth))
	var residual, spread float64
	for t, n := range m.truth {
		miss, deviation := float64(m.called[t])-float64(n), float64(n)-mean
		residual += product(miss, miss)
		spread += product(deviation, deviation)
	}
	if spread == 0 {
		return 0
	}
	return 1 - residual/spread
}

// distances compares the true profile with that of the calls of true taxa.
func (m margins) distances(calledTrue uint64) (l1, brayCurtis float64) {
	if calledTrue == 0 {
		return 1, 1
	}
	for t, n := range m.truth {
		l1 += math.Abs(ratio(n, m.total) - ratio(m.called[t], calledTrue))
	}
	return l1, l1 / 2 // each profile sums to 1
}
