package regions

import (
	"math/bits"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bed"
)

// maxChunk bounds how many intervals an insertion or removal moves.
const maxChunk = 2048

// intervalList is a slice that is cheap to change in the middle, so that replaying
// hap.py's insertions does not take quadratic time. The zero value is empty.
type intervalList struct {
	chunks [][]bed.Interval
	// sums is a Fenwick tree of the chunks' lengths: sums[i] adds up the i&-i chunks
	// before chunk i.
	sums   []int
	length int
}

func (l *intervalList) len() int { return l.length }

// locate takes an index of up to len.
func (l *intervalList) locate(i int) (chunk, offset int) {
	for step := 1 << bits.Len(uint(len(l.chunks))); step > 0; step >>= 1 {
		if next := chunk + step; next < len(l.chunks) && l.sums[next] <= i {
			chunk, i = next, i-l.sums[next]
		}
	}
	return chunk, i
}

func (l *intervalList) at(i int) bed.Interval {
	chunk, offset := l.locate(i)
	return l.chunks[chunk][offset]
}

func (l *intervalList) insert(i int, interval bed.Interval) {
	if l.chunks == nil {
		l.chunks, l.sums = [][]bed.Interval{nil}, []int{0}
	}
	chunk, offset := l.locate(i)
	grown := slices.Insert(l.chunks[chunk], offset, interval)
	l.resize(chunk, grown)
	if len(grown) > maxChunk {
		const half = maxChunk / 2
		l.chunks = slices.Insert(l.chunks, chunk, slices.Clone(grown[:half]))
		l.chunks[chunk+1] = grown[half:]
		l.sums = make([]int, len(l.chunks))
		for i, content := range l.chunks {
			l.addToSums(i, len(content))
		}
	}
}

func (l *intervalList) remove(i int) {
	chunk, offset := l.locate(i)
	l.resize(chunk, slices.Delete(l.chunks[chunk], offset, offset+1))
}

func (l *intervalList) resize(chunk int, content []bed.Interval) {
	change := len(content) - len(l.chunks[chunk])
	l.chunks[chunk] = content
	l.length += change
	l.addToSums(chunk, change)
}

func (l *intervalList) addToSums(chunk, change int) {
	for i := chunk + 1; i < len(l.sums); i += i & -i {
		l.sums[i] += change
	}
}

func (l *intervalList) all() []bed.Interval { return slices.Concat(l.chunks...) }
