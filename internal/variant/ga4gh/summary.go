package ga4gh

import "math"

// Counts is what the summary is computed from. Those of contigs add up.
type Counts struct {
	// all and passing are by type.
	all, passing [Indel + 1]Totals
}

// Count adds lines.
func (c *Counts) Count(lines []Line) {
	for i := range lines {
		l := &lines[i]
		c.add(l.TruthEntry(), l.Filtered())
		c.add(l.QueryEntry(), l.Filtered())
	}
}

func (c *Counts) add(e Entry, filtered bool) {
	c.all[e.Type].Add(e, 1)
	if filtered {
		e = e.Filtered()
	}
	c.passing[e.Type].Add(e, 1)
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
func (c *Counts) Summary() (summary Summary) {
	for _, t := range []Type{Indel, SNP} {
		if c.all[t] != (Totals{}) {
			summary = append(summary, c.all[t].Row(t, false), c.passing[t].Row(t, true))
		}
	}
	return summary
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
