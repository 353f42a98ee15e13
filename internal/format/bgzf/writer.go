package bgzf

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

// blockContent leaves room for the worst expansion of deflate within 64 KiB.
const blockContent = 0xff00

// A Writer writes BGZF blocks. The output of several Writers may be joined,
// which is why Flush leaves it to the caller to end the file with [EOF].
type Writer struct {
	out     io.Writer
	written int64
	pending []byte
	block   bytes.Buffer
}

// NewWriter returns a Writer that favours speed over size.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// deflaters are shared because each takes most of a megabyte, and a file of many small
// contigs has a Writer for each.
var deflaters = sync.Pool{New: func() any {
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // fails only for an invalid level
	return deflater
}}

// Offset returns where the next byte written will lie.
func (w *Writer) Offset() Offset { return Offset(len(w.pending)).After(int(w.written)) }

func (w *Writer) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), blockContent-len(w.pending))
		w.pending, rest = append(w.pending, rest[:n]...), rest[n:]
		if len(w.pending) == blockContent {
			if err := w.Flush(); err != nil {
				return 0, err
			}
		}
	}
	return len(p), nil
}

// Flush ends the current block.
func (w *Writer) Flush() error {
	if len(w.pending) == 0 {
		return nil
	}
	w.block.Reset()
	w.block.WriteString(opening + "\x00\x00")
	deflater := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(deflater)
	deflater.Reset(&w.block)
	if _, err := deflater.Write(w.pending); err != nil {
		return err
	}
	if err := deflater.Close(); err != nil {
		return err
	}
	block := binary.LittleEndian.AppendUint32(w.block.Bytes(), crc32.ChecksumIEEE(w.pending))
	block = binary.LittleEndian.AppendUint32(block, uint32(len(w.pending)))
	binary.LittleEndian.PutUint16(block[len(opening):], uint16(len(block)-1))
	w.pending = w.pending[:0]
	w.written += int64(len(block))
	_, err := w.out.Write(block)
	return err
}

// Close flushes and ends the file.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(w.out, EOF)
	return err
}
