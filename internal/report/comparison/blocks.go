package comparison

import (
	"bytes"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/truthscore/truthscore/internal/parallel"
)

// block appends a stretch of a file's text. A file is a list of blocks, which are
// formatted and compressed on all cores and then written in order.
type block func(b []byte) []byte

func writePlain(out io.Writer, blocks []block) error {
	return writeBlocks(out, blocks, func(buffer *bytes.Buffer, text block) error {
		_, err := buffer.Write(text(buffer.AvailableBuffer()))
		return err
	})
}

type compressor struct {
	text []byte
	gzip *gzip.Writer
}

var compressors = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // fails only for an invalid level
	return &compressor{gzip: w}
}}

// writeGzip makes each block a gzip member, as bgzip does.
func writeGzip(out io.Writer, blocks []block) error {
	return writeBlocks(out, blocks, func(buffer *bytes.Buffer, text block) error {
		c := compressors.Get().(*compressor)
		defer compressors.Put(c)
		c.text = text(c.text[:0])
		c.gzip.Reset(buffer)
		if _, err := c.gzip.Write(c.text); err != nil {
			return err
		}
		return c.gzip.Close()
	})
}

func writeBlocks(out io.Writer, blocks []block, encode func(*bytes.Buffer, block) error) error {
	buffers := make([]bytes.Buffer, 8*runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(blocks, len(buffers)) {
		if err := parallel.Each(len(batch), func(i int) error { return encode(&buffers[i], batch[i]) }); err != nil {
			return err
		}
		for i := range batch {
			if _, err := buffers[i].WriteTo(out); err != nil {
				return err
			}
		}
	}
	return nil
}
