package regions

import (
	"slices"
	"sort"

	"github.com/truthscore/truthscore/internal/format/bed"
)

// maxChunk bounds how many intervals an insertion or removal moves.
const maxChunk = 2048

// intervalList is a slice that is cheap to change in the middle, so that replaying
// hap.py's insertions does not take quadratic time. The zero value is empty.
type intervalList struct {
	chunks [][]bed.Interval
	// ends counts the intervals up to the end of each chunk.
	ends []int
}

func (l *intervalList) len() int {
	if len(l.ends) == 0 {
		return 0
	}
	return l.ends[len(l.ends)-1]
}

// locate takes an index of up to len.
func (l *intervalList) locate(i int) (chunk, offset int) {
	chunk = sort.SearchInts(l.ends[:len(l.ends)-1], i+1)
	return chunk, i - l.ends[chunk] + len(l.chunks[chunk])
}

func (l *intervalList) at(i int) bed.Interval {
	chunk, offset := l.locate(i)
	return l.chunks[chunk][offset]
}

func (l *intervalList) insert(i int, interval bed.Interval) {
	if l.chunks == nil {
		l.chunks, l.ends = [][]bed.Interval{nil}, []int{0}
	}
	chunk, offset := l.locate(i)
	grown := slices.Insert(l.chunks[chunk], offset, interval)
	l.resize(chunk, grown)
	if len(grown) > maxChunk {
		const half = maxChunk / 2
		l.chunks = slices.Insert(l.chunks, chunk, slices.Clone(grown[:half]))
		l.ends = slices.Insert(l.ends, chunk, l.ends[chunk]-len(grown)+half)
		l.chunks[chunk+1] = grown[half:]
	}
}

func (l *intervalList) remove(i int) {
	chunk, offset := l.locate(i)
	l.resize(chunk, slices.Delete(l.chunks[chunk], offset, offset+1))
}

func (l *intervalList) resize(chunk int, content []bed.Interval) {
	change := len(content) - len(l.chunks[chunk])
	l.chunks[chunk] = content
	for i := range l.ends[chunk:] {
		l.ends[chunk+i] += change
	}
}

func (l *intervalList) all() []bed.Interval { return slices.Concat(l.chunks...) }
