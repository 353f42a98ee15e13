package client

import (
	"cmp"
	"io"
	"math"

	"github.com/klauspost/compress/s2"

	"github.com/truthscore/truthscore/internal/format/text"
)

// minPackedBytes is the size from which packing saves a noticeable time.
const minPackedBytes = 16 << 20

// content returns what to upload of a file. Large annotation inputs go as Snappy: they
// shrink several times, faster than a server could hash and store them whole. Unlike
// gzip or S2, Snappy cannot shrink a file so far that a server takes it for a bomb.
func (a *attachment) content() io.ReadCloser {
	whole := io.NewSectionReader(a.handle, 0, math.MaxInt64)
	if !a.isReads || !a.isLargeText() {
		return io.NopCloser(whole)
	}
	packed, sink := io.Pipe()
	go func() { // ends when packed is closed
		w := s2.NewWriter(sink, s2.WriterSnappyCompat())
		_, err := w.ReadFrom(whole)
		sink.CloseWithError(cmp.Or(err, w.Close()))
	}()
	return packed
}

// isLargeText leaves any error for the upload or the server to report.
func (a *attachment) isLargeText() bool {
	info, err := a.handle.Stat()
	if err != nil || info.Size() < minPackedBytes {
		return false
	}
	file, err := text.Open(a.path, a.handle, info.Size())
	return err == nil && file.Verbatim()
}
