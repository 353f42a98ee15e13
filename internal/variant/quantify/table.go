// Package quantify counts the lines of a comparison into hap.py's table, from which
// all its CSV files are selected (RocOutput.cpp, happyroc.py).
//
// The table has rows for each type, subtype, subset and filter: one of totals, and one
// for each threshold on the query's score. It is kept as counts, and formatted elsewhere.
package quantify

import (
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/regions"
)

// Any is the name of the subtype and of the subset that hold everything.
const Any = "*"

// The filters that every subset is counted under.
const (
	// All counts every call.
	All = "ALL"
	// Pass leaves out the calls that have a filter.
	Pass = "PASS"
	// Selected is Pass with some filters ignored.
	Selected = "SEL"
)

// Table is hap.py's table.
type Table struct {
	// Series is sorted by type, subtype, subset and filter, each as text.
	Series []Series
	// HasConfident tells whether there were confident regions.
	HasConfident bool
	// ReferenceSize is the length of all contigs, less the Ns at their ends.
	ReferenceSize int64
}

// Subset is a stratum, one of hap.py's TS_ subsets, or [Any].
type Subset struct {
	regions.Stratum
	ConfidentSize int64
}

// IsStratum reports whether the subset is one of the user's.
func (s *Subset) IsStratum() bool {
	return s.Name != Any && s.Name != ga4gh.BoundaryName && s.Name != ga4gh.ContainedName
}

// Series is the rows of one type, subtype, subset and filter.
type Series struct {
	Subtype string
	Subset  *Subset
	Filter  string
	Totals  *ga4gh.Totals
	// Points is sorted by the text of the score, so 102 comes before 12.
	Points []Point
	// Parts has those of each point, for SNPs.
	Parts []Parts
	// Intervals has those of the totals and then of each point, if they were asked for.
	Intervals []Intervals
	Type      ga4gh.Type
	// OneFilter tells that the series counts the lines that have the filter Filter. Such
	// a series has no points, misses, sums or metrics.
	OneFilter bool
}

// Point is a row of a curve: the counts if the calls below a score are dropped.
type Point struct {
	Tally ga4gh.Tally
	Score float32
}

// Parts is the transitions and the transversions of a point. Either is nil if its own curve
// has no row at that score.
type Parts struct{ Ti, Tv *ga4gh.Tally }

// Tally returns the counts of a row: the totals for 0, and then each point's.
func (s *Series) Tally(row int) *ga4gh.Tally {
	if row == 0 {
		return &s.Totals.All
	}
	return &s.Points[row-1].Tally
}

// IsAllOrPass reports whether the series is under one of the summary's filters.
func (s *Series) IsAllOrPass() bool { return !s.OneFilter && s.Filter != Selected }

// IsOverall reports whether the series is of every subtype and subset.
func (s *Series) IsOverall() bool { return s.Subtype == Any && s.Subset.Name == Any }

// Summary returns the overall totals of ALL and PASS.
func (t *Table) Summary() (summary ga4gh.Summary) {
	for i := range t.Series {
		if s := &t.Series[i]; s.IsOverall() && s.IsAllOrPass() {
			summary = append(summary, s.Totals.Row(s.Type, s.Filter == Pass))
		}
	}
	return summary
}

// subtype is the entries of a type that have a tag.
type subtype struct {
	name string
	tag  ga4gh.Tags
}

func (s subtype) holds(e ga4gh.Entry) bool { return e.Tags&s.tag == s.tag }

// subtypes is in the order in which hap.py walks them. After "*", it walks the
// transitions and then the transversions of SNPs, which make no rows of their own.
var subtypes = map[ga4gh.Type][]subtype{
	ga4gh.SNP: {{Any, 0}},
	ga4gh.Indel: {
		{Any, 0},
		{"I1_5", ga4gh.Insertion.Sized(1)}, {"I6_15", ga4gh.Insertion.Sized(6)}, {"I16_PLUS", ga4gh.Insertion.Sized(16)},
		{"D1_5", ga4gh.Deletion.Sized(1)}, {"D6_15", ga4gh.Deletion.Sized(6)}, {"D16_PLUS", ga4gh.Deletion.Sized(16)},
		{"C1_5", ga4gh.Complex.Sized(1)}, {"C6_15", ga4gh.Complex.Sized(6)}, {"C16_PLUS", ga4gh.Complex.Sized(16)},
	},
}

var types = [...]ga4gh.Type{ga4gh.Indel, ga4gh.SNP}
