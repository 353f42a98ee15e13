// Package edit is the unit that every stage of a comparison works with: some bases
// of the reference, and the bases that replace them.
package edit

import "strings"

// Edit replaces Ref, which starts at the zero-based Pos, with Alt. Either may be
// empty. An edit carries its reference bases because looking them up again would
// miss the processor's caches for every record of every stage.
type Edit struct {
	Pos      int32
	Ref, Alt string
}

// End returns where Ref ends.
func (e Edit) End() int32 { return e.Pos + int32(len(e.Ref)) }

// IsSNP reports whether the edit is one base for one base.
func (e Edit) IsSNP() bool { return len(e.Ref) == 1 && len(e.Alt) == 1 }

// IsBareInsertion reports whether the edit replaces nothing, not even an anchor.
func (e Edit) IsBareInsertion() bool { return e.Ref == "" }

// TrimPrefix drops the leading bases that the edit leaves unchanged, while both
// sides have more than keep.
func (e Edit) TrimPrefix(keep int) Edit {
	n := 0
	for n < min(len(e.Ref), len(e.Alt))-keep && e.Ref[n] == e.Alt[n] {
		n++
	}
	return Edit{e.Pos + int32(n), e.Ref[n:], e.Alt[n:]}
}

// TrimSuffix is TrimPrefix from the other end.
func (e Edit) TrimSuffix(keep int) Edit {
	ref, alt := len(e.Ref), len(e.Alt)
	for min(ref, alt) > keep && e.Ref[ref-1] == e.Alt[alt-1] {
		ref, alt = ref-1, alt-1
	}
	return Edit{e.Pos, e.Ref[:ref], e.Alt[:alt]}
}

// Trim trims the prefix and then the suffix.
func (e Edit) Trim(keep int) Edit { return e.TrimPrefix(keep).TrimSuffix(keep) }

// isPlainBase is a table because comparing would mispredict at most bases.
var isPlainBase = [256]bool{'A': true, 'C': true, 'G': true, 'T': true}

// Nucleotides returns an allele in upper case, and whether it is spelled wholly
// in the letters that hap.py takes for bases: IUPAC's codes and X.
func Nucleotides(allele string) (upper string, ok bool) {
	const codes = "ACGTURYKMSWBDHVNX"
	for i := range len(allele) {
		if !isPlainBase[allele[i]] {
			upper = strings.ToUpper(allele)
			return upper, strings.Trim(upper, codes) == ""
		}
	}
	return allele, true
}
