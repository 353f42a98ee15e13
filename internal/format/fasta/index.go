package fasta

import (
	"bytes"
	"math"
	"strconv"
)

// fromIndex returns the Reference that a .fai describes, or nil unless it
// accounts for the whole file: every header must follow the sequence before it
// and lead straight to a first line of the stated width.
func fromIndex(content, index []byte, want func(string) bool) *Reference {
	ref := &Reference{Sequences: map[string]*Sequence{}}
	end := 0
	for line := range bytes.Lines(index) {
		e, ok := parseEntry(line)
		if !ok || e.offset < end || e.offset+e.span() > len(content) || ref.Sequences[e.name] != nil {
			return nil
		}
		header := bytes.TrimLeft(content[end:e.offset], "\r\n")
		lines := content[e.offset : e.offset+e.span()]
		if !isHeaderOf(header, e.name) || !e.fits(lines) {
			return nil
		}
		ref.Names = append(ref.Names, e.name)
		if want(e.name) {
			ref.Sequences[e.name] = wrapped(lines, e.length, e.width, e.stride-e.width)
		}
		end = e.offset + e.span()
	}
	if len(ref.Names) == 0 || len(bytes.TrimLeft(content[end:], "\r\n")) > 0 {
		return nil
	}
	return ref
}

// entry is a line of a .fai.
type entry struct {
	name                          string
	length, offset, width, stride int
}

func parseEntry(line []byte) (e entry, ok bool) {
	fields := bytes.Fields(line)
	if len(fields) != 5 {
		return e, false
	}
	e.name = string(fields[0])
	for i, value := range []*int{&e.length, &e.offset, &e.width, &e.stride} {
		number, err := strconv.ParseUint(string(fields[i+1]), 10, 48)
		if err != nil {
			return e, false
		}
		*value = int(number)
	}
	return e, e.length > 0 && e.length <= math.MaxInt32 && e.width > 1 && e.stride > e.width && e.stride <= e.width+2
}

// span returns the bytes from the first base to the last.
func (e entry) span() int { return e.length + (e.length-1)/e.width*(e.stride-e.width) }

// fits checks the first and last line ends of a sequence.
func (e entry) fits(lines []byte) bool {
	last := (e.length - 1) / e.width * e.stride
	for _, start := range []int{e.stride, last} {
		if start > 0 && start < len(lines) && (lines[start-1] != '\n' || lines[start-e.stride+e.width] > '\r') {
			return false
		}
	}
	const sampled = 1 << 10 // an unwrapped contig is one very long line
	return countNonBases(lines[:min(e.width, len(lines), sampled)]) == 0 && countNonBases(lines[max(last, len(lines)-sampled):]) == 0
}

func isHeaderOf(line []byte, name string) bool {
	return len(line) > 0 && line[0] == '>' && bytes.IndexByte(line, '\n') == len(line)-1 && contigName(line[1:]) == name
}
