package normalize

import (
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
)

// hap.py's settings for cutting a contig, with the 4 threads that validators give it.
const (
	blockGap        = 10_000
	minBlockRecords = 100
	blocksPerContig = 16
)

// block is a part of a contig that hap.py rewrites in a process of its own. It
// starts with no barrier and reads on past its own records, so a call that
// shifts left across a cut is written by the blocks on both sides.
type block struct {
	// first and next index its first record and the next block's.
	first, next int
	// lastPos is the highest position that it writes.
	lastPos int32
}

// A Cutter cuts a contig at wide gaps, into blocks of about equal size (blocksplit.cpp).
type Cutter struct {
	gap, lastBase            int32
	size, sinceGap, sinceCut int
}

// NewCutter returns a Cutter that makes at most so many blocks of so many calls.
func NewCutter(gap int32, blocks, calls int) Cutter {
	return Cutter{gap: gap, lastBase: -1, size: max(minBlockRecords, calls/blocks)}
}

// CutterCounts reports whether a record is a call to a [Cutter].
func CutterCounts(r *vcf.Record) bool {
	return IsCall(r) && (r.End > 0 || !hasNoLength(r.Ref) || r.Ref == "*")
}

// Next takes the next call. If a block ends before it, it returns that block's last position.
func (c *Cutter) Next(pos, end int32) (lastPos int32, cuts bool) {
	lastPos = c.lastBase + c.gap
	c.lastBase = max(c.lastBase, end-1)
	c.sinceGap++
	if c.sinceGap > minBlockRecords && pos > lastPos {
		c.sinceCut, c.sinceGap = c.sinceCut+c.sinceGap, 0
	}
	if c.sinceCut <= c.size {
		return 0, false
	}
	c.sinceCut = 0
	return lastPos, true
}

func blocks(records []vcf.Record) (cut []block) {
	calls := 0
	for i := range records {
		if CutterCounts(&records[i]) {
			calls++
		}
	}
	cutter, first := NewCutter(blockGap, blocksPerContig, calls), 0
	for i := range records {
		r := &records[i]
		if !CutterCounts(r) {
			continue
		}
		if lastPos, cuts := cutter.Next(r.Pos, r.SpanEnd()); cuts {
			b := block{first: first, next: i, lastPos: lastPos}
			for records[b.next-1].Pos > b.lastPos { // The cutter does not count these records.
				b.next--
			}
			cut, first = append(cut, b), b.next
		}
	}
	return append(cut, block{first: first, next: len(records), lastPos: math.MaxInt32})
}

func joinBlocks(blocks [][]vcf.Record) []vcf.Record {
	if len(blocks) == 1 {
		return blocks[0]
	}
	records, end := slices.Concat(blocks...), 0
	for _, b := range blocks {
		end += len(b)
		interleaveSpill(records[:end], end-len(b))
	}
	return records
}

// interleaveSpill restores the order where the block that starts at first overlaps
// the one before. As in "bcftools concat -a", a record follows its twin.
func interleaveSpill(records []vcf.Record, first int) {
	for i := first; i > 0 && i < len(records) && records[i].Pos <= records[i-1].Pos; i++ {
		r, place := records[i], i
		for place > 0 && records[place-1].Pos > r.Pos {
			place--
		}
		for twin := place - 1; twin >= 0 && records[twin].Pos == r.Pos; twin-- {
			if records[twin].Line == r.Line && records[twin].Ref == r.Ref && records[twin].Alt == r.Alt {
				place = twin + 1
				break
			}
		}
		_ = slices.Insert(records[:i], place, r) // This works in place, since the slot at i is free.
	}
}
