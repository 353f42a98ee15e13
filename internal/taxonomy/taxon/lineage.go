package taxon

import (
	"iter"
	"slices"
	"strconv"

	"github.com/truthscore/truthscore/internal/fault"
)

// maxDepth is several times NCBI's deepest lineage; only a cycle reaches it.
const maxDepth = 256

// ncbiRoot is the root of NCBI's taxonomy and of those built in its image.
const ncbiRoot = "1"

// lineage yields a node and then its ancestors, as far as t has them, up to maxDepth.
func (t *Taxonomy) lineage(id uint64) iter.Seq2[uint64, node] {
	return func(yield func(uint64, node) bool) {
		for range maxDepth {
			n, ok := t.node(id)
			if !ok || !yield(id, n) || n.parent == id {
				return
			}
			id = n.parent
		}
	}
}

// Placement is where a label lands at a rank, and what was odd on the way.
type Placement struct {
	// Label is the remapped label.
	Label string
	// Unknown taxa are in neither the tree nor its merges, or were merged into an
	// id that is missing. Text is unknown too.
	Unknown bool
	// Merged ids followed their replacement.
	Merged bool
	// High ids have no node at the rank, or at a fallback, in their lineage.
	High bool
}

// Remap places a label at a rank. One that cannot be placed stays as it is, so it
// remains a taxon; a merged id then keeps its old number.
func (t *Taxonomy) Remap(label string, rank Rank) (Placement, error) {
	if rank == NoRank || !IsTaxon(label) {
		return Placement{Label: label}, nil
	}
	start, known := t.Current(label)
	if !known {
		return Placement{Label: label, Unknown: true}, nil
	}
	placement := Placement{Label: label, Merged: strconv.FormatUint(start, 10) != label, High: true}
	wanted, depth := rank.fallbacks(), 0
	for id, n := range t.lineage(start) {
		if i := slices.Index(wanted, t.ranks[n.rank-1]); i >= 0 {
			// From here on only a coarser rank is better.
			placement.Label, placement.High, wanted = strconv.FormatUint(id, 10), false, wanted[:i]
		}
		if len(wanted) == 0 {
			break
		}
		depth++
	}
	if depth == maxDepth {
		return Placement{}, fault.New(fault.MalformedFile, "nodes.dmp: the lineage of %s never reaches a root; do its parents form a cycle?", label)
	}
	return placement, nil
}

// covers reports whether ancestor is the root or in the lineage of label.
func (t *Taxonomy) covers(ancestor, label string) bool {
	wanted, known := t.Current(ancestor)
	if !known {
		return false
	}
	if n, _ := t.node(wanted); n.parent == wanted {
		return true
	}
	if start, known := t.Current(label); known {
		for id := range t.lineage(start) {
			if id == wanted {
				return true
			}
		}
	}
	return false
}

// CommonAncestor returns the lowest node that is in the lineages of both taxids. It is
// the root if either is unknown.
func (t *Taxonomy) CommonAncestor(a, b string) string {
	first, firstKnown := t.Current(a)
	second, secondKnown := t.Current(b)
	if !firstKnown || !secondKnown {
		return ncbiRoot
	}
	var above []uint64
	for id := range t.lineage(first) {
		above = append(above, id)
	}
	for id := range t.lineage(second) {
		if slices.Contains(above, id) {
			return strconv.FormatUint(id, 10)
		}
	}
	return ncbiRoot
}
