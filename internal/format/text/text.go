// Package text turns a file as people save it into lines.
//
// A file may be plain, gzip, BGZF or framed Snappy, and may open with a UTF-8 or
// UTF-16 byte order mark. Damage and limits are reported as errors that name the file.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/bgzf"
)

const (
	// MaxLine is the longest line, in bytes: room for a megabase-sized allele.
	MaxLine = 32 << 20
	// MaxExpansion is how many times its size a file may unpack to, plus an allowance for
	// small, repetitive ones. Real files stay below 60; a bomb reaches 1000.
	MaxExpansion       = 200
	expansionAllowance = 64 << 20
	// leadAllowance is how far any first part of a file may run ahead of that ratio,
	// as a masked chromosome does. It has a large bomb refused as quickly as a small one.
	leadAllowance = 512 << 20
)

// headBytes is enough for a byte order mark, or to tell BCF from VCF.
const headBytes = 3

type packing int

const (
	plain packing = iota
	gzipped
	blocked
	snappyFramed
)

// File is an opened text file. It is safe for concurrent use.
type File struct {
	// Name is what messages call the file.
	Name string
	// Size is that of the file as it is stored.
	Size int64
	// BOM tells whether the text opens with a byte order mark.
	BOM bool

	data    io.ReaderAt
	packing packing
	head    []byte
}

// Open finds out how a file is packed, and refuses one that is cut short or
// packed in another way.
func Open(name string, data io.ReaderAt, size int64) (*File, error) {
	f := &File{Name: name, data: data, Size: size}
	head, err := io.ReadAll(io.NewSectionReader(data, 0, min(size, bgzf.HeaderSize)))
	if err != nil {
		return nil, err
	}
	switch {
	case bgzf.BlockSize(head) > 0:
		f.packing = blocked
		tail := make([]byte, len(bgzf.EOF))
		if _, err := data.ReadAt(tail, max(0, size-int64(len(tail)))); err != nil || string(tail) != bgzf.EOF {
			return nil, f.damaged(io.ErrUnexpectedEOF)
		}
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		f.packing = gzipped
	case bytes.HasPrefix(head, []byte(snappyMagic)):
		f.packing = snappyFramed
	default:
		if packer := foreignPacking(head); packer != "" {
			return nil, format.Malformed.Errorf("%s is a %s file; unpack it, or compress it with gzip or bgzip", name, packer)
		}
	}
	if f.packing != plain {
		if head, err = io.ReadAll(io.LimitReader(f.unpacked(), headBytes)); err != nil {
			return nil, err
		}
	}
	f.head = head[:min(len(head), headBytes)]
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		f.BOM = f.BOM || bytes.HasPrefix(head, []byte(mark))
	}
	return f, nil
}

// FromBytes opens text that is already in memory.
func FromBytes(name string, content []byte) (*File, error) {
	return Open(name, bytes.NewReader(content), int64(len(content)))
}

func foreignPacking(head []byte) string {
	for magic, packer := range map[string]string{"BZh": "bzip2", "\xfd7zXZ": "xz", "\x28\xb5\x2f\xfd": "zstd", "PK\x03\x04": "zip"} {
		if bytes.HasPrefix(head, []byte(magic)) {
			return packer
		}
	}
	return ""
}

// Head returns the first three bytes of the file once it is unpacked.
func (f *File) Head() []byte { return f.head }

// Verbatim reports whether the file's bytes are its text.
func (f *File) Verbatim() bool { return f.packing == plain && !f.BOM }

// Reader returns the text from its start.
func (f *File) Reader() io.Reader {
	if f.BOM {
		return transform.NewReader(f.unpacked(), unicode.BOMOverride(transform.Nop))
	}
	return f.unpacked()
}

// EachLine calls visit with each line and its one-based number, until it returns
// false. The line has lost its line end and is valid only during the call.
func (f *File) EachLine(visit func(number int, line []byte) bool) error {
	lines := bufio.NewScanner(f.Reader())
	lines.Buffer(nil, MaxLine)
	number := 1
	for ; lines.Scan() && lines.Err() == nil; number++ {
		if !visit(number, lines.Bytes()) {
			return nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return LineTooLong(f.Name, number)
	}
	return lines.Err()
}

func (f *File) raw() *io.SectionReader { return io.NewSectionReader(f.data, 0, f.Size) }

func (f *File) unpacked() io.Reader {
	if f.packing == plain {
		return f.raw()
	}
	return &unpacker{file: f, packed: f.raw()}
}

// unpacker inflates a file as one stream, within the expansion limit.
type unpacker struct {
	file     *File
	packed   *io.SectionReader
	text     io.Reader
	inflated int64
}

func (u *unpacker) Read(p []byte) (n int, err error) {
	switch {
	case u.text != nil:
	case u.file.packing == snappyFramed:
		u.text = snappy.NewReader(u.packed)
	default:
		text, err := gzip.NewReader(bufio.NewReaderSize(u.packed, readBytes))
		if err != nil {
			return 0, u.file.damaged(err)
		}
		u.text = text
	}
	n, err = u.text.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, u.file.damaged(err)
	}
	u.inflated += int64(n)
	read, _ := u.packed.Seek(0, io.SeekCurrent) // only tells the offset
	if limit := u.file.checkExpansion(read, u.inflated); limit != nil {
		return 0, limit
	}
	return n, err
}

func (f *File) checkExpansion(read, inflated int64) error {
	if inflated > min(expansionAllowance+MaxExpansion*f.Size, leadAllowance+MaxExpansion*read) {
		return format.TooLarge.Errorf("%s unpacks to more than %d times its size", f.Name, MaxExpansion)
	}
	return nil
}

func (f *File) damaged(cause error) error {
	if errors.Is(cause, io.ErrUnexpectedEOF) {
		return format.Malformed.Errorf("%s is truncated: its compressed data ends early; was it copied whole?", f.Name)
	}
	return format.Malformed.Errorf("%s is damaged: its compressed data cannot be read", f.Name).Because(cause)
}

// LineTooLong is the error for a line of over MaxLine bytes.
func LineTooLong(name string, line int) error {
	return format.TooLarge.At(name, line, "the line is longer than %d MiB", MaxLine>>20)
}
