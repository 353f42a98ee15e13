package edit

import (
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/format/fasta"
)

// A Decomposer cuts edits into SNPs, insertions and deletions, as hap.py does
// (Alignment.cpp). It reuses its buffers; the zero value is ready.
type Decomposer struct {
	pieces  []Edit
	aligner aligner
}

// TooLongToAlign reports whether aligning a trimmed edit would overflow hap.py's
// table, which is indexed by a C int, and crash it.
func TooLongToAlign(e Edit) bool { return e.Span()*len(e.Bases) > math.MaxInt32 }

// Pieces returns the pieces of a trimmed edit, left to right and without anchor
// bases. They are valid until the next call.
func (d *Decomposer) Pieces(ref *fasta.Sequence, e Edit) []Edit {
	d.pieces = d.pieces[:0]
	if e.Span() < 2 || len(e.Bases) < 2 || TooLongToAlign(e) {
		d.pairOff(ref, e)
		return d.pieces
	}
	pos, rest := e.End, e.Bases
	for step := range d.aligner.align(ref, e) {
		piece := Edit{Start: pos - int32(step.ref), End: pos, Bases: rest[len(rest)-step.alt:]}
		if !piece.IsSNP() || ref.At(piece.Start) != piece.Bases[0] {
			d.pieces = append(d.pieces, piece)
		}
		pos, rest = piece.Start, rest[:len(rest)-step.alt]
	}
	slices.Reverse(d.pieces)
	return d.pieces
}

// pairOff sets base against base from the left, and makes one indel of the rest.
func (d *Decomposer) pairOff(ref *fasta.Sequence, e Edit) {
	for ; e.Span() > 0 && e.Bases != ""; e.Start, e.Bases = e.Start+1, e.Bases[1:] {
		if ref.At(e.Start) != e.Bases[0] {
			d.pieces = append(d.pieces, Edit{Start: e.Start, End: e.Start + 1, Bases: e.Bases[:1]})
		}
	}
	if e.Span() > 0 || e.Bases != "" {
		d.pieces = append(d.pieces, e)
	}
}
