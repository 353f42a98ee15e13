// Package fasta gives random access to the contigs of a FASTA file.
//
// A contig's name is its header up to the first space. Lines may have any
// width, either case and either line end. A samtools .fai index only saves a
// scan: it is checked against the file, and ignored if it does not fit.
package fasta

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/truthscore/truthscore/internal/format"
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
	keep := true
	err := walk(f, func(header []byte) {
		keep, kept = want(contigName(header)), append(kept, []byte{'>'}, header)
	}, func(lines []byte) {
		if keep {
			kept = append(kept, bytes.Clone(lines))
		}
	})
	if err != nil {
		return nil, err
	}
	return bytes.Join(kept, nil), nil
}

// walk streams a file as its header lines, less the ">", and the stretches of text
// between them. A stretch is valid only during the call.
func walk(f *text.File, onHeader, onBases func([]byte)) error {
	for in := bufio.NewReaderSize(f.Reader(), 256<<10); ; {
		lines, err := in.ReadSlice('>')
		onBases(bytes.TrimSuffix(lines, []byte{'>'}))
		if err == nil {
			var header []byte
			header, err = in.ReadBytes('\n')
			onHeader(header)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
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
		return nil, format.Malformed.Errorf("%s is not FASTA: it should open with a >name line, not %.40q", name, rest[:min(len(rest), 40)])
	}
	// errorAt reports a problem at a part of content.
	errorAt := func(part []byte, problem string, args ...any) error {
		return format.Malformed.At(name, 1+bytes.Count(content[:cap(content)-cap(part)], []byte{'\n'}), problem, args...)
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
			return nil, errorAt(header, "lines end in a lone carriage return; save the file with LF or CRLF line ends")
		case !want(contig):
			continue
		case ref.Sequences[contig] != nil:
			return nil, errorAt(header, "a second contig is named %.60q", contig)
		}
		seq := evenlyWrapped(bytes.TrimSpace(body))
		if seq == nil {
			bases, stray := unwrap(body)
			if stray != nil {
				return nil, errorAt(stray, "%q is not a base", stray[:1])
			}
			seq = NewSequence(bases)
		}
		if len(seq.lines) > math.MaxInt32 {
			return nil, format.TooLarge.Errorf("%s: contig %.60q is longer than 2 Gb", name, contig)
		}
		ref.Sequences[contig] = seq
	}
	return ref, nil
}
