package tabix

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	hts "github.com/biogo/hts/bgzf"
	"github.com/biogo/hts/bgzf/index"
	"github.com/biogo/hts/csi"
	tbi "github.com/biogo/hts/tabix"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

// Index is a .tbi or .csi that has been read.
type Index struct {
	// Names are those of the contigs, by number. A BCF's index leaves them to its header.
	Names []string

	contigs interface {
		NumRefs() int
		ReferenceStats(id int) (index.ReferenceStats, bool)
	}
	chunks func(id, start, end int) []hts.Chunk
}

// Read reads an index that has been inflated.
func Read(content []byte) (_ *Index, err error) {
	defer func() { // biogo believes every count that it reads
		if problem := recover(); problem != nil {
			err = fmt.Errorf("the index is damaged: %v", problem)
		}
	}()
	if bytes.HasPrefix(content, []byte("CSI")) {
		return readCSI(content)
	}
	return readTBI(content)
}

func readTBI(content []byte) (*Index, error) {
	read, err := tbi.ReadFrom(bytes.NewReader(content))
	if read == nil {
		return nil, errors.Join(err, errors.New("the index has no contig"))
	}
	return &Index{Names: read.Names(), contigs: read, chunks: func(id, start, end int) []hts.Chunk {
		chunks, _ := read.Chunks(read.Names()[id], start, min(end, 1<<positionBits)) // fails only past the last record
		return chunks
	}}, nil
}

func readCSI(content []byte) (*Index, error) {
	read, err := csi.ReadFrom(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	x := &Index{contigs: read, chunks: read.Chunks}
	if len(read.Auxilliary) > columnsBytes {
		x.Names = strings.Split(strings.TrimSuffix(string(read.Auxilliary[columnsBytes:]), "\x00"), "\x00")
	}
	return x, nil
}

// Extent returns where a contig's records lie. It reports false if the contig has none,
// or if the index does not say.
func (x *Index) Extent(id int) (bgzf.Chunk, bool) {
	if id >= x.contigs.NumRefs() {
		return bgzf.Chunk{}, false
	}
	stats, known := x.contigs.ReferenceStats(id)
	return chunkOf(stats.Chunk), known
}

// Chunks returns, in the file's order, chunks that hold every record of a contig that
// overlaps the bases [start, end), and perhaps others of that contig.
func (x *Index) Chunks(id, start, end int) (chunks []bgzf.Chunk) {
	for _, found := range x.chunks(id, start, end) {
		next := chunkOf(found)
		// Chunks that share a block are joined, so that it is inflated once.
		if last := len(chunks) - 1; last >= 0 && next.From.Block() <= chunks[last].To.Block() {
			chunks[last].To = max(chunks[last].To, next.To)
		} else {
			chunks = append(chunks, next)
		}
	}
	return chunks
}

func chunkOf(c hts.Chunk) bgzf.Chunk {
	return bgzf.Chunk{From: bgzf.OffsetOf(c.Begin), To: bgzf.OffsetOf(c.End)}
}
