package fasta

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
)

// evenlyWrapped returns the sequence in place if all lines but the last have
// the same width, and nil otherwise.
func evenlyWrapped(lines []byte) *Sequence {
	stride := bytes.IndexByte(lines, '\n') + 1
	if stride == 0 {
		stride = len(lines) + 1
	}
	width := len(bytes.TrimSuffix(lines[:stride-1], []byte{'\r'}))
	full, gap := len(lines)/stride, stride-width
	for end := stride - 1; end < len(lines); end += stride {
		if lines[end] != '\n' || lines[end-gap+1] > '\r' {
			return nil
		}
	}
	if width < 2 || len(lines)%stride > width || countNonBases(lines) != full*gap {
		return nil
	}
	return wrapped(lines, len(lines)-full*gap, width, gap)
}

// countNonBases counts white space, digits and most punctuation, a word at a time.
func countNonBases(lines []byte) (count int) {
	const ones = math.MaxUint64 / 0xff
	for ; len(lines) >= 8; lines = lines[8:] {
		// Every letter has bit 6 set.
		count += bits.OnesCount64(^binary.LittleEndian.Uint64(lines) & (0x40 * ones))
	}
	for _, c := range lines {
		count += int(^c >> 6 & 1)
	}
	return count
}

// unwrap returns the bases of ragged lines, or the text from the first byte that
// has no place in a sequence.
func unwrap(lines []byte) (bases, stray []byte) {
	bases = make([]byte, 0, len(lines))
	for i, c := range lines {
		switch {
		case c&0x40 != 0 || c == '*' || c == '-' || c == '.':
			bases = append(bases, c)
		case c != '\n' && c != '\r' && c != ' ' && c != '\t':
			return nil, lines[i:]
		}
	}
	return bases, nil
}
