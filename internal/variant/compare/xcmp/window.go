package xcmp

import (
	"slices"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
)

// maxWindow is the most bases in which hap.py compares haplotypes.
const maxWindow = 4097

// hashBase is any odd number with well mixed bits.
const hashBase = 0x9E3779B97F4A7C15

// window is the stretch of reference in which a superlocus's haplotypes are spelled.
//
// A side may have thousands of haplotypes of thousands of bases, so they are told apart
// by a hash that each edit updates in a few steps: the sum of base i times hashBase to
// the power i. Equal hashes decide nothing, and the two sequences are then spelled out.
type window struct {
	// end may lie past the contig's end, where bases stops.
	start, end int32
	bases      []byte
	// tails has the hash of the bases from each offset on, and powers those of hashBase.
	tails, powers []uint64
}

func (w *window) load(ref *fasta.Sequence, start, end int32) {
	w.start, w.end, w.bases = start, end, w.bases[:0]
	for pos := start; pos < min(end, ref.Len()); pos++ {
		w.bases = append(w.bases, ref.At(pos))
	}
	size := len(w.bases)
	w.tails = slices.Grow(w.tails[:0], size+1)[:size+1]
	w.tails[size] = 0
	for i, base := range slices.Backward(w.bases) {
		w.tails[i] = uint64(base) + hashBase*w.tails[i+1]
	}
	if w.powers == nil {
		w.powers = []uint64{1}
	}
	for len(w.powers) <= size {
		w.powers = append(w.powers, hashBase*w.powers[len(w.powers)-1])
	}
}

// sequence stands for the window with some edits applied.
type sequence struct {
	hash uint64
	// pos is where the last edit ends, and weight the power of hashBase for the base there.
	pos    int32
	weight uint64
	edited bool
}

func (w *window) reference() sequence { return sequence{hash: w.tails[0], pos: w.start, weight: 1} }

// with returns a sequence after one more edit, which must not start before s.pos.
func (w *window) with(s sequence, e edit.Edit) sequence {
	if w.ignores(e, s.edited) {
		return s
	}
	weight := s.weight * w.powers[e.Pos-s.pos]
	hash := s.hash - weight*w.tails[e.Pos-w.start]
	for i := range len(e.Alt) {
		hash, weight = hash+weight*uint64(e.Alt[i]), weight*hashBase
	}
	return sequence{hash: hash + weight*w.tails[e.End()-w.start], pos: e.End(), weight: weight, edited: true}
}

// ignores reports whether an edit leaves no trace. hap.py takes a haplotype whose first
// edit is an insertion after the window's last base for the reference (Haplotype.cpp).
func (w *window) ignores(e edit.Edit, afterOthers bool) bool { return !afterOthers && e.Pos >= w.end }

// spell appends the window's bases with the edits of some nodes applied, in order.
func (w *window) spell(dst []byte, edits []*node) []byte {
	pos, edited := w.start, false
	for _, n := range edits {
		if !w.ignores(n.Edit, edited) {
			dst = append(append(dst, w.bases[pos-w.start:n.Pos-w.start]...), n.Alt...)
			pos, edited = n.End(), true
		}
	}
	return append(dst, w.bases[pos-w.start:]...)
}
