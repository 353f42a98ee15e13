package comparison

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/quantify"
)

func keyColumns(s *Settings) []column {
	return []column{
		nameColumn("Type", func(r row) string { return r.Type.String() }),
		nameColumn("Subtype", func(r row) string { return r.Subtype }),
		userColumn("Subset", func(r row) string { return r.Subset.Name }),
		userColumn("Filter", func(r row) string { return r.Filter }),
		nameColumn("Genotype", func(row) string { return quantify.Any }),
		userColumn("QQ.Field", func(row) string { return s.ScoreField }),
		{name: "QQ", cellType: stringCell, variation: varies, cell: func(b []byte, r row) []byte {
			if r.index == 0 {
				return append(b, '*')
			}
			return quantify.AppendScore(b, r.Points[r.index-1].Score)
		}},
	}
}

var (
	confidentSizeColumn = subsetColumn("Subset.IS_CONF.Size", func(s *quantify.Subset) int64 { return s.ConfidentSize })
	levelColumn         = subsetColumn("Subset.Level", func(s *quantify.Subset) int64 { return int64(s.Level) })
)

func hasSNPs(table *quantify.Table) bool {
	return slices.ContainsFunc(table.Series, func(s quantify.Series) bool { return s.Type == ga4gh.SNP })
}

// tableColumns returns the columns of extended.csv and the ROC files (happyroc.py). overall
// tells that they are for one of the curves that have no other subset than "*".
func tableColumns(s *Settings, table *quantify.Table, overall bool) []column {
	columns := keyColumns(s)
	for _, metric := range metrics {
		columns = append(columns, floatColumn(metric.name, varies, func(r row) float64 {
			if r.OneFilter {
				return math.NaN()
			}
			return ga4gh.AsPrinted(metric.of(r.tally()))
		}))
	}
	for _, c := range nearMisses {
		columns = append(columns, c.integerColumn())
	}
	hasSubsets := slices.ContainsFunc(table.Series, func(s quantify.Series) bool { return s.Subset.Name != quantify.Any })
	columns = append(columns, sizeColumn(hasSubsets && !overall), confidentSizeColumn.emptyUnless(table.HasConfident), levelColumn)
	snps := hasSNPs(table)
	for _, c := range counts {
		columns = append(columns, c.integerColumn(),
			c.decimalColumn(ti).emptyUnless(snps), c.decimalColumn(tv).emptyUnless(snps), c.decimalColumn(het), c.decimalColumn(homAlt),
			c.ratioColumn(".TiTv_ratio", ti, tv), c.ratioColumn(".het_hom_ratio", het, homAlt))
	}
	if s.Alpha > 0 {
		for i := range len(quantify.Intervals{}) {
			columns = append(columns,
				floatColumn(metrics[i].name+".Lower", varies, func(r row) float64 { return r.Intervals[r.index][i].Lower }),
				floatColumn(metrics[i].name+".Upper", varies, func(r row) float64 { return r.Intervals[r.index][i].Upper }))
		}
	}
	return columns
}

// sizeColumn has an integer for "*", and for other subsets a text with six decimals.
func sizeColumn(hasSubsets bool) column {
	size := column{name: "Subset.Size", cellType: intCell, cell: func(b []byte, r row) []byte {
		if r.Subset.Name == quantify.Any {
			return strconv.AppendInt(b, r.Subset.Size, 10)
		}
		return appendDecimal(b, r.Subset.Size)
	}}
	if hasSubsets {
		size.cellType = stringCell
	}
	return size
}

func (c column) emptyUnless(present bool) column {
	if present {
		return c
	}
	return emptyColumn(c.name)
}

// verboseColumns returns the columns of roc.tsv, which is the table as hap.py's C++ hands
// it to pandas: every number has six decimals, and "*" has the size of the whole reference.
func verboseColumns(s *Settings, table *quantify.Table) []column {
	columns := append(keyColumns(s), levelColumn, subsetColumn("Subset.Size", func(s *quantify.Subset) int64 {
		if s.Name == quantify.Any {
			return table.ReferenceSize
		}
		return s.Size
	}))
	if table.HasConfident {
		columns = append(columns, confidentSizeColumn)
	}
	for _, metric := range metrics {
		columns = append(columns, column{name: metric.name, variation: varies, cell: func(b []byte, r row) []byte {
			switch x := metric.of(r.tally()); {
			case r.OneFilter:
				return append(b, '.')
			case math.IsNaN(x):
				return append(b, "-nan"...)
			default:
				return strconv.AppendFloat(b, x, 'f', 6, 64)
			}
		}})
	}
	for _, c := range nearMisses {
		columns = append(columns, c.decimalColumn(whole))
	}
	parts := []part{whole, het, hetAlt, homAlt}
	if hasSNPs(table) {
		parts = append(parts, ti, tv)
	}
	for _, c := range counts {
		for _, p := range parts {
			columns = append(columns, c.decimalColumn(p))
		}
	}
	slices.SortFunc(columns, func(a, b column) int { return cmp.Compare(a.name, b.name) })
	return columns
}
