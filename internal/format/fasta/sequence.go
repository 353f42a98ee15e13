package fasta

import "math/bits"

// Sequence is the bases of one contig, read in place from the wrapped lines of
// the file, so that only the parts in use are ever touched or unpacked.
type Sequence struct {
	// The lines are either in memory, or in a packed text from an offset.
	lines  []byte
	packed *packedText
	offset int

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

// Text returns the part of the file that holds the sequence, or nil if it is packed.
func (s *Sequence) Text() []byte { return s.lines }

// Forget frees what was unpacked of the sequence. It can still be read, by any goroutine.
func (s *Sequence) Forget() {
	if s.packed != nil && s.length > 0 {
		s.packed.forget(s.offset, s.offset+s.place(s.length-1)+1)
	}
}

// place returns where in the lines a base is.
func (s *Sequence) place(pos int32) int {
	line, _ := bits.Mul64(s.perWidth, uint64(pos))
	return int(pos) + int(line)*s.gap
}

// At returns the base at a zero-based position, in upper case, or 0 outside the contig.
func (s *Sequence) At(pos int32) byte {
	if uint32(pos) >= uint32(s.length) {
		return 0
	}
	var base byte
	if s.packed == nil {
		base = s.lines[s.place(pos)]
	} else {
		base = s.packed.from(s.offset + s.place(pos))[0]
	}
	if base >= 'a' {
		base -= 'a' - 'A'
	}
	return base
}

// Slice returns the bases [start, end), as At gives them.
func (s *Sequence) Slice(start, end int32) string {
	bases := make([]byte, 0, 64)
	for pos := start; pos < end; pos++ {
		bases = append(bases, s.At(pos))
	}
	return string(bases)
}

// Like is Slice for bases that the caller expects, and returns its string if right.
func (s *Sequence) Like(expected string, start, end int32) string {
	same := len(expected) == int(end-start)
	for i := 0; same && i < len(expected); i++ {
		same = s.At(start+int32(i)) == expected[i]
	}
	if same {
		return expected
	}
	return s.Slice(start, end)
}

// Contradicts reports whether bases, in either case, differ from those at start or
// leave the contig. An ambiguity code on either side contradicts nothing.
func (s *Sequence) Contradicts(start int32, bases string) bool {
	isBase := func(c byte) bool { return c == 'A' || c == 'C' || c == 'G' || c == 'T' }
	for i := range len(bases) {
		written, actual := bases[i]&^('a'-'A'), s.At(start+int32(i))
		if written != actual && (actual == 0 || isBase(written) && isBase(actual)) {
			return true
		}
	}
	return false
}

// TrimmedLen returns the number of bases less the Ns at either end.
func (s *Sequence) TrimmedLen() int32 {
	start, end := int32(0), s.length
	for start < end && s.At(start) == 'N' {
		start++
	}
	for start < end && s.At(end-1) == 'N' {
		end--
	}
	return end - start
}
