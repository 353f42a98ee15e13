package xcmp

import (
	"slices"

	"github.com/truthscore/truthscore/internal/variant/compare/edit"
)

// hap.py's limits on one side of a superlocus.
const (
	maxHetEdits = 63
	maxNodes    = 4096
)

// phase is the set of haplotypes that a node or a path may lie on.
type phase uint8

const (
	firstHaplotype phase = 1 << iota
	secondHaplotype
	eitherHaplotype = firstHaplotype | secondHaplotype
)

// node is one allele of a call. That of a het's 0 is empty, and is no edit.
type node struct {
	edit.Edit
	isEdit bool
	phase  phase
	// het is the bit of a het edit among all of them, and otherwise 0.
	het uint64
	// homsBefore counts the hom edits among the earlier nodes.
	homsBefore int
	// next are the nodes that may follow, in ascending order.
	next []int32
}

// graph has a path from its first node to its last for each haplotype that hap.py finds
// on one side of a superlocus (GraphReference.cpp). Where calls overlap it lacks some
// valid haplotypes and holds others twice, and the outcome depends on both.
type graph struct {
	nodes []node
	// allHets has the bit of every het edit.
	allHets uint64

	homs int
	// open are the nodes that nothing follows yet.
	open []int32
}

// build makes the graph of some calls, unless they are beyond hap.py's limits.
func (g *graph) build(calls []call, maxPaths int) bool {
	if !withinLimits(calls, maxPaths) {
		return false
	}
	g.nodes, g.allHets, g.homs = g.nodes[:0], 0, 0
	g.open = append(g.open[:0], g.add(node{phase: eitherHaplotype}))
	for i := range calls {
		first := int32(len(g.nodes))
		g.addAlleles(&calls[i])
		g.link(first)
	}
	sink := g.add(node{phase: eitherHaplotype})
	for _, from := range g.open {
		g.nodes[from].next = append(g.nodes[from].next, sink)
	}
	return true
}

func withinLimits(calls []call, maxPaths int) bool {
	nodes, hetEdits, unphased := 1, 0, 0
	for i := range calls {
		c := &calls[i]
		if c.hom {
			nodes++
			continue
		}
		nodes, hetEdits = nodes+2, hetEdits+1
		if c.isAlt[0] && c.isAlt[1] {
			hetEdits++
		}
		if !c.phased {
			unphased++
		}
	}
	return nodes <= maxNodes && hetEdits <= maxHetEdits && maxPaths>>unphased > 0
}

// add appends a node, in the memory of one from an earlier graph if there is one.
func (g *graph) add(n node) int32 {
	index := len(g.nodes)
	g.nodes = slices.Grow(g.nodes, 1)[:index+1]
	n.homsBefore, n.next = g.homs, g.nodes[index].next[:0]
	g.nodes[index] = n
	return int32(index)
}

func (g *graph) addAlleles(c *call) {
	if c.hom {
		g.add(node{Edit: c.edits[0].Trim(0), isEdit: true, phase: eitherHaplotype})
		g.homs++
		return
	}
	for entry, own := range []phase{firstHaplotype, secondHaplotype} {
		n := node{isEdit: c.isAlt[entry], phase: eitherHaplotype}
		if c.phased {
			n.phase = own
		}
		if n.isEdit {
			n.Edit, n.het = c.edits[entry].Trim(0), g.allHets+1
			g.allHets |= n.het
		} else {
			n.Pos = c.edits[1-entry].Trim(0).Pos
		}
		g.add(n)
	}
}

// link joins the nodes of the latest call, which start at first, to the graph. An open
// node is closed even if it fits before only one of them.
func (g *graph) link(first int32) {
	past := int32(len(g.nodes))
	var reached [2]bool
	g.open = slices.DeleteFunc(g.open, func(from int32) (closed bool) {
		for to := first; to < past; to++ {
			if g.fitsBefore(from, to) {
				g.nodes[from].next, reached[to-first], closed = append(g.nodes[from].next, to), true, true
			}
		}
		return closed
	})
	for to := first; to < past; to++ {
		if !reached[to-first] {
			// The latest node that fits may be a closed one, or the call's other allele.
			from := to - 1
			for !g.fitsBefore(from, to) {
				from--
			}
			g.nodes[from].next = append(g.nodes[from].next, to)
		}
		g.open = append(g.open, to)
	}
}

// fitsBefore always holds for the first node, which is empty and at position 0.
func (g *graph) fitsBefore(from, to int32) bool {
	a, b := &g.nodes[from], &g.nodes[to]
	return a.End() <= b.Pos && a.phase&b.phase != 0
}
