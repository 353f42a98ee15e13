package vcf

import "math/bits"

// Oddity is something that the reader puts up with, and that htslib 1.4 or RTG, which
// hap.py reads with, does not. Some oddities are valid VCF.
type Oddity uint8

// Oddities of the file, which are counted wherever they stand.
const (
	ByteOrderMark Oddity = iota
	SeveralSamples
	// OddDeclaration is a header line that lacks a part, or whose Number or Type is not
	// one that VCF 4.2 has.
	OddDeclaration
	// StrayLine is a comment, a header among the records, or a misspelled #CHROM line.
	StrayLine
	BlankLine
	Unsorted
	UndeclaredKey
	RepeatedInfoKey
	// ExtraSampleField is a sample with more fields than FORMAT has keys.
	ExtraSampleField
	// CallsNoVariant is a GT that names an ALT of ".". That entry is read as missing.
	CallsNoVariant
	// StopsHtslib is a record that htslib cannot parse and that is the first or follows
	// another such. It takes that for the end of the file.
	StopsHtslib
	// AtTelomere is a record at POS 0, before the contig's first base. It is left out.
	AtTelomere
)

// Oddities that spoil one record. Except for LongAD they are counted only on records
// that are kept.
const (
	TextInInteger Oddity = AtTelomere + 1 + iota
	TextInFloat
	// StraySpace is a space in FILTER or GT, or after a sample's last number.
	StraySpace
	// LeadingPhase is a GT such as /0/1, which VCF 4.4 brought in.
	LeadingPhase
	// EmptySample is a last sample of no characters, which VCF 4.5 allows.
	EmptySample
	// OddSampleFilter is an FT that is missing, empty, undeclared or has spaces.
	OddSampleFilter
	InfiniteQual
	// LongAD is an AD that overruns the memory that hap.py gives it.
	LongAD

	oddityCount
)

// OfRecord reports whether the oddity spoils only the record that has it.
func (o Oddity) OfRecord() bool { return o >= TextInInteger }

// Oddities counts the lines that have each Oddity.
type Oddities [oddityCount]int

func (o *Oddities) add(other *Oddities) {
	for oddity, count := range other {
		o[oddity] += count
	}
}

func (o *Oddities) count(set odditySet) {
	for ; set != 0; set &= set - 1 {
		o[bits.TrailingZeros32(uint32(set))]++
	}
}

// odditySet is the oddities of one line.
type odditySet uint32

const (
	// onlyIfKept are those that do no harm in a record that is left out anyway.
	onlyIfKept odditySet = 1<<LongAD - 1<<TextInInteger
	// unparsable are those for which htslib passes over a record.
	unparsable odditySet = 1<<TextInInteger | 1<<TextInFloat | 1<<StraySpace | 1<<LeadingPhase | 1<<EmptySample
)

func (s *odditySet) note(o Oddity, applies bool) {
	if applies {
		*s |= 1 << o
	}
}

// Runs measures a contig's runs of consecutive lines that call no ALT.
type Runs struct {
	// First comes before the first call and Last after the last. Without any call
	// they are the same run.
	First, Longest, Last int
	// HasCall tells whether any line is a call.
	HasCall bool
}

func (r *Runs) addLine(isCall bool) {
	if isCall {
		r.HasCall, r.Last = true, 0
		return
	}
	r.Last++
	r.Longest = max(r.Longest, r.Last)
	if !r.HasCall {
		r.First = r.Last
	}
}

// Then returns the runs of r's lines followed directly by those of next.
func (r Runs) Then(next Runs) Runs {
	across := r.Last + next.First
	joined := Runs{First: r.First, Longest: max(r.Longest, across, next.Longest), Last: next.Last, HasCall: r.HasCall || next.HasCall}
	if !r.HasCall {
		joined.First = across
	}
	if !next.HasCall {
		joined.Last = across
	}
	return joined
}

// shortAD is the most entries that an AD can have without ever being a LongAD.
const shortAD = 6

// overrunsAD reports whether hap.py writes past its array for an AD of so many entries
// (getAD in BCFHelpers.cpp). The array has a place for REF and for each ALT that hap.py
// can spell, and glibc rounds its size up to 24 bytes, or 40, or 56, and so on.
func overrunsAD(entries int, alts []string) bool {
	places := 1
	for _, alt := range alts {
		if alt == "*" || alt == "<NON_REF>" {
			continue
		}
		if alt != "<DEL>" && !isLetters(alt) {
			break
		}
		places++
	}
	return entries > max(shortAD, (places+1)/4*4+2)
}

func isLetters(allele string) bool {
	for i := range len(allele) {
		if allele[i]&^('a'-'A')-'A' >= 26 {
			return false
		}
	}
	return true
}
