package edit

import "encoding/binary"

// wavefront scores a tile whose edges alone are wanted, which is where nearly all the time
// of a long alignment goes. It gives what nextRow would, eight cells at a time.
//
// The cells of one antidiagonal do not depend on each other, and a cell's scores differ
// from those of its neighbours by less than 30, however long the alleles are. So each score
// is kept as one byte, less the best score up and to the left of the cell that needs it
// next, and a word holds eight (Suzuki and Kasahara's difference recurrences).
type wavefront struct {
	// rows go from the top down, and columns from the right to the left, so that the cells
	// of an antidiagonal are adjacent in both.
	rows, columns lanes
	height, width int
}

// lanes hold what each row, or each column, hands on to its next cell. Eight bytes of
// slack let a word start at any of them.
type lanes struct{ letter, best, gap [maxTile + 8]byte }

// These biases keep the differences from being negative.
const (
	bestBias = gapOpen + 1
	gapBias  = 2 * bestBias
)

// Multiplying by eachByte repeats a value in every byte of a word.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// load takes the tile's letters, the edges above and before it, and the best score in the
// corner between those.
func (t *wavefront) load(ref, alt string, above, before []scores, corner int32) {
	t.height, t.width = len(alt), len(ref)
	for i, last := 0, corner; i < t.height; i, last = i+1, before[i].best {
		t.rows.set(i, alt[i], before[i], last)
	}
	for i, last := 0, corner; i < t.width; i, last = i+1, above[i].best {
		t.columns.set(t.width-1-i, ref[i], above[i], last)
		if t.columns.letter[t.width-1-i] == otherLetter {
			t.columns.letter[t.width-1-i] |= 8 // Two such letters are no match.
		}
	}
}

// set takes an impossible gap for one that is merely too poor ever to be chosen or extended.
func (l *lanes) set(i int, letter byte, s scores, last int32) {
	l.letter[i], l.best[i], l.gap[i] = byte(letterCode(letter)), byte(s.best-last+bestBias), byte(max(0, s.gap-last+gapBias))
}

func (l *lanes) get(i int, last int32) scores {
	return scores{best: last + int32(l.best[i]) - bestBias, gap: last + int32(l.gap[i]) - gapBias}
}

// bottomEdge and rightEdge write out an edge, given the best score just before its start.
func (t *wavefront) bottomEdge(edge []scores, last int32) {
	for i := range edge {
		edge[i] = t.columns.get(t.width-1-i, last)
		last = edge[i].best
	}
}

func (t *wavefront) rightEdge(edge []scores, last int32) {
	for i := range edge {
		edge[i] = t.rows.get(i, last)
		last = edge[i].best
	}
}

func (t *wavefront) sweep() {
	for diagonal := range t.height + t.width - 1 {
		row, end := max(0, diagonal-t.width+1), min(t.height, diagonal+1)
		column := t.width - 1 - diagonal + row
		// The last word runs on past the antidiagonal, so what lies there is put back.
		rowEnd, columnEnd := end, column+end-row
		rowBest, rowGap := word(t.rows.best[rowEnd:]), word(t.rows.gap[rowEnd:])
		columnBest, columnGap := word(t.columns.best[columnEnd:]), word(t.columns.gap[columnEnd:])
		t.score(row, column, end)
		setWord(t.rows.best[rowEnd:], rowBest)
		setWord(t.rows.gap[rowEnd:], rowGap)
		setWord(t.columns.best[columnEnd:], columnBest)
		setWord(t.columns.gap[columnEnd:], columnGap)
	}
}

// score advances the cells of an antidiagonal, from a row and a column up to the row end.
func (t *wavefront) score(row, column, end int) {
	for ; row < end; row, column = row+8, column+8 {
		r, c := row&(maxTile-1), column&(maxTile-1) // The masks only spare the bounds checks.
		alt, ref := word(t.rows.letter[r:][:8]), word(t.columns.letter[c:][:8])
		isMatch := (highBits - (alt ^ ref)) >> 7 & eachByte
		// otherLetter, as a number, is also what such a letter scores above a mismatch.
		diagonal := (gapBias+mismatchScore)*eachByte + isMatch*(matchScore-mismatchScore) + (alt|ref)&(otherLetter*eachByte)
		deletion, insertion := word(t.rows.gap[r:][:8]), word(t.columns.gap[c:][:8])
		best := maxBytes(maxBytes(diagonal, deletion), insertion)
		before, above := word(t.rows.best[r:][:8]), word(t.columns.best[c:][:8])
		setWord(t.rows.best[r:][:8], best-above)
		setWord(t.rows.gap[r:][:8], maxBytes(deletion+gapOpen*eachByte, best)-above)
		setWord(t.columns.best[c:][:8], best-before)
		setWord(t.columns.gap[c:][:8], maxBytes(insertion+gapOpen*eachByte, best)-before)
	}
}

// maxBytes returns the larger of each pair of bytes, which must be below 128.
func maxBytes(a, b uint64) uint64 {
	excess := a + highBits - b
	larger := excess & highBits
	return b + excess&(larger-larger>>7)
}

func word(bytes []byte) uint64       { return binary.LittleEndian.Uint64(bytes) }
func setWord(bytes []byte, w uint64) { binary.LittleEndian.PutUint64(bytes, w) }
