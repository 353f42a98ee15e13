package taxon

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/truthscore/truthscore/internal/fault"
)

const (
	// MaxLabels bounds the distinct cells of one job, each spelling counted. A
	// classifier with all of GenBank behind it calls a few hundred thousand.
	MaxLabels = 1_000_000
	// MaxLabelBytes is several times the longest name in NCBI's taxonomy.
	MaxLabelBytes = 1024
)

// Code stands for a remapped label within one Codebook. Its low bit tells
// whether the label is a taxon. The zero Code is Unclassified.
type Code uint32

func (c Code) isTaxon() bool { return c&1 != 0 }
func (c Code) index() int    { return int(c >> 1) }

// Codebook turns cells into the codes of their remapped labels. It is safe for
// concurrent use, but takes a lock, so readers keep a cache in front of it.
// Codes depend on the order of calls, and so must not show in any result.
type Codebook struct {
	taxonomy *Taxonomy
	rank     Rank

	mu      sync.Mutex
	byCell  map[string]Code
	byLabel map[string]Code
	labels  []string
	odd     map[string]Placement // by id
}

// NewCodebook returns a Codebook that remaps to a rank. Under NoRank the
// taxonomy is not used.
func NewCodebook(taxonomy *Taxonomy, rank Rank) *Codebook {
	return &Codebook{
		taxonomy: taxonomy,
		rank:     rank,
		byCell:   map[string]Code{},
		byLabel:  map[string]Code{Unclassified: 0},
		labels:   []string{Unclassified},
		odd:      map[string]Placement{},
	}
}

// Code returns the code of a cell.
func (b *Codebook) Code(cell string) (Code, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if code, ok := b.byCell[cell]; ok {
		return code, nil
	}
	if len(cell) > MaxLabelBytes {
		return 0, fault.New(fault.LimitExceeded, "a label is longer than %d bytes", MaxLabelBytes)
	}
	if len(b.byCell) == MaxLabels {
		return 0, fault.New(fault.LimitExceeded, "more than %d distinct labels; does a taxid column hold read ids?", MaxLabels)
	}
	label := Normalize(cell)
	if b.rank != NoRank {
		p, err := b.taxonomy.Remap(label, b.rank)
		if err != nil {
			return 0, err
		}
		if label = p.Label; p.Unknown || p.Merged || p.AboveRank {
			b.odd[p.ID] = p
		}
	}
	code, ok := b.byLabel[label]
	if !ok {
		code = Code(len(b.labels) << 1)
		if IsTaxon(label) {
			code |= 1
		}
		b.byLabel[label] = code
		b.labels = append(b.labels, label)
	}
	b.byCell[cell] = code
	return code, nil
}

// Label returns the label that a code stands for.
func (b *Codebook) Label(code Code) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.labels[code.index()]
}

// OddIDs lists the distinct ids, true or called, that did not simply rise to the
// rank, in numeric order. An id can be both merged and above the rank.
type OddIDs struct {
	Unknown, Merged, AboveRank []string
}

// OddIDs returns what was odd about the cells coded so far.
func (b *Codebook) OddIDs() OddIDs {
	b.mu.Lock()
	defer b.mu.Unlock()
	numeric := func(x, y string) int { return cmp.Or(len(x)-len(y), strings.Compare(x, y)) }
	var odd OddIDs
	for _, id := range slices.SortedFunc(maps.Keys(b.odd), numeric) {
		p := b.odd[id]
		if p.Unknown {
			odd.Unknown = append(odd.Unknown, id)
		}
		if p.Merged {
			odd.Merged = append(odd.Merged, id)
		}
		if p.AboveRank {
			odd.AboveRank = append(odd.AboveRank, id)
		}
	}
	return odd
}
