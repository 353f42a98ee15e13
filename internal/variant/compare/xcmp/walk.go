package xcmp

import (
	"bytes"
	"context"
	"math"
)

// haplotype is a finished path. It holds every hom edit, so its het edits say all of it.
type haplotype struct{ hets, hash uint64 }

// walk lists the haplotypes of a graph (enumeratePaths in GraphReference.cpp).
//
// hap.py walks on to the first successor at every fork, and puts the others in a queue.
// It stops taking from the queue once it has enough paths, so its order decides which it
// has. That queue can grow without bound, and so it is not kept here. Call the forks that
// a path took from the queue its depth. hap.py takes the forks by depth, and those of one
// depth in the order in which a depth-first walk meets them. So one depth-first walk for
// each depth gives the same paths, in the memory of one path.
type walk struct {
	*graph
	*window
	maxPaths int
	found    []haplotype

	// depth is that of the paths to list, or anyDepth.
	depth int
	// edits are those of the path in hand, and hashes those of its sequence after each.
	edits  []*node
	hashes []uint64
	// spellings are buffers.
	spellings [2][]byte
	steps     int
}

const anyDepth = math.MaxInt

// path is how far the walk has come.
type path struct {
	sequence
	phase phase
	hets  uint64
	homs  int
	// beforeHet counts the edits before the first het edit.
	beforeHet int
}

// list fills w.found.
func (w *walk) list(ctx context.Context) error {
	from := func(depth int) error {
		w.depth, w.edits, w.hashes = depth, w.edits[:0], w.hashes[:0]
		return w.fork(ctx, path{sequence: w.reference(), phase: eitherHaplotype}, w.nodes[0].next, 0)
	}
	// The order matters only if there are too many paths, which is rare.
	w.found = w.found[:0]
	if err := from(anyDepth); err != nil || len(w.found) < w.maxPaths {
		return err
	}
	w.found = w.found[:0]
	for depth := 0; len(w.found) < w.maxPaths; depth++ {
		if err := from(depth); err != nil {
			return err
		}
	}
	return nil
}

// fork walks on from p through each of some successors, as hap.py does with one entry of its queue.
func (w *walk) fork(ctx context.Context, p path, successors []int32, depth int) error {
	if len(w.found) >= w.maxPaths {
		return nil
	}
	shared := len(w.edits)
	for _, next := range successors {
		if err := w.follow(ctx, p, next, depth); err != nil {
			return err
		}
		w.edits, w.hashes = w.edits[:shared], w.hashes[:shared]
	}
	return nil
}

// follow takes p to a node and then to each first successor, until it finishes or is dropped.
func (w *walk) follow(ctx context.Context, p path, next int32, depth int) error {
	const stepsBetweenChecks = 1 << 12
	for n := &w.nodes[next]; w.enter(&p, n); n = &w.nodes[n.next[0]] {
		w.steps++
		if w.steps%stepsBetweenChecks == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if len(n.next) == 0 {
			if w.depth == depth || w.depth == anyDepth {
				w.found = append(w.found, haplotype{p.hets, p.hash})
			}
			break
		}
		if len(n.next) > 1 && depth < w.depth {
			if err := w.fork(ctx, p, n.next[1:], depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// enter moves a path to a node, and reports whether it can still finish. Nodes only
// ascend along a path, so one that has passed over a hom edit cannot.
func (w *walk) enter(p *path, n *node) bool {
	p.phase &= n.phase
	if p.phase == 0 || p.homs < n.homsBefore {
		return false
	}
	if !n.isEdit {
		return true
	}
	p.sequence, p.hets = w.with(p.sequence, n.Edit), p.hets|n.het
	w.edits, w.hashes = append(w.edits, n), append(w.hashes, p.hash)
	if n.het == 0 {
		p.homs++
	}
	if p.hets == 0 {
		p.beforeHet++
		return true
	}
	return !w.repeats(p)
}

// repeats reports whether a path's last edit has brought it back to the reference, or to
// a sequence that it has had since its first het edit.
func (w *walk) repeats(p *path) bool {
	if p.hash == w.reference().hash && w.spellsAsBefore(0) {
		return true
	}
	for i := p.beforeHet; i < len(w.hashes)-1; i++ {
		if w.hashes[i] == p.hash && w.spellsAsBefore(i+1) {
			return true
		}
	}
	return false
}

// spellsAsBefore reports whether the path in hand spells what it did after so many edits.
func (w *walk) spellsAsBefore(edits int) bool {
	w.spellings[0], w.spellings[1] = w.spell(w.spellings[0][:0], w.edits[:edits]), w.spell(w.spellings[1][:0], w.edits)
	return bytes.Equal(w.spellings[0], w.spellings[1])
}

// sequenceOf returns the bases of the haplotype with some het edits. It is valid until the next call.
func (w *walk) sequenceOf(hets uint64) []byte {
	w.edits = w.edits[:0]
	for i := range w.nodes {
		if n := &w.nodes[i]; n.isEdit && n.het&^hets == 0 {
			w.edits = append(w.edits, n)
		}
	}
	w.spellings[0] = w.spell(w.spellings[0][:0], w.edits)
	return w.spellings[0]
}
