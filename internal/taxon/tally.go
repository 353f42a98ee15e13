package taxon

import (
	"cmp"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/intmap"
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

// Tally counts reads by truth and call, for each annotator and for the vote. Its
// size follows the distinct pairs, not the reads. It is not safe for concurrent
// use: give each goroutine its own and merge them.
type Tally struct {
	names  []string      // the columns, then Consensus if there is a vote
	pairs  []*intmap.Map // by names
	width  int           // codes in a row
	voters []int         // places in a row, last column first; nil if there is no vote

	ballots []uint16 // by Code; all 0 between reads
	votes   []Code   // a truth and a winner for each read of the current batch
}

// NewTally returns a Tally for the given annotators, named as by AnnotatorName,
// in column order.
func NewTally(annotators []string) *Tally {
	t := &Tally{names: slices.Clone(annotators), width: 1 + len(annotators)}
	var voters []int
	for i, name := range slices.Backward(annotators) {
		if name != Samovar {
			voters = append(voters, 1+i)
		}
	}
	if len(voters) > 1 && !slices.Contains(annotators, Consensus) {
		t.names, t.voters = append(t.names, Consensus), voters
	}
	for range t.names {
		t.pairs = append(t.pairs, intmap.New())
	}
	return t
}

// Add counts reads, given one after another, each as its truth and then a call
// for each annotator.
func (t *Tally) Add(reads []Code) error {
	for column := 1; column < t.width; column++ {
		count(t.pairs[column-1], reads, t.width, column)
	}
	if t.voters != nil {
		count(t.pairs[t.width-1], t.vote(reads), 2, 1)
	}
	return t.checkSize()
}

func count(pairs *intmap.Map, reads []Code, width, column int) {
	for i := 0; i < len(reads); i += width {
		key := pairKey(reads[i], reads[i+column])
		if n := pairs.Find(key); n != nil {
			*n++
		} else {
			pairs.Add(key, 1)
		}
	}
}

// vote returns each read's truth and the label that most tools called. Any taxon
// beats any other label, and a tie goes to the leftmost column.
//
// Going from right to left, a label reaches its full count at its leftmost
// column, so the winner has the highest (is a taxon, count, step). Those and the
// code are packed into one number: max does not branch, and calls are too
// random for branches to be predicted.
func (t *Tally) vote(reads []Code) []Code {
	var highest Code
	for _, code := range reads {
		highest |= code
	}
	if int(highest) >= len(t.ballots) {
		t.ballots = make([]uint16, highest+1)
	}
	ballots, voters, votes := t.ballots, t.voters, t.votes[:0]
	for ; len(reads) > 0; reads = reads[t.width:] {
		var best, step uint64
		for _, place := range voters {
			call := reads[place]
			n := ballots[call] + 1
			ballots[call] = n
			step += 1 << 32
			best = max(best, uint64(call)<<63|uint64(n)<<48|step|uint64(call))
		}
		for _, place := range voters {
			ballots[reads[place]] = 0
		}
		votes = append(votes, reads[0], Code(best))
	}
	t.votes = votes
	return votes
}

// Merge adds the counts of a Tally of the same annotators.
func (t *Tally) Merge(other *Tally) error {
	for i, pairs := range other.pairs {
		for key, n := range pairs.All() {
			t.pairs[i].Add(key, n)
		}
	}
	return t.checkSize()
}

func (t *Tally) checkSize() error {
	total := 0
	for _, pairs := range t.pairs {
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
