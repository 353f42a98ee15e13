package bed

import (
	"bufio"
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/text"
)

// Scan calls visit with each interval, its one-based line and its fourth column, which
// is nil if there is none. The slices are valid only during the call.
//
// It returns the number of irregularities, which stricter tools stumble over: a byte
// order mark, and lines that end in CR alone or are neither comments nor tab-separated
// intervals.
func Scan(f *text.File, visit func(line int, contig []byte, i Interval, name []byte) error) (irregular int, err error) {
	s := scanner{}
	if f.BOM {
		s.irregular++
	}
	in := bufio.NewScanner(f.Reader())
	in.Buffer(make([]byte, 64<<10), text.MaxLine)
	in.Split(splitWholeLines)
	for in.Scan() && in.Err() == nil {
		for s.rest = in.Bytes(); len(s.rest) > 0; {
			s.line++
			if !s.readPlainLine() {
				if err := s.readAnyLine(); err != nil {
					return 0, format.Locate(f.Name, s.line, err)
				}
			}
			if s.contig == nil {
				continue
			}
			s.started = true
			if err := visit(s.line, s.contig, s.interval, s.name); err != nil {
				return 0, err
			}
		}
	}
	if errors.Is(in.Err(), bufio.ErrTooLong) {
		return 0, text.LineTooLong(f.Name, s.line+1)
	}
	return s.irregular, in.Err()
}

// splitWholeLines takes as many lines as it can. A CR at the very end of the data may
// be half of a CRLF, so it ends no line yet.
func splitWholeLines(data []byte, atEOF bool) (advance int, lines []byte, _ error) {
	advance = bytes.LastIndexByte(data, '\n') + 1
	switch {
	case atEOF:
		advance = len(data)
	case advance == 0 && len(data) > 0:
		advance = bytes.LastIndexByte(data[:len(data)-1], '\r') + 1
	}
	if advance == 0 {
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}

type scanner struct {
	rest            []byte
	line, irregular int
	// started tells that an interval has been read, after which no line is a title.
	started bool

	// These are the latest line's. The contig is nil if it has no interval.
	contig, name []byte
	interval     Interval
}

// readPlainLine takes the next line if it is three tab-separated columns and an LF.
// Stratifications have tens of millions of these.
func (s *scanner) readPlainLine() bool {
	data, at := s.rest, 0
	for at < len(data) && data[at] > '#' {
		at++
	}
	contig := data[:at]
	var bounds [2]int
	for i := range bounds {
		if at == len(data) || data[at] != '\t' {
			return false
		}
		at++
		first, number := at, 0
		for ; at < len(data) && data[at]-'0' <= 9; at++ {
			number = number*10 + int(data[at]-'0')
		}
		if at == first || at-first > 9 {
			return false
		}
		bounds[i] = number
	}
	if len(contig) == 0 || at == len(data) || data[at] != '\n' || bounds[0] > bounds[1] {
		return false
	}
	s.contig, s.interval, s.name, s.rest = contig, Interval{int32(bounds[0]), int32(bounds[1])}, nil, data[at+1:]
	return true
}

func (s *scanner) readAnyLine() error {
	line := s.cutLine()
	s.contig = nil
	if bytes.HasPrefix(line, []byte("#")) {
		return nil
	}
	var fields [4][]byte
	count := 0
	for field := range bytes.FieldsSeq(line) {
		fields[count] = field
		count++
		if count == len(fields) {
			break
		}
	}
	if count == 0 || string(fields[0]) == "track" || string(fields[0]) == "browser" || !s.started && isTitleRow(fields) {
		s.irregular++
		return nil
	}
	start, startErr := strconv.ParseUint(string(fields[1]), 10, 63)
	end, endErr := strconv.ParseUint(string(fields[2]), 10, 63)
	if startErr != nil || endErr != nil || start > end || bytes.IndexByte(fields[0], '"') >= 0 {
		return format.Malformed.Errorf("want a contig, a start and an end no smaller, separated by tabs; found %.60q", line)
	}
	s.contig, s.interval, s.name = fields[0], Interval{int32(min(start, math.MaxInt32)), int32(min(end, math.MaxInt32))}, fields[3]
	switch tabs := bytes.Count(line, []byte{'\t'}); {
	case tabs < 2:
		s.irregular++
	case tabs > 2:
		s.name = fourthColumn(line)
	}
	return nil
}

// cutLine takes the next line, and returns it without its end.
func (s *scanner) cutLine() []byte {
	line, end := s.rest, bytes.IndexAny(s.rest, "\r\n")
	switch {
	case end < 0:
		s.rest = nil
		return line
	case bytes.HasPrefix(line[end:], []byte("\r\n")):
		s.rest = line[end+2:]
	case line[end] == '\r':
		s.rest = line[end+1:]
		s.irregular++
	default:
		s.rest = line[end+1:]
	}
	return line[:end]
}

// fourthColumn returns that of a tab-separated line, where it may hold spaces.
func fourthColumn(line []byte) []byte {
	var column []byte
	for range 4 {
		column, line, _ = bytes.Cut(line, []byte{'\t'})
	}
	return bytes.TrimSpace(column)
}

func isTitleRow(fields [4][]byte) bool {
	return fields[2] != nil && bytes.Contains(bytes.ToLower(fields[1]), []byte("start")) && !bytes.ContainsAny(fields[2], "0123456789")
}
