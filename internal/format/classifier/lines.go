package classifier

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/blocks"
)

var errCutShort = errors.New("the last line has no newline, so the file may be cut short; run the classifier again or, if it is whole, add one")

// unclassified is the taxid field of a read that is flagged so. Its capacity lets a
// caller load it as a word.
var unclassified = append(make([]byte, 0, 8), '0')

// Each hands the file to handle in blocks, on goroutines numbered from 0 to workers-1.
// The rows of one of Centrifuge's calls are never split between blocks.
func (f *File) Each(ctx context.Context, workers int, handle func(worker int, lines *Lines) error) error {
	cut := blocks.AtLines
	if f.matches != absent {
		cut = f.beforeLastRead
	}
	return f.text.Each(ctx, workers, cut, func(worker int, b blocks.Block) error {
		// A taxid that a crash has cut from 1280 to 12 is still a taxid.
		if b.Unended && f.coverage != UnknownCoverage {
			return format.Locate(f.text.Name(), b.Line+bytes.Count(b.Data, []byte{'\n'})-1, errCutShort)
		}
		return handle(worker, &Lines{file: f, block: b, rest: b.Data, Number: b.Line - 1})
	})
}

// beforeLastRead is a Cutter that leaves out the last read's rows, as more may follow.
func (f *File) beforeLastRead(data []byte) int {
	var last []byte
	end := blocks.AtLines(data)
	for end > 0 {
		start := blocks.AtLines(data[:end-1])
		if line := bytes.TrimSuffix(data[start:end-1], []byte{'\r'}); !isRemark(line, f.separator) {
			id := f.field(line, f.id)
			if last != nil && !bytes.Equal(id, last) {
				break
			}
			last = id
		}
		end = start
	}
	return end
}

// Lines steps through the reads of a block. Its slices point into the block, and must
// not be changed.
type Lines struct {
	// Number is the one-based number of the current line.
	Number int
	// ID is the read id up to its first space, less a final "/1" or "/2".
	ID []byte
	// Mate is 1 or 2 if the id had that suffix, and else 0.
	Mate uint8
	// Taxid is the taxid field, or "0" if the line is flagged as unclassified.
	Taxid []byte
	// Continues tells that the line is one more match of the read on the line before.
	Continues bool

	file        *File
	block       blocks.Block
	line, rest  []byte
	matchesLeft int
	err         error
}

// Next moves to the next line that holds a read. It returns false at the block's end,
// and at a bad line.
func (l *Lines) Next() bool {
	for len(l.rest) > 0 {
		end := bytes.IndexByte(l.rest, '\n')
		line := l.rest[:end]
		if end > 0 && line[end-1] == '\r' {
			line = line[:end-1]
		}
		line = bytes.TrimPrefix(line, []byte("\ufeff")) // Files that were joined keep theirs.
		l.line, l.rest = line, l.rest[end+1:]
		l.Number++
		// The first byte rules out a remark on most lines, and is quicker to test.
		mayBeRemark := len(line) == 0 || line[0] <= ',' || line[0] == '@'
		if mayBeRemark && isRemark(line, l.file.separator) || bytes.Equal(line, l.file.header) || l.file.isTotal(line) {
			if l.file.Format == Bioboxes && isSampleID(line) && (l.file.namesSample || l.ID != nil || l.block.Line > l.file.firstLine) {
				l.err = errSecondSample
				return false
			}
			continue
		}
		l.err = l.parse(line)
		return l.err == nil
	}
	return false
}

// isTotal reports whether a line is the sums that a spreadsheet's user put below the reads.
func (f *File) isTotal(line []byte) bool {
	const total = "total"
	return f.coverage == UnknownCoverage && len(line) > len(total) && line[len(total)] == f.separator && hasPrefixFold(line, total)
}

// Err returns what was wrong with the line at which Next stopped, if anything.
func (l *Lines) Err() error {
	if l.err == nil {
		return nil
	}
	return l.Locate(l.err)
}

// Locate places an error at the current line.
func (l *Lines) Locate(err error) error {
	if l.file.flags == "" && len(l.ID) == 1 && bytes.ContainsAny(l.ID, "CU") {
		err = fmt.Errorf("%w; if this is Kraken's or Kaiju's output, give its format", err)
	}
	return format.Locate(l.file.text.Name(), l.Number, err)
}

// AwaitTurn returns once the handler of the block before has. See [blocks.Block.AwaitTurn].
func (l *Lines) AwaitTurn() { l.block.AwaitTurn() }

func (l *Lines) parse(line []byte) error {
	f := l.file
	var id []byte
	column, isUnclassified := 0, false
	if f.flags != "" {
		if len(line) < 2 || line[1] != f.separator || line[0] != f.flags[0] && line[0] != f.flags[1] {
			return fmt.Errorf("the first field is %.40q, and not %c or %c; is this the per-read output of %s?", f.field(line, 0), f.flags[0], f.flags[1], f.Format)
		}
		column, isUnclassified, line = 1, line[0] == f.flags[1], line[2:]
	}
	for last := max(f.id, f.taxid); column <= last; column++ {
		if line == nil {
			return fmt.Errorf("the line has too few fields for the format %s; are they separated by tabs?", f.Format)
		}
		var field []byte
		field, line = cutField(line, f.separator)
		switch column {
		case f.id:
			id = field
		case f.taxid:
			l.Taxid = unquote(field)
		}
	}
	if isUnclassified {
		l.Taxid = unclassified
	}
	id, mate := splitMate(unquote(id))
	switch {
	case len(id) == 0:
		return errors.New("the line has no read id")
	case f.twoFields != nil && len(bytes.Trim(line, " \t,")) > 0:
		return f.twoFields
	case f.matches != absent:
		if err := l.countMatch(mate == l.Mate && bytes.Equal(id, l.ID)); err != nil {
			return err
		}
	}
	l.ID, l.Mate = id, mate
	return nil
}

// countMatch tells a read's further matches from its mate's, which can have the same id.
func (l *Lines) countMatch(sameRead bool) error {
	field := l.file.field(l.line, l.file.matches)
	matches, err := strconv.Atoi(string(bytes.TrimSpace(field)))
	if err != nil {
		return fmt.Errorf("numMatches is %.40q, and not a whole number; does the line have too few fields?", field)
	}
	l.Continues = sameRead && l.matchesLeft > 0
	if !l.Continues {
		l.matchesLeft = matches
	}
	l.matchesLeft--
	return nil
}

// Length returns the length of the current read, or of its first mate, or 0 if the
// line does not tell.
func (l *Lines) Length() uint32 {
	if l.file.length == absent {
		return 0
	}
	first, _ := cutField(l.file.field(l.line, l.file.length), '|')
	length, err := strconv.ParseFloat(string(bytes.TrimSpace(first)), 64) // R writes 100000 as 1e+05.
	if err != nil || length < 1 || length > math.MaxUint32 || length != math.Trunc(length) {
		return 0
	}
	return uint32(length)
}

// field returns a line's field, which is empty if there are too few.
func (f *File) field(line []byte, column int) (field []byte) {
	for range column + 1 {
		field, line = cutField(line, f.separator)
	}
	return unquote(field)
}

// cutField returns the first field and the rest, which is nil after the last field.
func cutField(line []byte, separator byte) (field, rest []byte) {
	if separator == ',' && len(line) > 0 && line[0] == '"' {
		return cutQuoted(line)
	}
	if end := bytes.IndexByte(line, separator); end >= 0 { // bytes.Cut is slower, and this runs several times a read.
		return line[:end], line[end+1:]
	}
	return line, nil
}

// cutQuoted is cutField for CSV, in which a comma between quotes is text.
func cutQuoted(line []byte) (field, rest []byte) {
	quoted := false
	for i, b := range line {
		if b == '"' {
			quoted = !quoted
		} else if b == ',' && !quoted {
			return line[:i], line[i+1:]
		}
	}
	return line, nil
}

// unquote removes the quotes that R and spreadsheets put around text.
func unquote(field []byte) []byte {
	if n := len(field); n > 1 && field[0] == '"' && field[n-1] == '"' {
		return field[1 : n-1]
	}
	return field
}

func splitMate(field []byte) (id []byte, mate uint8) {
	id, _ = cutField(field, ' ')
	if n := len(id); n > 2 && id[n-2] == '/' && (id[n-1] == '1' || id[n-1] == '2') {
		return id[:n-2], id[n-1] - '0'
	}
	return id, 0
}
