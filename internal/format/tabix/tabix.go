// Package tabix writes the index of a BGZF-compressed VCF
// (https://samtools.github.io/hts-specs/tabix.pdf).
//
// It stands in for biogo/hts, whose builder takes every record for a new contig.
package tabix

import (
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

const (
	windowBits   = 14
	positionBits = 29
	formatVCF    = 2
)

// ErrTooLong reports a position that the format cannot hold.
var ErrTooLong = errors.New("tabix cannot index positions past 2^29")

// Contig is the index of one contig's records.
type Contig struct {
	Name string
	// Skew is how many bytes of the file come before the blocks that the offsets
	// given to Add count from, so that contigs can be compressed apart.
	Skew int

	bins    map[uint32]*[]chunk
	lastBin uint32
	last    *[]chunk
	windows []bgzf.Offset
	tooLong bool
}

type chunk struct{ from, to bgzf.Offset }

// Add notes a record that covers the bases [start, end) and lies at [from, to)
// in the file. Records must come in order of start.
func (c *Contig) Add(start, end int, from, to bgzf.Offset) {
	end = max(end, start+1)
	if start < 0 || end > 1<<positionBits {
		c.tooLong = true
		return
	}
	if bin := binOf(start, end); c.last == nil || bin != c.lastBin {
		if c.bins == nil {
			c.bins = map[uint32]*[]chunk{}
		}
		if c.bins[bin] == nil {
			c.bins[bin] = new([]chunk)
		}
		c.lastBin, c.last = bin, c.bins[bin]
		*c.last = append(*c.last, chunk{from: from})
	}
	(*c.last)[len(*c.last)-1].to = to
	for len(c.windows) <= (end-1)>>windowBits {
		c.windows = append(c.windows, from)
	}
}

// binOf returns the smallest bin that holds [start, end).
func binOf(start, end int) uint32 {
	for bits := windowBits; ; bits += 3 {
		if start>>bits == (end-1)>>bits {
			return uint32((1<<(positionBits-bits)-1)/7 + start>>bits)
		}
	}
}

// Write writes the .tbi file for the contigs, in the order of the VCF.
func Write(out io.Writer, contigs []*Contig) error {
	var names []byte
	for _, c := range contigs {
		if c.tooLong {
			return ErrTooLong
		}
		names = append(append(names, c.Name...), 0)
	}
	b := []byte("TBI\x01")
	number := func(values ...int) {
		for _, v := range values {
			b = binary.LittleEndian.AppendUint32(b, uint32(v))
		}
	}
	number(len(contigs), formatVCF, 1, 2, 0, '#', 0, len(names))
	b = append(b, names...)
	for _, c := range contigs {
		offset := func(o bgzf.Offset) { b = binary.LittleEndian.AppendUint64(b, uint64(o.After(c.Skew))) }
		number(len(c.bins))
		for _, bin := range slices.Sorted(maps.Keys(c.bins)) {
			number(int(bin), len(*c.bins[bin]))
			for _, ch := range *c.bins[bin] {
				offset(ch.from)
				offset(ch.to)
			}
		}
		number(len(c.windows))
		for _, o := range c.windows {
			offset(o)
		}
	}
	w := bgzf.NewWriter(out)
	if _, err := w.Write(b); err != nil {
		return err
	}
	return w.Close()
}
