package bgzf

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/truthscore/truthscore/internal/parallel"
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

var inflaters = sync.Pool{New: func() any { return new(Inflater) }}

// InflateBetween fills content, which has the length that they give it, with the block of
// a file that lies between two starts.
func InflateBetween(content, file []byte, from, to Start) error {
	inflater := inflaters.Get().(*Inflater)
	defer inflaters.Put(inflater)
	stored := file[from.Stored:to.Stored]
	size := BlockSize(stored) // an index may leave out the empty blocks that follow
	if size == 0 || size > len(stored) || InflatedSize(stored[:size]) != len(content) {
		return ErrCorrupt
	}
	_, err := inflater.Append(content[:0], stored[:size])
	return err
}

// InflateAll returns the content of a file, which may be at most limit bytes. It uses all cores.
func InflateAll(file []byte, limit int) ([]byte, error) {
	starts, err := ListBlocks(bytes.NewReader(file), len(file), nil)
	if err != nil {
		return nil, err
	}
	size := starts[len(starts)-1].Inflated
	if size > limit {
		return nil, fmt.Errorf("a BGZF file holds more than %d bytes", limit)
	}
	content := make([]byte, size)
	return content, parallel.Each(len(starts)-1, func(i int) error {
		return InflateBetween(content[starts[i].Inflated:starts[i+1].Inflated], file, starts[i], starts[i+1])
	})
}
