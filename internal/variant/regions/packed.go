package regions

import (
	"encoding/binary"
	"iter"

	"github.com/truthscore/truthscore/internal/format/bed"
)

// Packed is a list of intervals in about three bytes each, since a genome's strata
// have tens of millions. The zero value is empty.
type Packed struct {
	// data has two varints an interval: its start less the end before, and its length.
	data []byte
	end  int32
}

// Pack returns the intervals as a list.
func Pack(intervals ...bed.Interval) (p Packed) {
	for _, i := range intervals {
		p.add(i)
	}
	return p
}

func (p *Packed) add(i bed.Interval) {
	p.data = binary.AppendVarint(p.data, int64(i.Start)-int64(p.end))
	p.data = binary.AppendUvarint(p.data, uint64(i.End-i.Start))
	p.end = i.End
}

// All yields the intervals in the order in which they were added.
func (p *Packed) All() iter.Seq[bed.Interval] {
	return func(yield func(bed.Interval) bool) {
		var i bed.Interval
		for data := p.data; len(data) > 0; {
			gap, n := binary.Varint(data)
			length, m := binary.Uvarint(data[n:])
			data = data[n+m:]
			i.Start = i.End + int32(gap)
			i.End = i.Start + int32(length)
			if !yield(i) {
				return
			}
		}
	}
}

// runs collects line numbers, which come in order, as intervals.
type runs struct {
	closed Packed
	open   bed.Interval
}

func (r *runs) add(line int) {
	if int(r.open.End) != line {
		r.close()
		r.open.Start = int32(line)
	}
	r.open.End = int32(line) + 1
}

// close ends the open run, and returns them all.
func (r *runs) close() Packed {
	if r.open.Start < r.open.End {
		r.closed.add(r.open)
		r.open.Start = r.open.End
	}
	return r.closed
}
