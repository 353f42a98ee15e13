package taxon

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/format"
)

// NCBI's ids are dense and fit 24 bits, so a node packs into four bytes, parent
// above rank, in pages indexed by id: 15 MB for all of it. Nodes of taxonomies
// with hashed or offset ids go into a map.
const (
	denseIDs  = 1 << 24
	pageNodes = 1 << 12
	rankBits  = 8

	maxRanks = 1<<rankBits - 1
)

type node struct {
	parent uint64
	rank   rankCode
}

// rankCode stands for a rank within one Taxonomy. It is never 0.
type rankCode uint8

// Taxonomy is a tree of taxids. The zero value is empty. Once filled, it is safe
// for concurrent reads.
type Taxonomy struct {
	pages  [denseIDs / pageNodes]*[pageNodes]uint32
	sparse map[uint64]node
	merged map[uint64]uint64
	ranks  []Rank // by rankCode, less one
	nodes  int

	// rankCodes go by a rank's spelling in the dump. Most nodes are species, so the last
	// one is kept at hand.
	rankCodes    map[string]rankCode
	lastRank     string
	lastRankCode rankCode
}

func (t *Taxonomy) codeOfRank(spelling []byte) (rankCode, error) {
	if string(spelling) == t.lastRank && t.lastRankCode != 0 {
		return t.lastRankCode, nil
	}
	code, ok := t.rankCodes[string(spelling)]
	if !ok {
		if len(t.rankCodes) == maxRanks {
			return 0, format.TooLarge.Errorf("the taxonomy has more than %d ranks", maxRanks)
		}
		if t.rankCodes == nil {
			t.rankCodes = map[string]rankCode{}
		}
		rank := Rank(strings.ToLower(string(spelling))).canonical()
		if !t.HasRank(rank) {
			t.ranks = append(t.ranks, rank)
		}
		code = rankCode(slices.Index(t.ranks, rank) + 1)
		t.rankCodes[string(spelling)] = code
	}
	t.lastRank, t.lastRankCode = string(spelling), code
	return code, nil
}

// Add adds a node, with its rank as a taxdump spells it. The root is its own parent.
func (t *Taxonomy) Add(id, parent uint64, spelledRank []byte) error {
	rank, err := t.codeOfRank(spelledRank)
	if err != nil {
		return err
	}
	if earlier, present := t.node(id); present {
		if earlier != (node{parent, rank}) {
			return fmt.Errorf("taxid %d is there twice, with different parents or ranks", id)
		}
		return nil
	}
	t.nodes++
	if id >= denseIDs || parent >= denseIDs {
		if t.sparse == nil {
			t.sparse = map[uint64]node{}
		}
		t.sparse[id] = node{parent, rank}
		return nil
	}
	page := &t.pages[id/pageNodes]
	if *page == nil {
		fresh := make([]uint32, pageNodes)
		clear(fresh) // Fresh memory that is read before it is written faults twice.
		*page = (*[pageNodes]uint32)(fresh)
	}
	(*page)[id%pageNodes] = uint32(parent)<<rankBits | uint32(rank)
	return nil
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

// HasRank reports whether some node has the rank.
func (t *Taxonomy) HasRank(rank Rank) bool { return slices.Contains(t.ranks, rank) }

// Current returns the id that stands for a label today, and whether t has that node.
func (t *Taxonomy) Current(label string) (uint64, bool) {
	id, err := strconv.ParseUint(label, 10, 64)
	if err != nil {
		return 0, false
	}
	if _, ok := t.node(id); ok {
		return id, true
	}
	replacement, merged := t.merged[id]
	_, ok := t.node(replacement)
	return replacement, merged && ok
}

// RankOf returns a label's own rank, or "" if t does not know it.
func (t *Taxonomy) RankOf(label string) Rank {
	id, known := t.Current(label)
	if !known {
		return ""
	}
	n, _ := t.node(id)
	return t.ranks[n.rank-1]
}

func (t *Taxonomy) node(id uint64) (node, bool) {
	if id < denseIDs {
		if page := t.pages[id/pageNodes]; page != nil && page[id%pageNodes] != 0 {
			packed := page[id%pageNodes]
			return node{uint64(packed >> rankBits), rankCode(packed & maxRanks)}, true
		}
	}
	if t.sparse == nil {
		return node{}, false
	}
	n, ok := t.sparse[id]
	return n, ok
}
