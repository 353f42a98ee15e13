package taxonomy

import (
	"hash/maphash"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

const (
	// Rows live in chunks, so that growing never holds two copies of them.
	chunkRows       = 1 << 12
	initialSlotBits = 10
)

// readKey stands for a read id, which takes ten times the memory. It is 96 bits of
// hash under secret seeds, so at the limit of reads the chance that any two ids are
// taken for one is below 1 in 10^10.
type readKey struct {
	check uint64
	tag   uint32
}

type chunk struct {
	checks [chunkRows]uint64
	seen   [chunkRows / 64]uint64 // whether the current file has had the row
	codes  []taxon.Code
}

// joinedReads is a table of coded reads, in order of first appearance, with an index
// by read id. A read takes 8 bytes, 4 for its truth and for each call, and 11 to 21
// in the index.
type joinedReads struct {
	width, limit int
	seeds        [2]maphash.Seed
	chunks       []*chunk
	rows         int
	expected     int // the row after the last one asked for

	slots []uint64 // a tag above its row plus one; 0 if free
	shift uint     // from a tag to its first slot

	probes     int // since the last prefetch
	prefetched uint64
}

func newJoinedReads(width, limit int) *joinedReads {
	return &joinedReads{
		width: width, limit: limit, seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()},
		slots: make([]uint64, 1<<initialSlotBits), shift: 32 - initialSlotBits,
	}
}

// keyOf is safe for concurrent use.
func (r *joinedReads) keyOf(id []byte) readKey {
	return readKey{check: maphash.Bytes(r.seeds[0], id), tag: uint32(maphash.Bytes(r.seeds[1], id))}
}

// rowOf returns a read's row, adding one if the read is new.
func (r *joinedReads) rowOf(key readKey) (row int, isNew bool, err error) {
	// Classifiers mostly keep the order of their input, and following it spares the
	// index's cache misses.
	if row = r.expected; row < r.rows && r.check(row) == key.check {
		r.expected++
		return row, false, nil
	}
	r.probes++
	tag, mask := uint64(key.tag), uint64(len(r.slots)-1)
	i := tag >> r.shift
	for ; r.slots[i] != 0; i = (i + 1) & mask {
		if row = int(r.slots[i]<<32>>32) - 1; r.slots[i]>>32 == tag && r.check(row) == key.check {
			r.expected = row + 1
			return row, false, nil
		}
	}

	if row = r.rows; row == r.limit {
		return 0, false, fault.New(fault.LimitExceeded, "the sample has more than %d reads to join; split it, or score it as a table", r.limit)
	}
	if row%chunkRows == 0 {
		r.chunks = append(r.chunks, &chunk{codes: make([]taxon.Code, chunkRows*r.width)})
	}
	r.chunks[row/chunkRows].checks[row%chunkRows] = key.check
	r.rows++
	r.expected, r.slots[i] = r.rows, tag<<32|uint64(r.rows)
	if r.rows > len(r.slots)/4*3 {
		r.growIndex()
	}
	return row, true, nil
}

// prefetch reads the slots that a batch will probe, if the batch before probed many.
// Here their cache misses overlap, while in rowOf each would wait for the last.
func (r *joinedReads) prefetch(batch []parsedCall) {
	if r.probes > len(batch)/4 {
		var sum uint64
		for i := range batch {
			sum += r.slots[batch[i].key.tag>>r.shift]
		}
		r.prefetched = sum // or the loop would be compiled away
	}
	r.probes = 0
}

func (r *joinedReads) check(row int) uint64 { return r.chunks[row/chunkRows].checks[row%chunkRows] }

// growIndex doubles the index. Slots are in the order of their tags, so it reads
// and writes memory in sequence.
func (r *joinedReads) growIndex() {
	old := r.slots
	r.slots, r.shift = make([]uint64, 2*len(old)), r.shift-1
	mask := uint64(len(r.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := slot >> 32 >> r.shift
		for r.slots[i] != 0 {
			i = (i + 1) & mask
		}
		r.slots[i] = slot
	}
}

// startFile forgets which rows were seen.
func (r *joinedReads) startFile() {
	r.expected = 0
	for _, c := range r.chunks {
		clear(c.seen[:])
	}
}

// markSeen reports whether the current file has had the row before.
func (r *joinedReads) markSeen(row int) bool {
	word, bit := &r.chunks[row/chunkRows].seen[row%chunkRows/64], uint64(1)<<(row%64)
	seen := *word&bit != 0
	*word |= bit
	return seen
}

// codes returns a row: its truth, then a call for each annotator.
func (r *joinedReads) codes(row int) []taxon.Code {
	return r.chunks[row/chunkRows].codes[row%chunkRows*r.width:][:r.width]
}

// addTo counts every row.
func (r *joinedReads) addTo(tally *taxon.Tally) error {
	for i, c := range r.chunks {
		if err := tally.Add(c.codes[:min(chunkRows, r.rows-i*chunkRows)*r.width]); err != nil {
			return err
		}
	}
	return nil
}
