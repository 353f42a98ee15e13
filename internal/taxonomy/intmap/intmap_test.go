package intmap

import (
	"maps"
	"math/rand/v2"
	"testing"
)

func TestAgreesWithMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	m, want := New(), map[uint64]uint64{}
	for range 4 * sparseSlots {
		// Keys that differ only in their high or their low half must both spread.
		key, n := (1+random.Uint64N(sparseSlots))<<(32*random.UintN(2)), random.Uint64N(5)
		m.Add(key, n)
		want[key] += n
	}
	if got := maps.Collect(m.All()); m.Len() != len(want) || !maps.Equal(got, want) {
		t.Errorf("got %d keys (Len %d), want %d, or other values", len(got), m.Len(), len(want))
	}
	for key, n := range want {
		if got := m.Find(key); got == nil || *got != n {
			t.Fatalf("Find(%d) = %v, want %d", key, got, n)
		}
	}
	if m.Find(1<<63) != nil {
		t.Error("found a key that was never added")
	}
}

func BenchmarkLookup(b *testing.B) {
	keys, m, builtin := make([]uint64, 1<<16), New(), map[uint64]uint64{}
	for i := range keys {
		keys[i] = 1 + rand.Uint64N(8000)*977
		m.Add(keys[i], 1)
		builtin[keys[i]]++
	}
	b.Run("intmap", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			*m.Find(keys[i%len(keys)])++
		}
	})
	b.Run("map", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			builtin[keys[i%len(keys)]]++
		}
	})
}
