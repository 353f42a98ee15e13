// Package blocks hands out a text as numbered blocks of whole records, for several
// goroutines to parse at once in constant memory. The caller says where records
// end, so one may span lines, as a quoted field of a table does.
//
// Parsers see LF, perhaps after a CR, and also after the last line.
package blocks

import (
	"bytes"
	"iter"

	"github.com/truthscore/truthscore/internal/format/text"
)

// Padding is the spare capacity after a block's data, so that from any place in it a
// parser may load a word at any 16-bit offset, with no check of bounds.
const Padding = 1<<16 + 8

// Reader is an opened text.
type Reader struct {
	name   string
	stream *text.Stream
	rest   remainder
	done   bool // stream has ended
	// unended tells that Head added the last LF.
	unended bool
	// endsInCR tells that lines end in CR alone, as Excel for Mac wrote them.
	endsInCR bool
}

// New returns a Reader that has read nothing yet. Errors call the text name.
func New(name string, stream *text.Stream) *Reader {
	return &Reader{name: name, stream: stream, rest: remainder{line: 1}}
}

// Name returns what errors call the file.
func (r *Reader) Name() string { return r.name }

// Cutter returns the length of the whole records that data starts with.
type Cutter func(data []byte) int

// AtLines is the Cutter of a format with one record to a line.
func AtLines(data []byte) int { return bytes.LastIndexByte(data, '\n') + 1 }

// Block is a run of whole records. It is its handler's until that returns.
type Block struct {
	// Data ends in LF and has Padding bytes of capacity after that.
	Data []byte
	// Line is the one-based number of the first line.
	Line int
	// Unended tells that the file ends with this block, and was saved without that LF.
	Unended bool

	earlier <-chan struct{}
}

// Lines yields each line's number and its text without the line end.
func (b Block) Lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for number, data := b.Line, b.Data; len(data) > 0; number++ {
			end := bytes.IndexByte(data, '\n')
			line := data[:end]
			if end > 0 && line[end-1] == '\r' {
				line = line[:end-1]
			}
			if !yield(number, line) {
				return
			}
			data = data[end+1:]
		}
	}
}

// AwaitTurn returns once the handler of the block before has. If every handler
// calls it before it succeeds, what they do afterwards runs in the file's order
// and needs no lock.
func (b Block) AwaitTurn() { <-b.earlier }

func terminate(data []byte) []byte {
	if len(data) > 0 && data[len(data)-1] != '\n' {
		return append(data, '\n')
	}
	return data
}
