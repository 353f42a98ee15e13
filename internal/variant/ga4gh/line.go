// Package ga4gh is the result of a comparison, whichever engine made it: the
// lines of hap.py's annotated VCF and the rows of its summary, with the code to
// write and read both files.
//
// The vocabulary is that of the GA4GH benchmarking standard
// (https://github.com/ga4gh/benchmarking-tools). Zero values print as ".".
package ga4gh

import (
	"iter"
	"strings"

	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// Contig is the lines of one contig, in order.
type Contig struct {
	Name  string
	Lines []Line
	// Padding is what the truth's records added to the confident regions.
	Padding []bed.Interval
	// ScoreLast has QQ written after the other fields of a sample, as xcmp does.
	ScoreLast bool
}

// Line is one site, with what the truth and the query say there.
type Line struct {
	Ref string
	// Alt is the ALT column, or "" for ".".
	Alt string
	// Filter is the FILTER column, or "" for ".".
	Filter       string
	Truth, Query Side
	// Pos is zero-based.
	Pos int32
	// Superlocus is INFO/BS, which lines decided together share; 0 if absent.
	Superlocus int32
	// Span is INFO/END on a line with no ALT, and otherwise 0.
	Span int32
	// QueryLines is the line numbers of the query records that the query side was made
	// from. The second is 0 unless two were merged.
	QueryLines [2]int32
	Region     Region
	// ActualRef tells that Ref is known to be the reference's own bases.
	ActualRef bool
}

// End returns where REF ends.
func (l *Line) End() int32 { return l.Pos + int32(len(l.Ref)) }

// Filtered reports whether the line has a filter. PASS is none.
func (l *Line) Filtered() bool { return l.Filter != "" && l.Filter != "PASS" }

// Filters yields the names of the line's filters.
func (l *Line) Filters() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range strings.SplitSeq(l.Filter, ";") {
			if name != "" && name != "PASS" && !yield(name) {
				return
			}
		}
	}
}

// Side is one sample of a line.
type Side struct {
	// GT is "." where this side has no record.
	GT *vcf.Genotype
	// Qual is QQ, if HasQual.
	Qual     float32
	Tags     Tags
	Decision Decision
	Match    Match
	Type     Type
	Zygosity Zygosity
	HasQual  bool
}

// Decision is BD.
type Decision uint8

// The decisions.
const (
	Absent Decision = iota
	TP
	FN
	FP
	NotAssessed
	NotConfident
)

var decisionNames = []string{".", "TP", "FN", "FP", "N", "UNK"}

func (d Decision) String() string { return decisionNames[d] }

// Assessed reports whether the side counts for or against the caller.
func (d Decision) Assessed() bool { return d == TP || d == FN || d == FP }

// Match is BK: how closely the other side agrees.
type Match uint8

// The kinds of match.
const (
	NoMatch Match = iota
	GenotypeMatch
	AlleleMatch
	LooseMatch
)

var matchNames = []string{".", "gm", "am", "lm"}

func (m Match) String() string { return matchNames[m] }

// Type is BVT.
type Type uint8

// The types. An MNP is a SNP.
const (
	NoType Type = iota
	SNP
	Indel
	NoCallType
	HomRefType
	UnknownType
)

var typeNames = []string{".", "SNP", "INDEL", "NOCALL", "HOMREF", "UNK"}

func (t Type) String() string { return typeNames[t] }

// Zygosity is BLT.
type Zygosity uint8

// The zygosities.
const (
	NoZygosity Zygosity = iota
	Het
	HomAlt
	HetAlt
	HomRef
	HalfCall
	NoCall
	Hemi
	Ambiguous
	// Failed and FilteredOut are given by xcmp alone.
	Failed
	FilteredOut
)

var zygosityNames = []string{".", "het", "homalt", "hetalt", "homref", "halfcall", "nocall", "hemi", "ambi", "fail", "filtered"}

func (z Zygosity) String() string { return zygosityNames[z] }

// Tags is BI, a set. Its bits are in the order in which the names sort.
type Tags uint16

// The tags. Complex, Deletion and Insertion each stand for three; see Sized.
const (
	Complex      Tags = 1 << 0
	Deletion     Tags = 1 << 3
	Insertion    Tags = 1 << 6
	Transition   Tags = 1 << 9
	Transversion Tags = 1 << 10
)

var tagNames = []string{"c16_plus", "c1_5", "c6_15", "d16_plus", "d1_5", "d6_15", "i16_plus", "i1_5", "i6_15", "ti", "tv"}

// Sized returns the tag for so many bases of a Complex, Deletion or Insertion.
func (t Tags) Sized(bases int) Tags {
	switch {
	case bases == 0:
		return 0
	case bases <= 5:
		return t << 1
	case bases <= 15:
		return t << 2
	default:
		return t
	}
}

func (t Tags) String() string {
	var names []string
	for bit, name := range tagNames {
		switch {
		case t == 1<<bit:
			return name
		case t&(1<<bit) != 0:
			names = append(names, name)
		}
	}
	return orDot(strings.Join(names, ","))
}

// Region is INFO/Regions.
type Region uint8

// A line is Confident or not, and its superlocus is wholly confident (Contained)
// or partly (Boundary). Without confident regions a line is none of these.
const (
	Confident Region = 1 << iota
	Contained
	Boundary
)

// The names of the regions.
const (
	ConfidentName = "CONF"
	ContainedName = "TS_contained"
	BoundaryName  = "TS_boundary"
)

var regionNames = []string{ConfidentName, ContainedName, BoundaryName}

func orDot(text string) string {
	if text == "" {
		return "."
	}
	return text
}
