// Package edit is the unit that every stage of a comparison works with: an
// interval of the reference and the bases that replace it.
package edit

import (
	"strings"

	"github.com/truthscore/truthscore/internal/format/fasta"
)

// Edit replaces the reference bases [Start, End) with Bases.
type Edit struct {
	Start, End int32
	Bases      string
}

// Span returns how many reference bases the edit replaces.
func (e Edit) Span() int { return int(e.End - e.Start) }

// IsSNP reports whether the edit is one base for one base.
func (e Edit) IsSNP() bool { return e.Span() == 1 && len(e.Bases) == 1 }

// IsBareInsertion reports whether the edit replaces nothing, not even an anchor.
func (e Edit) IsBareInsertion() bool { return e.Start == e.End }

// TrimPrefix drops the leading bases that the edit leaves unchanged, while both
// sides have more than keep.
func (e Edit) TrimPrefix(ref *fasta.Sequence, keep int) Edit {
	for e.Span() > keep && len(e.Bases) > keep && ref.At(e.Start) == e.Bases[0] {
		e.Start, e.Bases = e.Start+1, e.Bases[1:]
	}
	return e
}

// TrimSuffix is TrimPrefix from the other end.
func (e Edit) TrimSuffix(ref *fasta.Sequence, keep int) Edit {
	for e.Span() > keep && len(e.Bases) > keep && ref.At(e.End-1) == e.Bases[len(e.Bases)-1] {
		e.End, e.Bases = e.End-1, e.Bases[:len(e.Bases)-1]
	}
	return e
}

// Trim trims the prefix and then the suffix.
func (e Edit) Trim(ref *fasta.Sequence, keep int) Edit {
	return e.TrimPrefix(ref, keep).TrimSuffix(ref, keep)
}

// Nucleotides returns an allele in upper case, and whether it is spelled wholly
// in the letters that hap.py takes for bases: IUPAC's codes and X.
func Nucleotides(allele string) (upper string, ok bool) {
	const codes = "ACGTURYKMSWBDHVNX"
	for i := range len(allele) {
		if c := allele[i]; c != 'A' && c != 'C' && c != 'G' && c != 'T' {
			upper = strings.ToUpper(allele)
			return upper, strings.Trim(upper, codes) == ""
		}
	}
	return allele, true
}
