package edit

import (
	"math"
	"slices"
)

// A Decomposer cuts edits into SNPs, insertions and deletions, as hap.py does
// (Alignment.cpp). It reuses its buffers; the zero value is ready.
type Decomposer struct {
	pieces  []Edit
	aligner aligner
}

// TooLongToAlign reports whether aligning a trimmed edit would overflow hap.py's
// table, which is indexed by a C int, and crash it.
func TooLongToAlign(e Edit) bool { return len(e.Ref)*len(e.Alt) > math.MaxInt32 }

// Pieces returns the pieces of a trimmed edit, left to right and without anchor
// bases. They are valid until the next call.
func (d *Decomposer) Pieces(e Edit) []Edit {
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
