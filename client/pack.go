package client

import (
	"cmp"
	"io"
	"math"
	"net/http"
	"os"

	"github.com/klauspost/compress/s2"
)

// Large annotation inputs travel as Snappy, which spares the network, the hash and the
// store most of their bytes. Unlike gzip or S2, Snappy cannot shrink a file so far that a
// server takes it for a bomb.
const (
	// minPackedBytes is the size from which packing saves a noticeable time.
	minPackedBytes = 16 << 20
	// minLocalShrink is how far a file must shrink to make up for packing it where there is
	// no network. What shrinks less is also slower to pack.
	minLocalShrink = 5
	blockBytes     = 64 << 10
	// blocksAhead keep the cores busy while the stream waits for the server.
	blocksAhead = 64
)

// worthPacking leaves any error for the upload or the server to report.
func worthPacking(handle *os.File, remote bool) bool {
	info, err := handle.Stat()
	if err != nil || info.Size() < minPackedBytes {
		return false
	}
	// The server unpacks only once, so what is already compressed must go as it is.
	head := make([]byte, 512)
	if _, err := handle.ReadAt(head, 0); err != nil || http.DetectContentType(head) != "text/plain; charset=utf-8" {
		return false
	}
	return remote || shrinksWell(handle, info.Size())
}

func shrinksWell(file io.ReaderAt, size int64) bool {
	const samples = 8
	block, packed := make([]byte, blockBytes), 0
	for i := range int64(samples) {
		n, _ := file.ReadAt(block, i*size/samples)
		packed += len(s2.EncodeSnappy(nil, block[:n]))
	}
	return packed*minLocalShrink <= samples*blockBytes
}

func writeContent(w io.Writer, file io.ReaderAt, pack bool) error {
	whole := io.NewSectionReader(file, 0, math.MaxInt64)
	if !pack {
		_, err := io.Copy(w, whole)
		return err
	}
	packed := s2.NewWriter(w, s2.WriterSnappyCompat(), s2.WriterConcurrency(blocksAhead))
	_, err := packed.ReadFrom(whole)
	return cmp.Or(err, packed.Close())
}
