package client

import (
	"cmp"
	"io"
	"math"

	"github.com/klauspost/compress/s2"

	"github.com/truthscore/truthscore/internal/format/text"
)

const (
	// minPackedBytes is the size from which packing saves a noticeable time.
	minPackedBytes = 16 << 20
	// blocksAhead, of 64 KiB each, keep the cores busy while the stream waits for the server.
	blocksAhead = 64
)

// writeTo writes what is uploaded of a file. Large annotation inputs go as Snappy, which
// spares the network, the hash and the store most of their bytes. Unlike gzip or S2,
// Snappy cannot shrink a file so far that a server takes it for a bomb.
func (a *attachment) writeTo(w io.Writer) error {
	whole := io.NewSectionReader(a.handle, 0, math.MaxInt64)
	if !a.isReads || !a.isLargeText() {
		_, err := io.Copy(w, whole)
		return err
	}
	packed := s2.NewWriter(w, s2.WriterSnappyCompat(), s2.WriterConcurrency(blocksAhead))
	_, err := packed.ReadFrom(whole)
	return cmp.Or(err, packed.Close())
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
