// Package tabix writes and reads the index of a BGZF-compressed VCF, as .tbi
// (https://samtools.github.io/hts-specs/tabix.pdf) or as .csi (CSIv1.pdf there).
//
// biogo/hts reads both kinds and writes .csi. It does not write .tbi here, because its
// builder takes every record for a new contig.
package tabix

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

const (
	windowBits   = 14
	positionBits = 29
)

// ErrTooLong reports a position that a .tbi cannot hold.
var ErrTooLong = errors.New("tabix cannot index positions past 2^29")

// Contig is the index of one contig's records.
type Contig struct {
	Name string
	// BaseOffset is how many bytes of the file come before the blocks that the offsets
	// given to Add count from, so that contigs can be compressed apart.
	BaseOffset int

	records int
	bins    map[uint32]*[]bgzf.Chunk
	lastBin uint32
	last    *[]bgzf.Chunk
	// windows holds, for each 2^windowBits bases, where the first record that overlaps or
	// follows them begins, and where the last that starts in them ends, if any does.
	windows []bgzf.Chunk
}

// Add notes a record that covers the bases [start, end) and lies at [from, to)
// in the file. Records must come in order of start.
func (c *Contig) Add(start, end int, from, to bgzf.Offset) {
	start = max(start, 0)
	end = max(end, start+1)
	c.records++
	for len(c.windows) <= (end-1)>>windowBits {
		c.windows = append(c.windows, bgzf.Chunk{From: from})
	}
	c.windows[start>>windowBits].To = to
	if !c.isTooLong() {
		c.addToBin(binOf(start, end), from, to)
	}
}

func (c *Contig) isTooLong() bool { return len(c.windows) > 1<<(positionBits-windowBits) }

// Encode returns the index of the contigs, which are in the order of the VCF, and the
// suffix of its file: ".tbi", which every tool reads, or ".csi" if a position is past
// what that can hold.
func Encode(contigs []*Contig) (index []byte, suffix string, err error) {
	var content []byte
	suffix = ".tbi"
	if slices.ContainsFunc(contigs, (*Contig).isTooLong) {
		suffix = ".csi"
		content, err = encodeCSI(contigs)
	} else {
		content = encodeTBI(contigs)
	}
	var out bytes.Buffer
	w := bgzf.NewWriter(&out)
	_, written := w.Write(content)
	err = errors.Join(err, written, w.Close())
	return out.Bytes(), suffix, err
}

// Write is Encode for a reader that takes only a .tbi, as hap.py does.
func Write(out io.Writer, contigs []*Contig) error {
	index, suffix, err := Encode(contigs)
	if suffix != ".tbi" {
		return ErrTooLong
	}
	if err == nil {
		_, err = out.Write(index)
	}
	return err
}
