// Package vcf reads the parts of a VCF or BCF that a comparison uses, in versions 4.1
// to 4.5 (https://samtools.github.io/hts-specs/VCFv4.5.pdf).
//
// It is strict about CHROM, POS, REF, ALT and GT, and ignores what the other
// fields and the header hold, apart from counting the [Oddities] that stricter
// tools stumble over. Records may come in any order, and need no index.
// Positions are zero-based.
package vcf

import (
	"fmt"
	"strings"
)

const (
	// MaxRecords limits the records kept from one file. A human genome has 5 million.
	MaxRecords = 20_000_000
	// MaxContigs limits the contigs that one file has records on.
	MaxContigs = 1_000_000
	// uncountedLines is where Record.Line starts in a file that was read through its index,
	// and so the limit on the lines of any other.
	uncountedLines = 1 << 30
)

// NoEnd is a value of Record.End.
const NoEnd = -1

// Record is one line, reduced to one sample.
type Record struct {
	Ref string
	// Alt is the ALT column, or "" for ".".
	Alt string
	// Filter is the FILTER column, or "" for ".". Under Options.SampleFilters the
	// names of FT may follow, after two semicolons.
	Filter string
	// GT is nil if the record has none.
	GT  *Genotype
	Pos int32
	// End is INFO/END, which is also the zero-based, exclusive end; 0 if absent,
	// and NoEnd if it is no position, as in END=. or END=0.
	End int32
	// Line tells records apart and gives their order in the file. It is the one-based
	// number of the line, unless the record was found through an index.
	Line int32
	// Qual is NaN if absent or unreadable, and 0 if not asked for.
	Qual float32
}

// RefEnd returns where REF ends.
func (r *Record) RefEnd() int32 { return r.Pos + int32(len(r.Ref)) }

// SpanEnd returns where the record ends: at INFO/END if given, else with REF.
func (r *Record) SpanEnd() int32 {
	if r.End > 0 {
		return r.End
	}
	return r.RefEnd()
}

// beforeSampleFilters cannot be in a column, of which empty names are dropped.
const beforeSampleFilters = ";;"

// FilterColumn returns Filter less the names that came from FORMAT/FT.
func (r *Record) FilterColumn() string {
	column, _, _ := strings.Cut(r.Filter, beforeSampleFilters)
	return column
}

// AppendAlts appends the alleles of an ALT column to dst.
func AppendAlts(dst []string, column string) []string {
	for column != "" {
		if len(column) == 1 { // most are, and every stage asks
			return append(dst, column)
		}
		var alt string
		alt, column, _ = strings.Cut(column, ",")
		dst = append(dst, alt)
	}
	return dst
}

// FilterNames returns the names in a Record.Filter.
func FilterNames(column string) []string {
	return strings.FieldsFunc(column, func(r rune) bool { return r == ';' })
}

// File is what was read from a VCF.
type File struct {
	Name string
	// Contigs are those with records, kept or not, in order of first appearance.
	Contigs []*Contig
	// NoGenotype counts the records without GT, and NoAlt those whose GT names no
	// ALT, that Options.CallsOnly left out.
	NoGenotype, NoAlt int
	// Oddities include those of the contigs.
	Oddities Oddities
	// Filters are the names, sorted, that the kept records have in Filter.
	Filters []string
	// Values holds Options.Value, and Evidence what Options.Evidence asks for.
	Values   Values
	Evidence EvidenceList
}

// ContigNames returns the names of f.Contigs.
func (f *File) ContigNames() []string {
	names := make([]string, len(f.Contigs))
	for i, c := range f.Contigs {
		names[i] = c.Name
	}
	return names
}

// Contig is the records of one CHROM.
type Contig struct {
	Name string
	// Records are those kept, stably sorted by position. They are nil under
	// Options.Packed; see [Contig.Unpack].
	Records []Record
	// Marked are the kept records whose INFO contains Options.Mark.
	Marked []Record
	// LastPos is the position of the contig's last line, kept or not.
	LastPos int32
	// Oddities are those of its records.
	Oddities Oddities
	Runs     Runs

	packed []*packedRecords
}

// Options choose what to read.
type Options struct {
	// Sample picks the sample of a file that has several.
	Sample string
	// SitesOnly reads no sample, and accepts a file with none.
	SitesOnly bool
	// CallsOnly keeps only records whose GT names an ALT.
	CallsOnly bool
	// SampleFilters adds the names in FORMAT/FT, other than PASS, to Filter.
	SampleFilters bool
	// Qualities reads QUAL.
	Qualities bool
	// Value, if set, is the field to read into File.Values.
	Value *Field
	// Evidence fills File.Evidence.
	Evidence bool
	// Packed keeps the records in a sixth of the memory, for [Contig.Unpack] to
	// give out a contig at a time.
	Packed bool
	// Window, if set, keeps only records that overlap it.
	Window *Window
	// Mark, if set, is the text to look for in INFO; see Contig.Marked.
	Mark string
}

// Window is a half-open interval on the contigs that OnContig accepts.
type Window struct {
	OnContig   func(name string) bool
	Start, End int32
}

// RecordError is a readable record that a later stage cannot use. Whoever knows
// the file and the contig turns it into a message.
type RecordError struct {
	Line, Pos int32
	Problem   string
}

func (e *RecordError) Error() string { return e.Problem }

// In returns the problem with its place: the file, the line if it is known, and the site.
func (e *RecordError) In(file, contig string) string {
	if e.Line < uncountedLines {
		file = fmt.Sprintf("%s line %d", file, e.Line)
	}
	return fmt.Sprintf("%s (%.60s:%d): %s", file, contig, e.Pos+1, e.Problem)
}

// Errorf returns a RecordError about r.
func (r *Record) Errorf(format string, args ...any) error {
	return &RecordError{Line: r.Line, Pos: r.Pos, Problem: fmt.Sprintf(format, args...)}
}
