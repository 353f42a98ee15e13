// Package blocks reads a text file as blocks of whole lines, for several
// goroutines to parse at once in constant memory.
//
// The file may be gzip with any number of members. Its text may be UTF-8, with or
// without a byte-order mark, or UTF-16 with one. Lines end in LF or CRLF, or all
// in CR; parsers see LF, perhaps after a CR, and also after the last line.
package blocks

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/truthscore/truthscore/internal/fault"
)

// A gzip stream may grow to freeUnpacked bytes and maxRatio more for each byte
// read. Tables of reads shrink about tenfold and a bomb a thousandfold.
const (
	freeUnpacked = 1 << 30
	maxRatio     = 100
)

// foreign names the formats that people send in place of text or gzip.
var foreign = []struct{ magic, format string }{
	{"PK\x03\x04", "a zip archive or an Excel workbook"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook"},
	{"BZh91AY", "compressed with bzip2"},
	{"\xfd7zXZ", "compressed with xz"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd"},
	{"PAR1\x15", "a Parquet file"},
}

// Unpack returns the content of a file that may be gzip. Errors call it name.
func Unpack(name string, file io.Reader) (io.Reader, error) {
	packed := &countingReader{src: file}
	src := bufio.NewReaderSize(packed, 32<<10) // larger reads bypass the buffer
	magic, err := src.Peek(8)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, f := range foreign {
		if bytes.HasPrefix(magic, []byte(f.magic)) {
			return nil, fault.New(fault.MalformedFile, "%s is %s; send plain text or gzip", name, f.format)
		}
	}
	if !bytes.HasPrefix(magic, []byte("\x1f\x8b")) {
		return src, nil
	}
	z := &gunzipper{name: name, packed: packed}
	if z.src, err = gzip.NewReader(src); err != nil {
		return nil, z.explain(err)
	}
	return z, nil
}

type countingReader struct {
	src io.Reader
	n   int64
	err error
}

func (c *countingReader) Read(p []byte) (n int, err error) {
	n, c.err = c.src.Read(p)
	c.n += int64(n)
	return n, c.err
}

type gunzipper struct {
	name     string
	packed   *countingReader
	src      *gzip.Reader
	unpacked int64
}

func (z *gunzipper) Read(p []byte) (int, error) {
	n, err := z.src.Read(p)
	if z.unpacked += int64(n); z.unpacked > freeUnpacked+maxRatio*z.packed.n {
		return n, fault.New(fault.LimitExceeded, "%s unpacks to more than 1 GiB plus %d times its size; if that is right, send it unpacked", z.name, maxRatio)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = z.explain(err)
	}
	return n, err
}

// explain blames the content, unless the file itself could not be read.
func (z *gunzipper) explain(err error) error {
	if z.packed.err != nil && !errors.Is(z.packed.err, io.EOF) {
		return z.packed.err
	}
	return fault.New(fault.MalformedFile, "%s: its gzip data is damaged or cut short", z.name).Because(err)
}

// Open reads the start of a file. Errors call it name.
func Open(name string, file io.Reader) (*Reader, error) {
	src, err := Unpack(name, file)
	if err != nil {
		return nil, err
	}
	r := &Reader{name: name, src: src, line: 1}
	if err := r.readHead(); err != nil {
		return nil, err
	}
	// The decoder is kept off UTF-8, where it would only copy.
	if bytes.HasPrefix(r.pending, []byte("\xff\xfe")) || bytes.HasPrefix(r.pending, []byte("\xfe\xff")) {
		r.src = transform.NewReader(io.MultiReader(bytes.NewReader(r.pending), src), unicode.BOMOverride(transform.Nop))
		if err := r.readHead(); err != nil {
			return nil, err
		}
	}
	r.pending = bytes.TrimPrefix(r.pending, []byte("\ufeff"))
	if bytes.IndexByte(r.pending, 0) >= 0 {
		return nil, fault.New(fault.MalformedFile, "%s holds NUL bytes, so it is not UTF-8 text; save it as UTF-8", name)
	}
	if bytes.IndexByte(r.pending, '\n') < 0 && bytes.IndexByte(r.pending, '\r') >= 0 {
		replaceCRs(r.pending)
		r.src = crReader{r.src}
	}
	return r, nil
}

func (r *Reader) readHead() (err error) {
	r.done = false
	r.pending, err = r.fill(make([]byte, 0, blockBytes))
	return err
}

// crReader reads a file whose lines end in CR alone, as Excel for Mac wrote them.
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
