package taxon

import (
	"cmp"
	"slices"
	"strings"
)

// Classification scores reads as the Kraken 2 paper does, and taxa as OPAL does, on
// calls as they were made. A read whose truth is high has no right answer at the rank,
// and is left out. If Reads is 0, the ratios mean nothing.
type Classification struct {
	Reads uint64
	// A vague call is high, and an ancestor of the truth. It lowers the sensitivity but
	// not the precision.
	Correct, Vague, Wrong, Unclassified    uint64
	Sensitivity, Precision, F1, Classified float64
	// TrueTaxaFound and FalseTaxa split the called taxa that are not high.
	TrueTaxaFound, FalseTaxa    int
	TaxonPrecision, TaxonRecall float64
	// The distances do not rescale shares, so unclassified and high calls count as
	// missing abundance.
	L1, BrayCurtis float64
}

// classification also returns the false taxa, and completes the sums.
func (m *matrix) classification() (s Classification, falseTaxa []Code) {
	var trueTaxa []Code
	for _, row := range m.rows {
		if m.kinds[row[0].truth].high {
			continue
		}
		trueTaxa = append(trueTaxa, row[0].truth)
		for _, c := range row {
			m.judge(&s, c)
			if kind := m.kinds[c.call]; !kind.taxon || kind.high {
				continue
			}
			sums := &m.sums[c.call]
			if sums.counted == 0 && sums.truth == 0 {
				falseTaxa = append(falseTaxa, c.call)
			}
			sums.counted += c.reads
			if c.reads > sums.mainReads {
				sums.mainTruth, sums.mainReads = c.truth, c.reads
			}
		}
	}

	var distance, called uint64
	for _, taxon := range slices.Concat(trueTaxa, falseTaxa) {
		sums := m.sums[taxon]
		distance += max(sums.truth, sums.counted) - min(sums.truth, sums.counted)
		called += sums.counted
		if sums.truth > 0 && sums.counted > 0 {
			s.TrueTaxaFound++
		}
	}
	s.FalseTaxa = len(falseTaxa)
	s.Precision, s.Sensitivity, s.F1 = precisionRecallF1(s.Correct, s.Correct+s.Wrong, s.Reads)
	s.Classified = ratio(s.Reads-s.Unclassified, s.Reads)
	s.TaxonPrecision, s.TaxonRecall = ratio(s.TrueTaxaFound, s.TrueTaxaFound+s.FalseTaxa), ratio(s.TrueTaxaFound, len(trueTaxa))
	s.L1, s.BrayCurtis = ratio(distance, s.Reads), ratio(distance, s.Reads+called)
	return s, falseTaxa
}

func (m *matrix) judge(s *Classification, c cell) {
	s.Reads += c.reads
	switch kind := m.kinds[c.call]; {
	case c.call == c.truth:
		s.Correct += c.reads
	case kind.unclassified:
		s.Unclassified += c.reads
	case kind.high && m.taxonomy.covers(m.text[c.call], m.text[c.truth]):
		s.Vague += c.reads
	default:
		s.Wrong += c.reads
	}
}

func (m *matrix) listFalseTaxa(taxa []Code) (list []FalseTaxon) {
	for _, taxon := range taxa {
		sums := m.sums[taxon]
		list = append(list, FalseTaxon{Call: m.text[taxon], Reads: sums.counted, MainTruth: m.text[sums.mainTruth]})
	}
	slices.SortFunc(list, func(a, b FalseTaxon) int {
		return cmp.Or(cmp.Compare(b.Reads, a.Reads), strings.Compare(a.Call, b.Call))
	})
	return list
}
