package taxon

import "slices"

// matrix is one annotator's confusion matrix on one group of reads at one rank.
type matrix struct {
	*sortedLabels
	cells []cell
	// rows hold the cells of each true taxon. Reads with no truth are in none.
	rows [][]cell
	// sums go by label.
	sums        []labelSums
	reads, kept uint64
}

// labelSums are a matrix's margins at one label.
type labelSums struct {
	// truth and called count the kept reads that are from the label and called as it.
	truth, called uint64
	// counted is called, less the reads whose truth is high. Of those, mainReads have
	// the commonest truth, mainTruth.
	counted, mainReads uint64
	mainTruth          Code
}

// newMatrix takes sorted cells, and sums that are all zero. Labels can far outnumber a
// group's cells, so one slice of sums serves each group in turn.
func newMatrix(labels *sortedLabels, cells []cell, sums []labelSums) *matrix {
	m := &matrix{sortedLabels: labels, cells: cells, sums: sums}
	start := 0
	for i, c := range cells {
		m.reads += c.reads
		isKept := m.kinds[c.truth].taxon
		if isKept {
			m.kept += c.reads
			sums[c.truth].truth += c.reads
			sums[c.call].called += c.reads
		}
		if i+1 == len(cells) || cells[i+1].truth != c.truth {
			if isKept {
				m.rows = append(m.rows, cells[start:i+1])
			}
			start = i + 1
		}
	}
	return m
}

func (m *matrix) clearSums() {
	for _, c := range m.cells {
		m.sums[c.truth], m.sums[c.call] = labelSums{}, labelSums{}
	}
}

// describe fills in what a section says of its truths.
func (m *matrix) describe(s *Section) {
	s.Reads, s.Kept, s.EqualAbundances = m.reads, m.kept, m.kept > 0
	var text uint64
	for _, row := range m.rows {
		truth := row[0].truth
		reads := m.sums[truth].truth
		s.Taxa = append(s.Taxa, m.text[truth])
		s.EqualAbundances = s.EqualAbundances && reads == m.sums[m.rows[0][0].truth].truth
		if m.kinds[truth].high {
			s.HighTruths += reads
		}
		if !m.kinds[truth].taxid {
			text += reads
		}
	}
	s.TextTruth = 2*text > m.kept
}

func (m *matrix) score(name string, detailed bool) Scores {
	if m.kept == 0 {
		return Scores{Name: name, Reads: m.reads, Taxa: m.taxaCalled()}
	}
	s := Scores{Name: name, Reads: m.kept, Taxa: len(m.rows), Purity: m.purity()}
	s.Metrics = m.margins().metrics(s.Purity)
	var falseTaxa []Code
	s.Classification, falseTaxa = m.classification()
	for _, row := range m.rows {
		for _, c := range row {
			if kind := m.kinds[c.call]; kind.taxon && kind.taxid {
				s.TaxidCalls += c.reads
			} else if kind.taxon {
				s.TextCalls += c.reads
			}
			if detailed {
				s.Confusion = append(s.Confusion, Cell{Truth: m.text[c.truth], Call: m.text[c.call], Reads: c.reads})
			}
		}
	}
	if detailed {
		s.FalseTaxa = m.listFalseTaxa(falseTaxa)
	}
	return s
}

// taxaCalled counts the distinct taxa called on any read.
func (m *matrix) taxaCalled() int {
	var called []Code
	for _, c := range m.cells {
		if m.kinds[c.call].taxon {
			called = append(called, c.call)
		}
	}
	slices.Sort(called)
	return len(slices.Compact(called))
}

func (m *matrix) purity() []Purity {
	purity := make([]Purity, len(m.rows))
	for i, row := range m.rows {
		p := Purity{Truth: m.text[row[0].truth], Majority: Unclassified, Reads: m.sums[row[0].truth].truth}
		for _, c := range row {
			if m.kinds[c.call].taxon && c.reads > p.MajorityReads {
				p.Majority, p.MajorityReads, p.CalledMajority = m.text[c.call], c.reads, m.sums[c.call].called
			}
		}
		p.Precision, p.Recall, p.F1 = precisionRecallF1(p.MajorityReads, p.CalledMajority, p.Reads)
		purity[i] = p
	}
	return purity
}

func (m *matrix) margins() margins {
	size := len(m.rows)
	collapsed := margins{truth: make([]uint64, size), called: make([]uint64, size), hits: make([]uint64, size), total: m.kept}
	for i, row := range m.rows {
		own := m.sums[row[0].truth]
		collapsed.truth[i], collapsed.called[i] = own.truth, own.called
		for _, c := range row {
			switch {
			case c.call == c.truth:
				collapsed.hits[i] = c.reads
			case m.sums[c.call].truth > 0:
			case m.text[c.call] == Unclassified:
				collapsed.anyUnclassified = true
			default:
				collapsed.anyOther = true
			}
		}
	}
	return collapsed
}
