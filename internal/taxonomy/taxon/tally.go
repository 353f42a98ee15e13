package taxon

import (
	"cmp"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/taxonomy/intmap"
)

// The annotators that are not tools, and so never vote.
const (
	// Consensus is the tools' majority vote, unless the input has such a column.
	Consensus = "consensus"
	// Samovar is the call of SamovaR's trained ensemble.
	Samovar = "SAMOVAR"
)

const (
	// MaxAnnotators bounds the annotator columns of one job.
	MaxAnnotators = 256
	// MaxPairs bounds the distinct pairs of truth and call, over all annotators and groups.
	MaxPairs = 10_000_000
)

// AnnotatorName returns the name under which a column's annotator is reported.
func AnnotatorName(name string) string {
	for _, reserved := range []string{Consensus, Samovar} {
		if strings.EqualFold(name, reserved) {
			return reserved
		}
	}
	return name
}

// compareAnnotators orders results: tools by lower-cased name, then Consensus,
// then Samovar.
func compareAnnotators(a, b string) int {
	last := []string{Consensus, Samovar}
	return cmp.Or(slices.Index(last, a)-slices.Index(last, b), strings.Compare(strings.ToLower(a), strings.ToLower(b)))
}

// pairKey packs a group, a truth and a call so that keys sort in that order. Its top
// bit is set because intmap cannot hold 0.
func pairKey(group, truth, call Code) uint64 {
	return 1<<63 | uint64(group)<<(2*CodeBits) | uint64(truth)<<CodeBits | uint64(call)
}

func unpair(key uint64) (group, truth, call Code) {
	const mask = 1<<CodeBits - 1
	return Code(key << 1 >> (2*CodeBits + 1)), Code(key>>CodeBits) & mask, Code(key) & mask
}

// Counts are the reads by group, truth and call, for each annotator and for the vote.
// Their size follows the distinct pairs, not the reads.
type Counts struct {
	book       *Codebook
	groups     *Groups // nil if reads are not grouped
	annotators []string
	// pairs has the Codebook's codes for each annotator. If there is a vote, each level's
	// codes for its outcome follow, since it is taken anew at each rank.
	pairs []*intmap.Map
}

// Tally gathers Counts. It is not safe for concurrent use: give each goroutine its own.
type Tally struct {
	counts Counts
	width  int   // codes in a read
	voters []int // places in a read, last column first; nil if there is no vote

	repeats    repeats
	evicted    []Code
	remappings [][]Code
	keys       []uint64 // one for each evicted read
	ballot     []Code   // a read's remapped calls, by voters
	votes      []uint16 // by Index; all 0 between reads
}

// NewTally returns a Tally for the given annotators, named as by AnnotatorName,
// in column order. Groups may be nil.
func NewTally(book *Codebook, groups *Groups, annotators []string) *Tally {
	t := &Tally{counts: Counts{book: book, groups: groups, annotators: annotators}, width: 1 + len(annotators)}
	if groups != nil {
		t.width++
	}
	t.repeats = newRepeats(t.width, len(book.levels))
	var voters []int
	for i, name := range slices.Backward(annotators) {
		if name != Samovar {
			voters = append(voters, 1+i)
		}
	}
	if len(voters) > 1 && !slices.Contains(annotators, Consensus) {
		t.voters, t.ballot, t.remappings = voters, make([]Code, len(voters)), make([][]Code, len(book.levels))
	}
	for range len(annotators) + len(t.remappings) {
		t.counts.pairs = append(t.counts.pairs, intmap.New())
	}
	return t
}

// Width returns the number of codes in a read.
func (t *Tally) Width() int { return t.width }

// Add counts reads, given one after another, each as its truth, a call for each
// annotator and, if reads are grouped, its group.
func (t *Tally) Add(reads []Code) error {
	t.evicted = t.repeats.add(t.evicted[:0], reads)
	t.count(t.evicted)
	return t.counts.checkSize()
}

// count adds counted reads to the pairs. It goes a column at a time, and makes all its
// keys before it looks any up, so that the cache misses of one table overlap.
func (t *Tally) count(counted []Code) {
	if len(counted) == 0 {
		return
	}
	columns, step := len(t.counts.annotators), t.width+1
	for column, pairs := range t.counts.pairs[:columns] {
		keys := t.keys[:0]
		for read := counted; len(read) > 0; read = read[step:] {
			keys = append(keys, pairKey(t.groupOf(read), read[0], read[1+column]))
		}
		t.addPairs(pairs, keys, counted)
	}
	if t.voters == nil {
		return
	}
	t.counts.book.remappings(t.remappings)
	if labels := len(t.remappings[0]); len(t.votes) < labels {
		t.votes = make([]uint16, 2*labels)
	}
	for level, remapped := range t.remappings {
		keys := t.keys[:0]
		for read := counted; len(read) > 0; read = read[step:] {
			keys = append(keys, pairKey(t.groupOf(read), remapped[Index(read[0])], t.vote(read, remapped)))
		}
		t.addPairs(t.counts.pairs[columns+level], keys, counted)
	}
}

// addPairs adds each counted read to the pair with its key.
func (t *Tally) addPairs(pairs *intmap.Map, keys []uint64, counted []Code) {
	t.keys = keys
	for i, key := range keys {
		reads := uint64(counted[i*(t.width+1)+t.width])
		if n := pairs.Find(key); n != nil { // Find is inlined, and Add is not.
			*n += reads
		} else {
			pairs.Add(key, reads)
		}
	}
}

func (t *Tally) groupOf(read []Code) Code {
	if t.counts.groups == nil {
		return 0
	}
	return read[t.width-1]
}

// Absorb adds the counts of other tallies of the same annotators, which must not be
// used again.
func (t *Tally) Absorb(others ...*Tally) error {
	all := append([]*Tally{t}, others...)
	_ = parallel.Each(len(all), func(i int) error {
		all[i].count(all[i].repeats.drain(nil))
		return nil
	})
	_ = parallel.Each(len(t.counts.pairs), func(i int) error {
		for _, other := range others {
			for key, n := range other.counts.pairs[i].All() {
				t.counts.pairs[i].Add(key, n)
			}
		}
		return nil
	})
	return t.counts.checkSize()
}

// Finish adds up tallies of the same annotators, which must not be used again.
func Finish(tallies ...*Tally) (*Counts, error) {
	return &tallies[0].counts, tallies[0].Absorb(tallies[1:]...)
}

func (c *Counts) checkSize() error {
	total := 0
	for _, pairs := range c.pairs {
		total += pairs.Len()
	}
	if total > MaxPairs {
		return format.TooLarge.Errorf(
			"more than %d distinct pairs of truth and call; score fewer annotators or groups at once, or at a coarser rank", MaxPairs)
	}
	return nil
}
