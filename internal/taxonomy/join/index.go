package join

import "github.com/truthscore/truthscore/internal/format"

const (
	initialSlotBits = 10
	// rowBits hold MaxIndexedIDs. The rest of a slot is part of the id's hash.
	rowBits = 26
	rowMask = 1<<rowBits - 1
)

// key stands for a read id, which takes six times the memory. It is 96 bits of hash, so
// at the limit of ids the chance that any two are taken for one is below 1 in 10^13.
type key struct{ high, low, tag uint32 }

func (k key) hash() uint64 { return uint64(k.high)<<32 | uint64(k.low) }

// index numbers read ids in order of first appearance. An id takes 12 bytes for its key
// and 5 to 11 for its slots.
type index struct {
	keys        []*[pageRows]key
	rows, limit int
	expected    int // the row after the last one asked for

	slots []uint32 // low bits of a hash above its row plus one; 0 if free
	shift uint     // from a hash to its first slot

	probes     int // since the last prefetch
	prefetched uint32
}

func newIndex(limit int) *index {
	return &index{limit: limit, slots: make([]uint32, 1<<initialSlotBits), shift: 64 - initialSlotBits}
}

// rewind tells that the next id is likely to be the first again.
func (x *index) rewind() { x.expected = 0 }

func (x *index) key(row int) *key { return &x.keys[row/pageRows][row%pageRows] }

// rowOf returns the row of the id with these two hashes, adding one if the id is new.
func (x *index) rowOf(hash uint64, tag uint32) (row int, isNew bool, err error) {
	wanted := key{uint32(hash >> 32), uint32(hash), tag}
	// Files often keep their order over long stretches, and following it spares the
	// slots' cache misses.
	row = x.expected
	if row < x.rows && *x.key(row) == wanted {
		x.expected++
		return row, false, nil
	}
	x.probes++
	i, mask := hash>>x.shift, uint64(len(x.slots)-1)
	for ; x.slots[i] != 0; i = (i + 1) & mask {
		row = int(x.slots[i]&rowMask) - 1
		if x.slots[i] == slotOf(hash, row) && *x.key(row) == wanted {
			x.expected = row + 1
			return row, false, nil
		}
	}

	row = x.rows
	if row == x.limit {
		return 0, false, format.TooLarge.Errorf("the sample has more than %d reads, in files of different orders; "+
			"sort them alike, split the sample, or score it as a table", x.limit)
	}
	if row%pageRows == 0 {
		x.keys = append(x.keys, new([pageRows]key))
	}
	x.rows++
	*x.key(row), x.slots[i], x.expected = wanted, slotOf(hash, row), x.rows
	if x.rows > len(x.slots)/4*3 {
		x.grow()
	}
	return row, true, nil
}

func slotOf(hash uint64, row int) uint32 { return uint32(hash)<<rowBits | uint32(row+1) }

// prefetch reads the slots and keys that a batch will probe, if the batch before probed
// many. Here their cache misses overlap, while in rowOf each would wait for the last.
func (x *index) prefetch(calls []call) {
	if x.probes > len(calls)/4 {
		var sum uint32
		for _, c := range calls {
			sum += x.slots[c.hash>>x.shift]
		}
		for _, c := range calls {
			if slot := x.slots[c.hash>>x.shift]; slot != 0 {
				sum += x.key(int(slot&rowMask) - 1).tag
			}
		}
		x.prefetched = sum // Otherwise the loops would be compiled away.
	}
	x.probes = 0
}

func (x *index) grow() {
	x.slots, x.shift = make([]uint32, 2*len(x.slots)), x.shift-1
	mask := uint64(len(x.slots) - 1)
	for row := range x.rows {
		hash := x.key(row).hash()
		i := hash >> x.shift
		for x.slots[i] != 0 {
			i = (i + 1) & mask
		}
		x.slots[i] = slotOf(hash, row)
	}
}
