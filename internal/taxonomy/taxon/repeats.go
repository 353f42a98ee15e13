package taxon

import (
	"math"
	"math/bits"

	"github.com/truthscore/truthscore/internal/taxonomy/intmap"
)

// repeatCodes is the size of a repeats table for one rank, which a core's second-level
// cache holds. Each further rank adds a vote to every eviction, and so doubles the size,
// up to maxDoublings times.
const (
	repeatCodes  = 1 << 17
	maxDoublings = 4
)

// repeats is a cache that counts reads which are alike in every column, as most are, so
// that they are voted on and counted together. A read has one slot, and evicts any
// other that it finds there.
//
// A counted read is its codes and then the number of its repeats.
type repeats struct {
	width int
	// slots has 2^(64-shift) counted reads. One with a count of 0 is free.
	slots []Code
	shift uint
	// held is at least the sum of the counts.
	held int
}

func newRepeats(width, ranks int) repeats {
	slotBits := bits.Len(uint(repeatCodes)<<min(ranks-1, maxDoublings)/uint(width+1)) - 1
	return repeats{width: width, slots: make([]Code, (width+1)<<slotBits), shift: uint(64 - slotBits)}
}

// add counts reads, and appends the counted reads that they evict.
func (r *repeats) add(evicted, reads []Code) []Code {
	r.held += len(reads)
	if r.held > math.MaxInt32 {
		evicted = r.drain(evicted) // A count could overflow otherwise.
	}
	for len(reads) > 0 {
		var slot []Code
		reads, slot = r.addKnown(reads)
		if slot == nil {
			break
		}
		if slot[r.width] > 0 {
			evicted = append(evicted, slot...)
		}
		slot[copy(slot, reads[:r.width])] = 1
		reads = reads[r.width:]
	}
	return evicted
}

// addKnown counts reads up to one whose slot holds another, and returns that slot.
func (r *repeats) addKnown(reads []Code) (rest, slot []Code) {
	for width := r.width; len(reads) >= width; reads = reads[width:] {
		read, hash := reads[:width], uint64(0)
		for _, code := range read {
			hash = (hash + uint64(code)) * intmap.Golden
		}
		slot = r.slots[int(hash>>(r.shift&63))*(width+1):][:width+1]
		var differences Code
		for i, code := range slot[:len(read)] {
			differences |= code ^ read[i]
		}
		if differences != 0 {
			return reads, slot
		}
		slot[width]++
	}
	return nil, nil
}

// drain appends every counted read, and empties the cache.
func (r *repeats) drain(evicted []Code) []Code {
	for slots := r.slots; len(slots) > 0; slots = slots[r.width+1:] {
		if slots[r.width] > 0 {
			evicted, slots[r.width] = append(evicted, slots[:r.width+1]...), 0
		}
	}
	r.held = 0
	return evicted
}
