package taxon

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/truthscore/truthscore/internal/format"
)

const (
	// MaxLabels bounds the distinct labels of one job. A classifier with all of GenBank
	// behind it calls a few hundred thousand. It must fit in CodeBits.
	MaxLabels = 1_000_000
	// MaxLabelBytes is several times the longest name in NCBI's taxonomy.
	MaxLabelBytes = 1024
)

// Codebook gives codes to labels. Labels that remap alike at all of its ranks share a
// code, so that reads which no score can tell apart are counted together.
//
// It is safe for concurrent use, but takes a lock, so readers keep a cache in front of
// it. Codes depend on the order of calls, and so must not show in any result.
type Codebook struct {
	taxonomy *Taxonomy

	mu       sync.Mutex
	byLabel  map[string]Code
	byLevels map[string]Code // by the codes at all levels, as bytes
	levels   []*level
	odd      OddIDs
}

// level is a Codebook at one rank, where each remapped label has a code of its own.
type level struct {
	rank    Rank
	byLabel map[string]Code
	// labels and high go by the Index of the level's codes.
	labels []string
	high   []bool
	// remapped has the level's code for the Index of each of the Codebook's.
	remapped []Code
}

// NewCodebook returns a Codebook that remaps to one or more ranks. The taxonomy may be
// nil if the only rank is NoRank.
func NewCodebook(taxonomy *Taxonomy, ranks ...Rank) *Codebook {
	b := &Codebook{taxonomy: taxonomy, byLabel: map[string]Code{}, byLevels: map[string]Code{}}
	for _, rank := range ranks {
		b.levels = append(b.levels, &level{rank: rank, byLabel: map[string]Code{}})
	}
	_, _ = b.Code(Unclassified) // It gets the zero Code, and cannot fail.
	return b
}

// Code returns the code of a label.
func (b *Codebook) Code(label string) (Code, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if code, ok := b.byLabel[label]; ok {
		return code, nil
	}
	if len(label) > MaxLabelBytes {
		return 0, format.TooLarge.Errorf("a label is longer than %d bytes", MaxLabelBytes)
	}
	if len(b.byLabel) == MaxLabels {
		return 0, format.TooLarge.Errorf("more than %d distinct labels; does a taxid column hold read ids?", MaxLabels)
	}
	var key []byte
	var oddity Placement
	for i, l := range b.levels {
		p, err := b.taxonomy.Remap(label, l.rank)
		if err != nil {
			return 0, err
		}
		key = binary.LittleEndian.AppendUint32(key, l.code(p))
		oddity.Unknown, oddity.Merged, oddity.High = oddity.Unknown || p.Unknown, oddity.Merged || p.Merged, oddity.High || p.High && i == 0
	}
	b.odd.add(label, oddity)
	code, ok := b.byLevels[string(key)]
	if !ok {
		code = newCode(len(b.byLevels), label)
		b.byLevels[string(key)] = code
		for i, l := range b.levels {
			l.remapped = append(l.remapped, binary.LittleEndian.Uint32(key[4*i:]))
		}
	}
	b.byLabel[label] = code
	return code, nil
}

func (l *level) code(p Placement) Code {
	code, ok := l.byLabel[p.Label]
	if !ok {
		code = newCode(len(l.labels), p.Label)
		l.byLabel[p.Label] = code
		l.labels, l.high = append(l.labels, p.Label), append(l.high, p.High)
	}
	return code
}

// Label returns the label that a code stands for at the first rank.
func (b *Codebook) Label(code Code) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	first := b.levels[0]
	return first.labels[Index(first.remapped[Index(code)])]
}

// remappings fills in each level's remapping of the codes so far. These only ever grow,
// so they can be read without the lock.
func (b *Codebook) remappings(byLevel [][]Code) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, l := range b.levels {
		byLevel[i] = l.remapped
	}
}

// OddIDs lists the distinct labels, true or called, that did not simply rise to a rank,
// in numeric order. High holds for the first rank. An id can be both merged and high.
type OddIDs struct {
	Unknown, Merged, High []string
}

func (o *OddIDs) add(label string, p Placement) {
	if p.Unknown {
		o.Unknown = append(o.Unknown, label)
	}
	if p.Merged {
		o.Merged = append(o.Merged, label)
	}
	if p.High {
		o.High = append(o.High, label)
	}
}

// OddIDs returns what was odd about the labels coded so far.
func (b *Codebook) OddIDs() OddIDs {
	b.mu.Lock()
	defer b.mu.Unlock()
	sorted := func(labels []string) []string {
		return slices.SortedFunc(slices.Values(labels), func(x, y string) int { return cmp.Or(len(x)-len(y), strings.Compare(x, y)) })
	}
	return OddIDs{sorted(b.odd.Unknown), sorted(b.odd.Merged), sorted(b.odd.High)}
}
