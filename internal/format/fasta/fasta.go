// Package fasta gives random access to the contigs of a FASTA file.
//
// A contig's name is its header up to the first space. Lines may have any
// width, either case and either line end. A samtools .fai index only saves a
// scan: it is checked against the file, and ignored if it does not fit.
package fasta

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
)

// Reference is the contigs of a FASTA file.
type Reference struct {
	// Names lists every contig, in the file's order.
	Names []string
	// Sequences has the contigs that were asked for.
	Sequences map[string]*Sequence
}

// Open reads the contigs that want accepts. A plain file is used in place, so
// content must outlive the Reference; a compressed one has those contigs
// unpacked into memory. index is the content of the .fai, or nil.
func Open(name string, content, index []byte, want func(contig string) bool) (*Reference, error) {
	f, err := text.FromBytes(name, content)
	if err != nil {
		return nil, err
	}
	if !f.Verbatim() {
		if content, err = unpackWanted(f, want); err != nil {
			return nil, err
		}
	} else if ref := fromIndex(content, index, want); ref != nil {
		return ref, nil
	}
	return scan(name, content, want)
}

// unpackWanted returns the file's text less the bases of unwanted contigs.
func unpackWanted(f *text.File, want func(string) bool) ([]byte, error) {
	var kept [][]byte
	in := bufio.NewReaderSize(f.Reader(), 256<<10)
	for keep := true; ; {
		bases, err := in.ReadSlice('>')
		if keep {
			kept = append(kept, bytes.Clone(bytes.TrimSuffix(bases, []byte{'>'})))
		}
		if err == nil {
			var header []byte
			header, err = in.ReadSlice('\n')
			keep = want(contigName(header))
			kept = append(kept, append([]byte{'>'}, header...))
		}
		if errors.Is(err, io.EOF) {
			return bytes.Join(kept, nil), nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
	}
}

func contigName(header []byte) string {
	for name := range bytes.FieldsSeq(header) {
		return string(name)
	}
	return ""
}

func scan(name string, content []byte, want func(string) bool) (*Reference, error) {
	rest := bytes.TrimSpace(content)
	if len(rest) == 0 || rest[0] != '>' {
		return nil, fault.New(fault.MalformedFile, "%s is not FASTA: it should open with a >name line, not %.40q", name, rest[:min(len(rest), 40)])
	}
	// faultAt reports a problem at a part of content.
	faultAt := func(part []byte, format string, args ...any) error {
		return fault.At(name, 1+bytes.Count(content[:cap(content)-cap(part)], []byte{'\n'}), format, args...)
	}
	ref := &Reference{Sequences: map[string]*Sequence{}}
	for len(rest) > 0 {
		header, body, _ := bytes.Cut(rest[1:], []byte{'\n'})
		rest = nil
		if next := bytes.IndexByte(body, '>'); next >= 0 {
			body, rest = body[:next], body[next:]
		}
		contig := contigName(header)
		ref.Names = append(ref.Names, contig)
		switch {
		case bytes.IndexByte(bytes.TrimSpace(header), '\r') >= 0:
			return nil, faultAt(header, "lines end in a lone carriage return; save the file with LF or CRLF line ends")
		case !want(contig):
			continue
		case ref.Sequences[contig] != nil:
			return nil, faultAt(header, "a second contig is named %.60q", contig)
		}
		seq := evenlyWrapped(bytes.TrimSpace(body))
		if seq == nil {
			bases, stray := unwrap(body)
			if stray != nil {
				return nil, faultAt(stray, "%q is not a base", stray[:1])
			}
			seq = NewSequence(bases)
		}
		if len(seq.lines) > math.MaxInt32 {
			return nil, fault.New(fault.LimitExceeded, "%s: contig %.60q is longer than 2 Gb", name, contig)
		}
		ref.Sequences[contig] = seq
	}
	return ref, nil
}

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
