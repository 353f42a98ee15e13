package comparison

import (
	"math"
	"strconv"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/quantify"
)

// row is the totals of a series if index is 0, and otherwise one of its points.
type row struct {
	*quantify.Series
	index int
}

func (r row) tally() *ga4gh.Tally { return r.Tally(r.index) }

// cellType is what pandas takes a column for, by its name in metrics.json.gz.
type cellType string

const (
	stringCell cellType = "string"
	intCell    cellType = "int64"
	doubleCell cellType = "double"
)

// variation says in which series a column can differ from point to point. Most cells of
// a curve are the same in all its rows, and are formatted once.
type variation uint8

const (
	constant variation = iota
	variesForSNPs
	varies
)

type column struct {
	name string
	// cell appends the text of a cell, unquoted. An empty cell is one that has no value.
	cell      func(b []byte, r row) []byte
	cellType  cellType
	variation variation
	// userText is set in place of cell if the user chose the text, which may need quoting.
	userText func(row) string
}

func (c *column) variesIn(s *quantify.Series) bool {
	return c.variation == varies || c.variation == variesForSNPs && s.Type == ga4gh.SNP
}

// count is one of the seven numbers that come with parts.
type count struct {
	name string
	of   func(*ga4gh.Tally) int32
	// ofOneFilter tells whether the rows of a single filter have it.
	ofOneFilter bool
}

func outcomeCount(name string, outcome ga4gh.Outcome) count {
	return count{name, func(t *ga4gh.Tally) int32 { return t[outcome] }, outcome != ga4gh.TruthFN}
}

var (
	counts = []count{
		{"TRUTH.TOTAL", (*ga4gh.Tally).TruthTotal, false}, outcomeCount("TRUTH.TP", ga4gh.TruthTP), outcomeCount("TRUTH.FN", ga4gh.TruthFN),
		{"QUERY.TOTAL", (*ga4gh.Tally).QueryTotal, false}, outcomeCount("QUERY.TP", ga4gh.QueryTP),
		{"QUERY.FP", (*ga4gh.Tally).QueryFP, true}, outcomeCount("QUERY.UNK", ga4gh.QueryUnk),
	}
	nearMisses = []count{outcomeCount("FP.gt", ga4gh.GenotypeFP), outcomeCount("FP.al", ga4gh.AlleleFP)}
	metrics    = []struct {
		name string
		of   func(*ga4gh.Tally) float64
	}{
		{"METRIC.Recall", (*ga4gh.Tally).Recall}, {"METRIC.Precision", (*ga4gh.Tally).Precision},
		{"METRIC.Frac_NA", (*ga4gh.Tally).FracNA}, {"METRIC.F1_Score", (*ga4gh.Tally).F1},
	}
)

// part is the entries of a row that have a tag or a zygosity.
type part struct {
	suffix    string
	variation variation
	// of returns nil if the row lacks the part.
	of func(row) *ga4gh.Tally
}

var (
	whole  = part{"", varies, row.tally}
	ti     = snpPart(".ti", func(t *ga4gh.Totals) *ga4gh.Tally { return &t.Ti }, func(p quantify.Parts) *ga4gh.Tally { return p.Ti })
	tv     = snpPart(".tv", func(t *ga4gh.Totals) *ga4gh.Tally { return &t.Tv }, func(p quantify.Parts) *ga4gh.Tally { return p.Tv })
	het    = totalsPart(".het", func(t *ga4gh.Totals) *ga4gh.Tally { return &t.Het })
	homAlt = totalsPart(".homalt", func(t *ga4gh.Totals) *ga4gh.Tally { return &t.HomAlt })
	hetAlt = totalsPart(".hetalt", func(t *ga4gh.Totals) *ga4gh.Tally { return &t.HetAlt })
)

func snpPart(suffix string, ofTotals func(*ga4gh.Totals) *ga4gh.Tally, ofPoint func(quantify.Parts) *ga4gh.Tally) part {
	return part{suffix, variesForSNPs, func(r row) *ga4gh.Tally {
		switch {
		case r.Type != ga4gh.SNP:
			return nil
		case r.index == 0:
			return ofTotals(r.Totals)
		default:
			return ofPoint(r.Parts[r.index-1])
		}
	}}
}

func totalsPart(suffix string, ofTotals func(*ga4gh.Totals) *ga4gh.Tally) part {
	return part{suffix, constant, func(r row) *ga4gh.Tally {
		if r.index > 0 {
			return nil
		}
		return ofTotals(r.Totals)
	}}
}

// in returns the count in a part of a row, and whether the row has it.
func (c *count) in(p *part, r row) (int32, bool) {
	if tally := p.of(r); tally != nil && (c.ofOneFilter || !r.OneFilter) {
		return c.of(tally), true
	}
	return 0, false
}

func (c count) integerColumn() column {
	return column{name: c.name, cellType: intCell, variation: varies, cell: func(b []byte, r row) []byte {
		n, _ := c.in(&whole, r)
		return strconv.AppendInt(b, int64(n), 10)
	}}
}

func (c count) decimalColumn(p part) column {
	return column{name: c.name + p.suffix, cellType: stringCell, variation: p.variation, cell: func(b []byte, r row) []byte {
		if n, ok := c.in(&p, r); ok {
			return appendDecimal(b, int64(n))
		}
		return append(b, '.')
	}}
}

func (c count) ratioColumn(suffix string, above, below part) column {
	return floatColumn(c.name+suffix, above.variation, func(r row) float64 {
		a, hasAbove := c.in(&above, r)
		if !hasAbove {
			return math.NaN()
		}
		b, _ := c.in(&below, r)
		return ga4gh.Ratio(a, b)
	})
}

func floatColumn(name string, variation variation, value func(row) float64) column {
	return column{name: name, cellType: doubleCell, variation: variation, cell: func(b []byte, r row) []byte {
		if x := value(r); !math.IsNaN(x) {
			return ga4gh.AppendFloat(b, x)
		}
		return b
	}}
}

func emptyColumn(name string) column {
	return floatColumn(name, constant, func(row) float64 { return math.NaN() })
}

func userColumn(name string, value func(row) string) column {
	return column{name: name, cellType: stringCell, userText: value}
}

func nameColumn(name string, value func(row) string) column {
	return column{name: name, cellType: stringCell, cell: func(b []byte, r row) []byte { return append(b, value(r)...) }}
}

func subsetColumn(name string, value func(*quantify.Subset) int64) column {
	return column{name: name, cellType: stringCell, cell: func(b []byte, r row) []byte { return appendDecimal(b, value(r.Subset)) }}
}

// appendDecimal appends a whole number as hap.py's C++ prints any number.
func appendDecimal(b []byte, n int64) []byte {
	return append(strconv.AppendInt(b, n, 10), ".000000"...)
}
