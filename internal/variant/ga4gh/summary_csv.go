package ga4gh

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/text"
)

// CountColumns is how many of a row's numbers are counts. They come first.
const CountColumns = 8

const numericColumns = "TRUTH.TOTAL,TRUTH.TP,TRUTH.FN,QUERY.TOTAL,QUERY.FP,QUERY.UNK,FP.gt,FP.al," +
	"METRIC.Recall,METRIC.Precision,METRIC.Frac_NA,METRIC.F1_Score," +
	"TRUTH.TOTAL.TiTv_ratio,QUERY.TOTAL.TiTv_ratio,TRUTH.TOTAL.het_hom_ratio,QUERY.TOTAL.het_hom_ratio"

// SummaryColumns returns the titles of summary.csv.
func SummaryColumns() []string { return strings.Split("Type,Filter,"+numericColumns, ",") }

// Filter returns ALL or PASS.
func (r *Row) Filter() string {
	if r.Pass {
		return "PASS"
	}
	return "ALL"
}

// Numbers returns the cells after Type and Filter.
func (r *Row) Numbers() (numbers []float64) {
	for _, cell := range r.cells() {
		numbers = append(numbers, *cell)
	}
	return numbers
}

func (r *Row) cells() []*float64 {
	return []*float64{
		&r.TruthTotal, &r.TruthTP, &r.TruthFN, &r.QueryTotal, &r.QueryFP, &r.QueryUnk, &r.GenotypeFP, &r.AlleleFP,
		&r.Recall, &r.Precision, &r.FracNA, &r.F1, &r.TruthTiTv, &r.QueryTiTv, &r.TruthHetHom, &r.QueryHetHom,
	}
}

// CSV returns the content of summary.csv.
func (s Summary) CSV() []byte {
	out := []byte("Type,Filter," + numericColumns + "\n")
	for _, row := range s {
		out = append(out, row.Type.String()+","+row.Filter()...)
		for i, cell := range row.cells() {
			out = append(out, ',')
			switch {
			case math.IsNaN(*cell):
			case i >= CountColumns:
				out = AppendFloat(out, *cell)
			default:
				out = strconv.AppendFloat(out, *cell, 'f', -1, 64)
			}
		}
		out = append(out, '\n')
	}
	return out
}

// ReadSummary reads a summary.csv. As for validators, a cell that is absent or
// no number is empty.
func ReadSummary(f *text.File) (Summary, error) {
	table, err := csv.NewReader(f.Reader()).ReadAll()
	if err != nil || len(table) == 0 || len(table[0]) < 2 || table[0][0] != "Type" || table[0][1] != "Filter" {
		return nil, format.Malformed.Errorf("%s is not a hap.py summary", f.Name).Because(err)
	}
	var summary Summary
	for _, fields := range table[1:] {
		row := Row{Type: named[Type](typeNames, fields[0]), Pass: fields[1] == "PASS"}
		for i, name := range strings.Split(numericColumns, ",") {
			cell := row.cells()[i]
			*cell = math.NaN()
			if column := slices.Index(table[0], name); column >= 0 {
				if value, err := strconv.ParseFloat(fields[column], 64); err == nil {
					*cell = value
				}
			}
		}
		summary = append(summary, row)
	}
	return summary, nil
}
