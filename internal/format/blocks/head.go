package blocks

import (
	"bytes"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/text"
)

// HeadBytes is how much of a text can be looked at before it is handed out.
const HeadBytes = text.BufferBytes

// Open is New, and reads the Head. By that it refuses what is not text, and finds out
// whether lines end in CR alone.
func Open(name string, stream *text.Stream) (*Reader, error) {
	r := New(name, stream)
	// A folder can hold thousands of small files, so each keeps only the bytes that it has.
	p := buffers.Get().(*text.Buffer)
	defer buffers.Put(p)
	p.Text = p.Text[:0]
	for len(p.Text) < HeadBytes && !r.done {
		var err error
		if r.done, err = stream.Take(p); err == nil {
			err = stream.Unpack(p)
		}
		if err != nil {
			return nil, err
		}
	}
	head := p.Text[:min(len(p.Text), HeadBytes)]
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, format.Malformed.Errorf("%s holds NUL bytes, so it is not text; save it as UTF-8 text", name)
	}
	r.endsInCR = bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0
	if r.endsInCR {
		replaceCRs(p.Text)
	}
	r.rest.data = bytes.Clone(p.Text)
	return r, nil
}

// Head returns the whole records within the first HeadBytes, without consuming
// them. It is valid until Each is called.
func (r *Reader) Head(cut Cutter) []byte {
	if r.done {
		ended := terminate(r.rest.data)
		r.rest.data, r.unended = ended, r.unended || len(ended) > len(r.rest.data)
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
