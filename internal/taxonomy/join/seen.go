package join

import (
	"errors"
	"math/bits"

	"github.com/truthscore/truthscore/internal/taxonomy/intmap"
)

const (
	// usualFilterBytes leaves a few thousand suspects among 10 million ids, and a million
	// among 50 million.
	usualFilterBytes = 32 << 20
	// maxSuspects is reached by a file that does repeat its ids, or by a gzipped one of
	// some 80 million reads.
	maxSuspects = 6 << 20
)

// seenIDs finds out, without keeping them, whether a file has an id in two places. A
// Bloom filter takes in the ids as they come. Those that it seems to have had before
// are suspects, and only they are counted in a second reading.
type seenIDs struct {
	words    []uint64
	suspects *intmap.Map
	last     uint64
}

// newSeenIDs sizes the filter by the file's size. Past 2 GB it grows by about a byte for each read.
func newSeenIDs(fileBytes int64) *seenIDs {
	size := max(min(fileBytes, usualFilterBytes), fileBytes/64)
	return &seenIDs{words: make([]uint64, 1+size/8), suspects: intmap.New()}
}

// keyOf is a hash as intmap can hold it.
func keyOf(c call) uint64 { return c.hash | 1 }

// add takes in the next calls, and reports false if there are too many suspects.
func (s *seenIDs) add(calls []call) bool {
	for _, c := range calls {
		key := keyOf(c)
		if key == s.last {
			continue
		}
		s.last = key
		// The hash's high bits choose a word and its low ones five bits of it, so an id
		// costs one cache miss.
		word, _ := bits.Mul64(key, uint64(len(s.words)))
		mask := uint64(1)<<(key>>1&63) | 1<<(key>>7&63) | 1<<(key>>13&63) | 1<<(key>>19&63) | 1<<(key>>25&63)
		if s.words[word]&mask == mask {
			s.suspects.Add(key, 0)
		}
		s.words[word] |= mask
	}
	return s.suspects.Len() <= maxSuspects
}

var errRepeated = errors.New("an id is repeated")

// anyRepeated reads the file again if there are suspects, and reports whether one of
// them is in two places.
func (s *seenIDs) anyRepeated(readAgain func(take func(batch) error) error) (bool, error) {
	if s.suspects.Len() == 0 {
		return false, nil
	}
	s.words, s.last = nil, 0
	err := readAgain(func(b batch) error {
		for _, c := range b.calls {
			key := keyOf(c)
			if places := s.suspects.Find(key); places != nil && key != s.last {
				if *places > 0 {
					return errRepeated
				}
				*places = 1
			}
			s.last = key
		}
		return nil
	})
	if errors.Is(err, errRepeated) {
		return true, nil
	}
	return false, err
}
