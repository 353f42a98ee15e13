// Package blocks deals out a text as numbered blocks of whole records, for several
// goroutines to parse at once in constant memory. The caller says where records
// end, so one may span lines, as a quoted field of a table does.
//
// Lines end in LF or CRLF, or all in CR. Parsers see LF, perhaps after a CR, and
// also after the last line.
package blocks

import (
	"bytes"
	"io"

	"github.com/truthscore/truthscore/internal/fault"
)

// Open reads the start of a text. Errors call it name.
func Open(name string, text io.Reader) (*Reader, error) {
	r := &Reader{name: name, src: text, line: 1}
	var err error
	if r.pending, err = r.fill(make([]byte, 0, blockBytes+Padding)); err != nil {
		return nil, err
	}
	if bytes.IndexByte(r.pending, 0) >= 0 {
		return nil, fault.New(fault.MalformedFile, "%s holds NUL bytes, so it is not text; save it as UTF-8 text", name)
	}
	if bytes.IndexByte(r.pending, '\n') < 0 && bytes.IndexByte(r.pending, '\r') >= 0 {
		replaceCRs(r.pending)
		r.src = crReader{text}
	}
	return r, nil
}

// crReader reads a text whose lines end in CR alone, as Excel for Mac wrote them.
type crReader struct{ src io.Reader }

func (c crReader) Read(p []byte) (int, error) {
	n, err := c.src.Read(p)
	replaceCRs(p[:n])
	return n, err
}

func replaceCRs(text []byte) {
	for i, c := range text {
		if c == '\r' {
			text[i] = '\n'
		}
	}
}
