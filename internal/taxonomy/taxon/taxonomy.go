package taxon

import (
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
)

// NCBI's ids are dense and fit 24 bits, so a node packs into four bytes, parent
// above rank, in pages indexed by id: 15 MB for all of it. Nodes of taxonomies
// with hashed or offset ids go into a map.
const (
	denseIDs  = 1 << 24
	pageNodes = 1 << 12
	rankBits  = 8

	maxRanks = 1<<rankBits - 1
	// maxDepth is several times NCBI's deepest lineage; only a cycle reaches it.
	maxDepth = 256
)

type node struct {
	parent uint64
	rank   RankCode
}

// RankCode stands for a rank within one Taxonomy. It is never 0.
type RankCode uint8

// Taxonomy is a tree of taxids. The zero value is empty. Once filled, it is safe
// for concurrent reads.
type Taxonomy struct {
	pages  [denseIDs / pageNodes]*[pageNodes]uint32
	sparse map[uint64]node
	merged map[uint64]uint64
	ranks  []Rank // by RankCode, less one
	nodes  int
}

// RankCode returns the code of a rank as a taxdump spells it, adding it if new.
func (t *Taxonomy) RankCode(name string) (RankCode, error) {
	rank := Rank(strings.ToLower(name)).canonical()
	if !slices.Contains(t.ranks, rank) {
		if len(t.ranks) == maxRanks {
			return 0, fault.New(fault.LimitExceeded, "the taxonomy has more than %d ranks", maxRanks)
		}
		t.ranks = append(t.ranks, rank)
	}
	return RankCode(slices.Index(t.ranks, rank) + 1), nil
}

// Add adds a node, or reports false if it contradicts an earlier one. The root is
// its own parent.
func (t *Taxonomy) Add(id, parent uint64, rank RankCode) bool {
	if earlier, present := t.node(id); present {
		return earlier == node{parent, rank}
	}
	t.nodes++
	if id >= denseIDs || parent >= denseIDs {
		if t.sparse == nil {
			t.sparse = map[uint64]node{}
		}
		t.sparse[id] = node{parent, rank}
		return true
	}
	page := &t.pages[id/pageNodes]
	if *page == nil {
		fresh := make([]uint32, pageNodes)
		clear(fresh) // fresh memory that is read before it is written faults twice
		*page = (*[pageNodes]uint32)(fresh)
	}
	(*page)[id%pageNodes] = uint32(parent)<<rankBits | uint32(rank)
	return true
}

// Merge records that an old id was replaced.
func (t *Taxonomy) Merge(old, replacement uint64) {
	if t.merged == nil {
		t.merged = map[uint64]uint64{}
	}
	t.merged[old] = replacement
}

// Nodes returns the number of nodes.
func (t *Taxonomy) Nodes() int { return t.nodes }

// Merges returns the number of merged ids.
func (t *Taxonomy) Merges() int { return len(t.merged) }

// HasRank reports whether a rank is one of NCBI's or occurs in t. Remapping to
// any other, such as a misspelt one, would silently change nothing.
func (t *Taxonomy) HasRank(rank Rank) bool {
	rank = rank.canonical()
	return slices.Contains(ladder, rank) || slices.Contains(minorRanks, rank) || slices.Contains(t.ranks, rank)
}

// Current returns the id that stands for id today, and whether t knows either.
func (t *Taxonomy) Current(id uint64) (uint64, bool) {
	if _, ok := t.node(id); ok {
		return id, true
	}
	replacement, merged := t.merged[id]
	_, ok := t.node(replacement)
	return replacement, merged && ok
}

func (t *Taxonomy) node(id uint64) (node, bool) {
	if id < denseIDs {
		if page := t.pages[id/pageNodes]; page != nil && page[id%pageNodes] != 0 {
			packed := page[id%pageNodes]
			return node{uint64(packed >> rankBits), RankCode(packed & maxRanks)}, true
		}
	}
	if t.sparse == nil {
		return node{}, false
	}
	n, ok := t.sparse[id]
	return n, ok
}

// Placement is where a label lands at a rank, and what was odd on the way.
type Placement struct {
	// Label is the remapped label.
	Label string
	// ID is the taxid that the label held, or else the label.
	ID string
	// Unknown ids are in neither the tree nor its merges, or were merged into an
	// id that is missing. A name with no id is unknown too.
	Unknown bool
	// Merged ids followed their replacement.
	Merged bool
	// AboveRank ids have no node at the rank, or at a fallback, in their lineage.
	AboveRank bool
}

// Remap places a normalised label at a rank. An id that cannot be placed stays
// as it is, so it remains a taxon; a merged one then keeps its old id.
func (t *Taxonomy) Remap(label string, rank Rank) (Placement, error) {
	digits, ok := taxidOf(label)
	switch {
	case !ok:
		return Placement{Label: label, ID: label, Unknown: IsTaxon(label)}, nil
	case digits == Unclassified:
		return Placement{Label: Unclassified}, nil
	}
	placement := Placement{Label: digits, ID: digits}
	given, overflow := strconv.ParseUint(digits, 10, 64)
	id, known := t.Current(given)
	if placement.Unknown = overflow != nil || !known; placement.Unknown {
		return placement, nil
	}
	placement.Merged = id != given

	wanted := rank.fallbacks()
	placement.AboveRank = true
	for range maxDepth {
		n, ok := t.node(id)
		if !ok {
			return placement, nil
		}
		if i := slices.Index(wanted, t.ranks[n.rank-1]); i >= 0 {
			// From here on only a coarser rank is better.
			placement.Label, placement.AboveRank, wanted = strconv.FormatUint(id, 10), false, wanted[:i]
		}
		if n.parent == id || len(wanted) == 0 {
			return placement, nil
		}
		id = n.parent
	}
	return Placement{}, fault.New(fault.MalformedFile, "nodes.dmp: the lineage of %s never reaches a root; do its parents form a cycle?", digits)
}
