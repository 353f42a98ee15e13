package ga4gh

import (
	"math"
	"strconv"
)

// Counts is what the summary is computed from. Those of contigs add up.
type Counts struct {
	// rows is by type (indel, SNP) and then filter (all, passing).
	rows [2][2]rowCounts
}

type rowCounts struct {
	truthTP, truthFN, queryTP, queryFP, queryUnk, genotypeFP, alleleFP int
	truth, query                                                       ratioCounts
}

type ratioCounts struct{ ti, tv, het, homAlt int }

// Count adds lines. In the PASS rows a filtered line's truth is a miss, even if
// it matched a passing call on another line, and its query does not count.
func (c *Counts) Count(lines []Line) {
	for i := range lines {
		l := &lines[i]
		if rows := c.rowsOf(l.Truth.Type); rows != nil && l.Truth.Decision.Assessed() {
			rows[0].addTruth(&l.Truth, l.Truth.Decision == TP)
			rows[1].addTruth(&l.Truth, l.Truth.Decision == TP && l.Filter == "")
		}
		if rows := c.rowsOf(l.Query.Type); rows != nil && (l.Query.Decision.Assessed() || l.Query.Decision == NotConfident) {
			rows[0].addQuery(&l.Query)
			if l.Filter == "" {
				rows[1].addQuery(&l.Query)
			}
		}
	}
}

func (c *Counts) rowsOf(t Type) *[2]rowCounts {
	switch t {
	case Indel:
		return &c.rows[0]
	case SNP:
		return &c.rows[1]
	default:
		return nil
	}
}

func (r *rowCounts) addTruth(s *Side, found bool) {
	r.truthTP += one(found)
	r.truthFN += one(!found)
	r.truth.add(s)
}

func (r *rowCounts) addQuery(s *Side) {
	r.queryTP += one(s.Decision == TP)
	r.queryUnk += one(s.Decision == NotConfident)
	if s.Decision == FP {
		r.queryFP++
		r.genotypeFP += one(s.Match == AlleleMatch)
		r.alleleFP += one(s.Match == LooseMatch)
	}
	r.query.add(s)
}

func (r *ratioCounts) add(s *Side) {
	r.ti += one(s.Tags&Transition != 0)
	r.tv += one(s.Tags&Transversion != 0)
	r.het += one(s.Zygosity == Het)
	r.homAlt += one(s.Zygosity == HomAlt)
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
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
		if rows := c.rowsOf(t); rows[0] != (rowCounts{}) {
			summary = append(summary, rows[0].row(t, false), rows[1].row(t, true))
		}
	}
	return summary
}

func (r *rowCounts) row(t Type, pass bool) Row {
	truthTotal, queryTotal := r.truthTP+r.truthFN, r.queryTP+r.queryFP+r.queryUnk
	recall, precision, fracNA := 0.0, 0.0, 0.0
	if truthTotal > 0 {
		recall = ratio(r.truthTP, truthTotal)
	}
	if queryTotal > 0 {
		precision, fracNA = ratio(r.queryTP, r.queryTP+r.queryFP), ratio(r.queryUnk, queryTotal)
	}
	row := Row{
		Type: t, Pass: pass,
		TruthTotal: float64(truthTotal), TruthTP: float64(r.truthTP), TruthFN: float64(r.truthFN),
		QueryTotal: float64(queryTotal), QueryFP: float64(r.queryFP), QueryUnk: float64(r.queryUnk),
		GenotypeFP: float64(r.genotypeFP), AlleleFP: float64(r.alleleFP),
		Recall: asPrinted(recall), Precision: asPrinted(precision), FracNA: asPrinted(fracNA),
		F1:        asPrinted(2 * precision * recall / (precision + recall)),
		TruthTiTv: ratio(r.truth.ti, r.truth.tv), QueryTiTv: ratio(r.query.ti, r.query.tv),
		TruthHetHom: ratio(r.truth.het, r.truth.homAlt), QueryHetHom: ratio(r.query.het, r.query.homAlt),
	}
	if t == Indel {
		row.TruthTiTv, row.QueryTiTv = math.NaN(), math.NaN()
	}
	return row
}

func ratio(a, b int) float64 {
	if b == 0 {
		return math.NaN()
	}
	return float64(a) / float64(b)
}

// asPrinted returns a fraction as hap.py's summary has it: rounded to six
// decimals and read back by pandas 0.24, which divides the digits in two steps
// and so gives 0.5217390000000001 for 0.521739.
func asPrinted(fraction float64) float64 {
	if math.IsNaN(fraction) {
		return fraction
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(fraction, 'f', 6, 64), 64)
	return math.Round(rounded*1e6) / 100 / 10000
}
