// Package intmap is a hash table from 64-bit keys to 64-bit values, for loops
// that look up hundreds of millions of keys. A hit costs a multiplication and
// one cache line and is inlined, which BenchmarkLookup sets against Go's map.
//
// The key 0 marks an empty slot and cannot be stored. Nothing can be deleted.
package intmap

import (
	"iter"
	"math/bits"
	"math/rand/v2"
)

const (
	initialSlots = 64
	// A collision costs a mispredicted branch, so a table stays a quarter full
	// until it has this many slots and memory matters more.
	sparseSlots = 1 << 16
	// Golden is 2^64 divided by the golden ratio. Multiplying by it spreads keys evenly.
	Golden = 0x9e3779b97f4a7c15
)

type slot struct{ key, value uint64 }

// Map is not safe for concurrent use.
type Map struct {
	slots []slot
	seed  uint64 // so that no input can be built to collide
	used  int
}

// New returns an empty Map.
func New() *Map {
	return &Map{slots: make([]slot, initialSlots), seed: rand.Uint64()}
}

// Len returns the number of keys.
func (m *Map) Len() int { return m.used }

// Find returns the address of key's value, valid until the next Add, or nil.
func (m *Map) Find(key uint64) *uint64 {
	hi, lo := bits.Mul64(key^m.seed, Golden)
	for i := hi ^ lo; ; i++ {
		s := &m.slots[i&uint64(len(m.slots)-1)]
		if s.key == key {
			return &s.value
		}
		if s.key == 0 {
			return nil
		}
	}
}

// Add adds n to key's value, which starts at 0.
func (m *Map) Add(key, n uint64) {
	if value := m.Find(key); value != nil {
		*value += n
		return
	}
	m.used++
	if size := len(m.slots); m.used > size/4 && (size < sparseSlots || m.used > size/4*3) {
		old := m.slots
		m.slots = make([]slot, 2*size)
		clear(m.slots) // Fresh memory that is read before it is written faults twice.
		for _, s := range old {
			if s.key != 0 {
				m.place(s)
			}
		}
	}
	m.place(slot{key, n})
}

func (m *Map) place(s slot) {
	hi, lo := bits.Mul64(s.key^m.seed, Golden)
	mask := uint64(len(m.slots) - 1)
	i := (hi ^ lo) & mask
	for m.slots[i].key != 0 {
		i = (i + 1) & mask
	}
	m.slots[i] = s
}

// All yields the keys and values in no fixed order.
func (m *Map) All() iter.Seq2[uint64, uint64] {
	return func(yield func(key, value uint64) bool) {
		for _, s := range m.slots {
			if s.key != 0 && !yield(s.key, s.value) {
				return
			}
		}
	}
}
