package bgzf

import (
	"encoding/binary"
	"io"
)

// Start is where a block starts, in the file and in its inflated content.
type Start struct{ Stored, Inflated int }

// ListBlocks returns the start of every block of a file, and then the file's end.
//
// gzi is the content of the index that bgzip writes, or nil. It spares reading the
// header of each block that it lists, and is believed if its last entry leads from block
// to block to the end of the file.
func ListBlocks(file io.ReaderAt, size int, gzi []byte) ([]Start, error) {
	const entryBytes = 16
	starts := make([]Start, 1, 4+len(gzi)/entryBytes)
	if len(gzi) > 0 && (len(gzi)%entryBytes != 8 || binary.LittleEndian.Uint64(gzi) != uint64(len(gzi)/entryBytes)) {
		return nil, ErrCorrupt
	}
	for at := 8; at < len(gzi); at += entryBytes {
		last, next := starts[len(starts)-1], Start{int(binary.LittleEndian.Uint64(gzi[at:])), int(binary.LittleEndian.Uint64(gzi[at+8:]))}
		if next.Stored <= last.Stored || next.Stored > size || uint(next.Inflated-last.Inflated) > maxInflated {
			return nil, ErrCorrupt
		}
		starts = append(starts, next)
	}
	var header [HeaderSize]byte
	var trailer [trailerSize]byte
	for last := starts[len(starts)-1]; last.Stored < size; last = starts[len(starts)-1] {
		_, err := file.ReadAt(header[:], int64(last.Stored))
		end := last.Stored + BlockSize(header[:])
		if err != nil || end == last.Stored || end > size {
			return nil, ErrCorrupt
		}
		if _, err := file.ReadAt(trailer[:], int64(end-trailerSize)); err != nil || InflatedSize(trailer[:]) > maxInflated {
			return nil, ErrCorrupt
		}
		starts = append(starts, Start{end, last.Inflated + InflatedSize(trailer[:])})
	}
	return starts, nil
}
