package taxon

import (
	"cmp"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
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
	// MaxPairs bounds the distinct pairs of truth and call, over all annotators.
	MaxPairs = 10_000_000
)

// AllReads is the group that every read is in.
const AllReads = "all"

// AnnotatorName returns the name under which a column's annotator is reported.
func AnnotatorName(name string) string {
	for _, reserved := range []string{Consensus, Samovar} {
		if strings.EqualFold(name, reserved) {
			return reserved
		}
	}
	return name
}

// pairKey packs a truth and a call. It is inverted because intmap cannot hold 0.
func pairKey(truth, call Code) uint64 { return ^(uint64(truth)<<32 | uint64(call)) }

func unpair(key uint64) (truth, call Code) { return Code(^key >> 32), Code(^key) }

// Counts are the reads by truth and call, for each annotator and for the vote. Their
// size follows the distinct pairs, not the reads.
type Counts struct {
	names []string      // the columns, then Consensus if there is a vote
	pairs []*intmap.Map // by names
}

// Tally gathers Counts. It is not safe for concurrent use: give each goroutine its own.
type Tally struct {
	counts Counts
	width  int   // codes in a row
	voters []int // places in a row, last column first; nil if there is no vote

	repeats repeats
	kinds   []Code   // those that the current batch evicted
	ballots []uint16 // by Code; all 0 between reads
}

// NewTally returns a Tally for the given annotators, named as by AnnotatorName,
// in column order.
func NewTally(annotators []string) *Tally {
	t := &Tally{counts: Counts{names: slices.Clone(annotators)}, width: 1 + len(annotators), repeats: newRepeats(1 + len(annotators))}
	var voters []int
	for i, name := range slices.Backward(annotators) {
		if name != Samovar {
			voters = append(voters, 1+i)
		}
	}
	if len(voters) > 1 && !slices.Contains(annotators, Consensus) {
		t.counts.names, t.voters = append(t.counts.names, Consensus), voters
	}
	for range t.counts.names {
		t.counts.pairs = append(t.counts.pairs, intmap.New())
	}
	return t
}

// Add counts reads, given one after another, each as its truth and then a call
// for each annotator.
func (t *Tally) Add(reads []Code) error {
	t.kinds = t.repeats.add(t.kinds[:0], reads)
	t.count(t.kinds)
	return t.counts.checkSize()
}

// count takes kinds of read, and spoils them. It goes a column at a time, so that the
// cache misses of one table overlap.
func (t *Tally) count(kinds []Code) {
	for column := 1; column < t.width; column++ {
		countPairs(t.counts.pairs[column-1], kinds, t.width, column)
	}
	if t.voters != nil {
		for kind := range slices.Chunk(kinds, t.width+1) {
			kind[1] = t.vote(kind)
		}
		countPairs(t.counts.pairs[t.width-1], kinds, t.width, 1)
	}
}

func countPairs(pairs *intmap.Map, kinds []Code, width, column int) {
	for i := 0; i < len(kinds); i += width + 1 {
		key, reads := pairKey(kinds[i], kinds[i+column]), uint64(kinds[i+width])
		if n := pairs.Find(key); n != nil {
			*n += reads
		} else {
			pairs.Add(key, reads)
		}
	}
}

// Finish adds up tallies of the same annotators, which take no more reads.
func Finish(tallies ...*Tally) (*Counts, error) {
	_ = parallel.Each(len(tallies), func(i int) error {
		tallies[i].count(tallies[i].repeats.drain(nil))
		return nil
	})
	total := &tallies[0].counts
	_ = parallel.Each(len(total.pairs), func(i int) error {
		for _, other := range tallies[1:] {
			for key, n := range other.counts.pairs[i].All() {
				total.pairs[i].Add(key, n)
			}
		}
		return nil
	})
	return total, total.checkSize()
}

func (c *Counts) checkSize() error {
	total := 0
	for _, pairs := range c.pairs {
		total += pairs.Len()
	}
	if total > MaxPairs {
		return fault.New(fault.LimitExceeded, "more than %d distinct pairs of truth and call; score fewer annotators at once, or at a coarser rank", MaxPairs)
	}
	return nil
}

// compareAnnotators orders results: tools by lower-cased name, then Consensus,
// then Samovar.
func compareAnnotators(a, b string) int {
	last := []string{Consensus, Samovar}
	return cmp.Or(slices.Index(last, a)-slices.Index(last, b), strings.Compare(strings.ToLower(a), strings.ToLower(b)))
}
