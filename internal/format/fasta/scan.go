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

// scanner builds a Reference from the contigs of a file, one after another.
type scanner struct {
	*Reference
	name string
	want func(string) bool
	// lineOf returns the number of the line that a part of the current contig starts on.
	lineOf func(part []byte) int
}

func newScanner(name string, want func(string) bool) *scanner {
	return &scanner{Reference: &Reference{Sequences: map[string]*Sequence{}}, name: name, want: want}
}

func (s *scanner) notFASTA(opening []byte) error {
	return format.Malformed.Errorf("%s is not FASTA: it should open with a >name line, not %.40q", s.name, opening[:min(len(opening), 40)])
}

// add takes a contig's header, less the ">", and its lines. It returns the sequence, which
// may use those lines in place, or nil if the contig is not wanted.
func (s *scanner) add(header, body []byte) (*Sequence, error) {
	contig := contigName(header)
	s.Names = append(s.Names, contig)
	switch {
	case bytes.IndexByte(bytes.TrimSpace(header), '\r') >= 0:
		return nil, format.Malformed.At(s.name, s.lineOf(header), "lines end in a lone carriage return; save the file with LF or CRLF line ends")
	case !s.want(contig):
		return nil, nil
	case s.Sequences[contig] != nil:
		return nil, format.Malformed.At(s.name, s.lineOf(header), "a second contig is named %.60q", contig)
	}
	seq := evenlyWrapped(bytes.TrimSpace(body))
	if seq == nil {
		bases, stray := unwrap(body)
		if stray != nil {
			return nil, format.Malformed.At(s.name, s.lineOf(stray), "%q is not a base", stray[:1])
		}
		seq = NewSequence(bases)
	}
	if len(seq.lines) > math.MaxInt32 {
		return nil, format.TooLarge.Errorf("%s: contig %.60q is longer than 2 Gb", s.name, contig)
	}
	s.Sequences[contig] = seq
	return seq, nil
}

// linesBefore counts those of whole that end before a part of it.
func linesBefore(whole, part []byte) int {
	return bytes.Count(whole[:cap(whole)-cap(part)], []byte{'\n'})
}

// scan reads a plain file in place.
func (f File) scan(want func(string) bool) (*Reference, error) {
	s := newScanner(f.Name, want)
	s.lineOf = func(part []byte) int { return 1 + linesBefore(f.Content, part) }
	rest := bytes.TrimSpace(f.Content)
	if len(rest) == 0 || rest[0] != '>' {
		return nil, s.notFASTA(rest)
	}
	for len(rest) > 0 {
		header, body, _ := bytes.Cut(rest[1:], []byte{'\n'})
		rest = nil
		if next := bytes.IndexByte(body, '>'); next >= 0 {
			body, rest = body[:next], body[next:]
		}
		if _, err := s.add(header, body); err != nil {
			return nil, err
		}
		if f.Scanned != nil {
			f.Scanned(body)
		}
	}
	return s.Reference, nil
}

// mostUnpacked is how many bytes of a compressed file's contigs are held as they are.
// The rest are packed again, in about a third of their size.
const mostUnpacked = 64 << 20

// unpack streams a compressed file, holding one contig at a time.
func unpack(f *text.File, want func(string) bool) (*Reference, error) {
	s := newScanner(f.Name, want)
	var packer packer
	// parts are the current contig's header, and its lines if it is wanted. They are
	// joined once, since a growing slice would hold a chromosome twice over.
	var parts [][]byte
	var contig []byte
	firstLine, lines, unpacked, wanted := 0, 1, 0, false
	s.lineOf = func(part []byte) int { return firstLine + linesBefore(contig, part) }
	finishContig := func() error {
		if firstLine == 0 {
			return nil
		}
		headerLength := len(parts[0])
		contig, parts = bytes.Join(parts, nil), nil
		seq, err := s.add(contig[:headerLength], contig[headerLength:])
		contig = nil
		switch {
		case seq == nil:
		case unpacked+len(seq.lines) > mostUnpacked:
			packer.pack(seq)
		default:
			seq.lines = bytes.Clone(seq.lines)
			unpacked += len(seq.lines)
		}
		return err
	}
	err := walk(f, func(header []byte) error {
		err := finishContig()
		parts, wanted = [][]byte{header}, want(contigName(header))
		firstLine, lines = lines, lines+1
		return err
	}, func(bases []byte) error {
		if opening := bytes.TrimSpace(bases); firstLine == 0 && len(opening) > 0 {
			return s.notFASTA(opening)
		}
		lines += bytes.Count(bases, []byte{'\n'})
		if wanted {
			parts = append(parts, bytes.Clone(bases))
		}
		return nil
	})
	if err == nil {
		err = finishContig()
	}
	switch {
	case err != nil:
		return nil, err
	case firstLine == 0:
		return nil, s.notFASTA(nil)
	}
	s.packed = packer.finish()
	return s.Reference, nil
}

// walk streams a file as its header lines, less the ">", and the stretches of text
// between them. A stretch is valid only during the call.
func walk(f *text.File, onHeader, onBases func([]byte) error) error {
	for in := bufio.NewReaderSize(f.Reader(), 256<<10); ; {
		lines, err := in.ReadSlice('>')
		problem := onBases(bytes.TrimSuffix(lines, []byte{'>'}))
		if err == nil && problem == nil {
			var header []byte
			header, err = in.ReadBytes('\n')
			problem = onHeader(header)
		}
		switch {
		case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull):
			return err
		case problem != nil || errors.Is(err, io.EOF):
			return problem
		}
	}
}
