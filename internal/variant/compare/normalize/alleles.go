package normalize

import (
	"slices"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
)

// hap.py's preprocessing and xcmp share one reader and one writer of alleles
// (VariantReader.cpp, VariantWriter.cpp), and so this file serves both.

// AltKind is what hap.py's reader makes of an ALT.
type AltKind uint8

const (
	// Usable ALTs replace their record's span.
	Usable AltKind = iota
	// Ignored ALTs, * and <NON_REF>, become missing in the GT.
	Ignored
	// Unreadable is an ALT that fails its record, and is missing like all that follow it.
	Unreadable
)

// ReadAlt returns the bases of an ALT in upper case. <DEL> has none.
func ReadAlt(written string) (string, AltKind) {
	switch alt, spelled := edit.Nucleotides(written); {
	case spelled:
		return alt, Usable
	case alt == "<DEL>":
		return "", Usable
	case alt == "*" || alt == "<NON_REF>":
		return "", Ignored
	default:
		return "", Unreadable
	}
}

// Span returns where a record ends. One whose REF has no length fails, and spans one base.
func Span(r *vcf.Record) (end int32, hasLength bool) {
	if r.End == 0 && hasNoLength(r.Ref) {
		return r.Pos + 1, false
	}
	return r.SpanEnd(), true
}

func spanEnd(r *vcf.Record) int32 {
	end, _ := Span(r)
	return end
}

func hasNoLength(ref string) bool {
	for i := range len(ref) {
		if ref[i] == '.' || ref[i] == '-' || ref[i] == '*' {
			return true
		}
	}
	return false
}

// FailedLines returns the Line of each record that fails. Rewriting takes the cause out
// of such a record, but hap.py flags it, and xcmp reads the flag.
func FailedLines(records []vcf.Record) map[int32]bool {
	isUnreadable := func(alt string) bool {
		_, kind := ReadAlt(alt)
		return kind == Unreadable
	}
	failed := map[int32]bool{}
	var alts []string
	for i := range records {
		r := &records[i]
		alts = vcf.AppendAlts(alts[:0], r.Alt)
		if _, hasLength := Span(r); !hasLength || slices.ContainsFunc(alts, isUnreadable) {
			failed[r.Line] = true
		}
	}
	return failed
}

// OutsideContig returns the error for a record whose bases the reference does not have.
func OutsideContig(r *vcf.Record, ref *fasta.Sequence) error {
	return r.Errorf("the record runs outside the contig, which has %d bases; is this the same assembly?", ref.Len())
}

// AppendAlts appends the ALT column of a record whose REF starts at start and covers
// all the edits.
func AppendAlts(column []byte, start int32, ref string, edits []edit.Edit) []byte {
	for i, e := range edits {
		if i > 0 {
			column = append(column, ',')
		}
		if len(e.Ref) == len(ref) && e.Alt == "" {
			e.Alt = "<DEL>"
		}
		column = append(append(append(column, ref[:e.Pos-start]...), e.Alt...), ref[e.End()-start:]...)
	}
	return column
}
