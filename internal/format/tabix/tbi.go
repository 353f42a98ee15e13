package tabix

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

// binOf returns the smallest bin that holds [start, end).
func binOf(start, end int) uint32 {
	for bits := windowBits; ; bits += 3 {
		if start>>bits == (end-1)>>bits {
			return uint32((1<<(positionBits-bits)-1)/7 + start>>bits)
		}
	}
}

func (c *Contig) addToBin(bin uint32, from, to bgzf.Offset) {
	if c.last == nil || bin != c.lastBin {
		if c.bins == nil {
			c.bins = map[uint32]*[]bgzf.Chunk{}
		}
		if c.bins[bin] == nil {
			c.bins[bin] = new([]bgzf.Chunk)
		}
		c.lastBin, c.last = bin, c.bins[bin]
		*c.last = append(*c.last, bgzf.Chunk{From: from})
	}
	(*c.last)[len(*c.last)-1].To = to
}

// summaryBin holds no records. Its two "chunks" are the extent of a contig's records,
// and their count.
const summaryBin = 37450

func encodeTBI(contigs []*Contig) []byte {
	b := appendColumnsAndNames(appendInt32s([]byte("TBI\x01"), len(contigs)), contigs)
	for _, c := range contigs {
		offsets := func(list ...bgzf.Offset) {
			for _, o := range list {
				b = binary.LittleEndian.AppendUint64(b, uint64(o.After(c.BaseOffset)))
			}
		}
		b = appendInt32s(b, len(c.bins)+min(1, c.records))
		var end bgzf.Offset
		for _, bin := range slices.Sorted(maps.Keys(c.bins)) {
			b = appendInt32s(b, int(bin), len(*c.bins[bin]))
			for _, chunk := range *c.bins[bin] {
				offsets(chunk.From, chunk.To)
				end = max(end, chunk.To)
			}
		}
		if c.records > 0 {
			b = appendInt32s(b, summaryBin, 2)
			offsets(c.windows[0].From, end)
			b = appendInt32s(b, c.records, 0, 0, 0) // 64 bits each of mapped and unmapped records
		}
		b = appendInt32s(b, len(c.windows))
		for _, window := range c.windows {
			offsets(window.From)
		}
	}
	return b
}

// columnsBytes is the length of what appendColumnsAndNames puts before the names.
const columnsBytes = 7 * 4

// appendColumnsAndNames appends what tells a reader that the file is VCF, and its contigs.
func appendColumnsAndNames(b []byte, contigs []*Contig) []byte {
	const formatVCF, contigColumn, startColumn, noEndColumn, linesToSkip = 2, 1, 2, 0, 0
	var names []byte
	for _, c := range contigs {
		names = append(append(names, c.Name...), 0)
	}
	return append(appendInt32s(b, formatVCF, contigColumn, startColumn, noEndColumn, '#', linesToSkip, len(names)), names...)
}

func appendInt32s(b []byte, values ...int) []byte {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint32(b, uint32(v))
	}
	return b
}
