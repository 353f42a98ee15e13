package fasta

import "math/bits"

// Sequence is the bases of one contig, read in place from the wrapped lines of
// the file, so that only the pages in use are ever touched.
type Sequence struct {
	lines  []byte
	length int32
	// A line has width bases and then gap bytes of line end.
	width, gap int
	// perWidth is 2^64 / width, rounded up: multiplying by it divides.
	perWidth uint64
}

// NewSequence returns the sequence of unwrapped bases.
func NewSequence(bases []byte) *Sequence { return wrapped(bases, len(bases), len(bases), 0) }

func wrapped(lines []byte, length, width, gap int) *Sequence {
	return &Sequence{lines: lines, length: int32(length), width: width, gap: gap, perWidth: ^uint64(0)/uint64(max(width, 2)) + 1}
}

// Len returns the number of bases.
func (s *Sequence) Len() int32 { return s.length }

// Text returns the part of the file that holds the sequence.
func (s *Sequence) Text() []byte { return s.lines }

// At returns the base at a zero-based position, in upper case, or 0 outside the contig.
func (s *Sequence) At(pos int32) byte {
	if uint32(pos) >= uint32(s.length) {
		return 0
	}
	line, _ := bits.Mul64(s.perWidth, uint64(pos))
	base := s.lines[int(pos)+int(line)*s.gap]
	if base >= 'a' {
		base -= 'a' - 'A'
	}
	return base
}

// Append appends the bases [start, end) to dst, as At gives them.
func (s *Sequence) Append(dst []byte, start, end int32) []byte {
	for pos := start; pos < end; pos++ {
		dst = append(dst, s.At(pos))
	}
	return dst
}

// Slice returns the bases [start, end), as At gives them.
func (s *Sequence) Slice(start, end int32) string {
	return string(s.Append(make([]byte, 0, 64), start, end))
}

// Spells reports whether the bases from start on are exactly these.
func (s *Sequence) Spells(start int32, bases string) bool {
	for i := range len(bases) {
		if s.At(start+int32(i)) != bases[i] {
			return false
		}
	}
	return true
}
