package edit

import (
	"math"
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/parallel"
)

// A Decomposer cuts edits into SNPs, insertions and deletions, as hap.py does
// (Alignment.cpp). It reuses its buffers; the zero value is ready.
type Decomposer struct {
	// Memo, if set, keeps the pieces of long edits.
	Memo *Memo

	pieces  []Edit
	aligner aligner
}

// A Memo lets the decomposers that share it align a long edit only once. The zero value
// is empty.
type Memo struct{ pieces sync.Map }

// IsLong reports whether aligning an edit takes long enough to be worth remembering.
func IsLong(e Edit) bool { return tableSize(e) > 1<<16 }

func tableSize(e Edit) int { return len(e.Ref) * len(e.Alt) }

// TooLongToAlign reports whether aligning a trimmed edit would overflow hap.py's
// table, which is indexed by a C int, and crash it.
func TooLongToAlign(e Edit) bool { return tableSize(e) > math.MaxInt32 }

// Pieces returns the pieces of a trimmed edit, left to right and without anchor
// bases. They are valid until the next call.
func (d *Decomposer) Pieces(e Edit) []Edit {
	if d.Memo != nil && IsLong(e) {
		return d.Memo.piecesOf(e)
	}
	d.pieces = d.pieces[:0]
	if len(e.Ref) < 2 || len(e.Alt) < 2 || TooLongToAlign(e) {
		d.pairOff(e)
		return d.pieces
	}
	ref, alt := len(e.Ref), len(e.Alt)
	for step := range d.aligner.align(e.Ref, e.Alt) {
		ref, alt = ref-step.ref, alt-step.alt
		d.keep(Edit{e.Pos + int32(ref), e.Ref[ref:][:step.ref], e.Alt[alt:][:step.alt]})
	}
	slices.Reverse(d.pieces)
	return d.pieces
}

// Align aligns some trimmed edits on all cores, the longest first so that the cores finish
// together. It reorders them.
func (m *Memo) Align(edits []Edit) {
	slices.SortFunc(edits, func(a, b Edit) int { return tableSize(b) - tableSize(a) })
	_ = parallel.Each(len(edits), func(i int) error {
		m.piecesOf(edits[i])
		return nil
	})
}

func (m *Memo) piecesOf(e Edit) []Edit {
	known, _ := m.pieces.LoadOrStore(e, sync.OnceValue(func() []Edit { return new(Decomposer).Pieces(e) }))
	return known.(func() []Edit)()
}

// pairOff sets base against base from the left, and makes one indel of the rest.
func (d *Decomposer) pairOff(e Edit) {
	for ; e.Ref != "" && e.Alt != ""; e = (Edit{e.Pos + 1, e.Ref[1:], e.Alt[1:]}) {
		d.keep(Edit{e.Pos, e.Ref[:1], e.Alt[:1]})
	}
	d.keep(e)
}

func (d *Decomposer) keep(piece Edit) {
	if piece.Ref != piece.Alt {
		d.pieces = append(d.pieces, piece)
	}
}
