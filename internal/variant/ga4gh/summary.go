package ga4gh

import "math"

// Counts is what the summary is computed from. Those of contigs add up.
type Counts struct {
	indel, snp typeCounts
}

type typeCounts struct{ all, passing Totals }

// Count adds lines.
func (c *Counts) Count(lines []Line) {
	for i := range lines {
		l := &lines[i]
		c.add(l.TruthEntry(), l.Filtered())
		c.add(l.QueryEntry(), l.Filtered())
	}
}

func (c *Counts) add(e Entry, filtered bool) {
	own := &c.snp
	switch e.Type {
	case NoType:
		return
	case Indel:
		own = &c.indel
	}
	own.all.Add(e, 1)
	if filtered {
		e = e.Filtered()
	}
	own.passing.Add(e, 1)
}

// Add adds other's counts weight times. A weight of -1 takes them out again.
func (c *Counts) Add(other *Counts, weight int) {
	c.indel.all.addTotals(&other.indel.all, int32(weight))
	c.indel.passing.addTotals(&other.indel.passing, int32(weight))
	c.snp.all.addTotals(&other.snp.all, int32(weight))
	c.snp.passing.addTotals(&other.snp.passing, int32(weight))
}

// Row is a row of the summary. NaN stands for an empty cell.
type Row struct {
	Type Type
	// Pass tells a PASS row from an ALL row.
	Pass bool

	TruthTotal, TruthTP, TruthFN, QueryTotal, QueryFP, QueryUnk, GenotypeFP, AlleleFP float64
	Recall, Precision, FracNA, F1                                                     float64
	TruthTiTv, QueryTiTv, TruthHetHom, QueryHetHom                                    float64
}

// Summary is hap.py's summary.csv.
type Summary []Row

// Summary returns the rows of each type that has anything to count.
func (c *Counts) Summary() Summary {
	return append(c.indel.rows(Indel), c.snp.rows(SNP)...)
}

func (c *typeCounts) rows(t Type) Summary {
	if c.all == (Totals{}) {
		return nil
	}
	return Summary{c.all.Row(t, false), c.passing.Row(t, true)}
}

// Row returns the totals as a row of the summary.
func (t *Totals) Row(kind Type, pass bool) Row {
	all := &t.All
	row := Row{
		Type: kind, Pass: pass,
		TruthTotal: float64(all.TruthTotal()), TruthTP: float64(all[TruthTP]), TruthFN: float64(all[TruthFN]),
		QueryTotal: float64(all.QueryTotal()), QueryFP: float64(all.QueryFP()), QueryUnk: float64(all[QueryUnk]),
		GenotypeFP: float64(all[GenotypeFP]), AlleleFP: float64(all[AlleleFP]),
		Recall: AsPrinted(all.Recall()), Precision: AsPrinted(all.Precision()),
		FracNA: AsPrinted(all.FracNA()), F1: AsPrinted(all.F1()),
		TruthTiTv: Ratio(t.Ti.TruthTotal(), t.Tv.TruthTotal()), QueryTiTv: Ratio(t.Ti.QueryTotal(), t.Tv.QueryTotal()),
		TruthHetHom: Ratio(t.Het.TruthTotal(), t.HomAlt.TruthTotal()), QueryHetHom: Ratio(t.Het.QueryTotal(), t.HomAlt.QueryTotal()),
	}
	if kind == Indel {
		row.TruthTiTv, row.QueryTiTv = math.NaN(), math.NaN()
	}
	return row
}
