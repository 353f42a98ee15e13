package blocks

import (
	"bytes"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
)

// HeadBytes is how much of a text can be looked at before it is dealt out.
const HeadBytes = text.PieceBytes

// Open is New, and reads the Head. By that it refuses what is not text, and finds out
// whether lines end in CR alone.
func Open(name string, stream *text.Stream) (*Reader, error) {
	r := New(name, stream)
	var p text.Piece
	for len(p.Text) < HeadBytes && !r.done {
		var err error
		if r.done, err = stream.Take(&p); err == nil {
			err = stream.Unpack(&p)
		}
		if err != nil {
			return nil, err
		}
	}
	head := p.Text[:min(len(p.Text), HeadBytes)]
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, fault.New(fault.MalformedFile, "%s holds NUL bytes, so it is not text; save it as UTF-8 text", name)
	}
	if r.endsInCR = bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0; r.endsInCR {
		replaceCRs(p.Text)
	}
	r.rest.data = p.Text
	return r, nil
}

// Head returns the whole records within the first HeadBytes, without consuming
// them. It is valid until Each is called.
func (r *Reader) Head(cut Cutter) []byte {
	if r.done {
		r.rest.data = terminate(r.rest.data)
		return r.rest.data
	}
	return r.rest.data[:cut(r.rest.data)]
}

// AllInHead reports whether the file ends with its Head.
func (r *Reader) AllInHead() bool { return r.done }

// Skip consumes the first n bytes of the Head.
func (r *Reader) Skip(n int) {
	r.rest.line += bytes.Count(r.rest.data[:n], []byte{'\n'})
	r.rest.data = r.rest.data[n:]
}

func replaceCRs(text []byte) {
	for i, c := range text {
		if c == '\r' {
			text[i] = '\n'
		}
	}
}
