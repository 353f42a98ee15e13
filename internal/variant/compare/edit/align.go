package edit

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/parallel"
)

// hap.py's scores. A gap of k bases costs gapOpen + k.
const (
	matchScore    = 1
	mismatchScore = -4
	gapOpen       = 6
	impossible    = math.MinInt32 / 2

	// otherLetter is the code of a letter that scores 0 against anything.
	otherLetter = 4

	maxTile = 512
)

// step is a column of an alignment, or a whole gap: the bases it uses of each side.
type step struct{ ref, alt int }

// scores describe a cell: the best alignment that ends there, and the best that
// ends in a gap in the next cell. That is the one below in a row of scores, and
// the one to the right in a column of them.
type scores struct{ best, gap int32 }

// aligner aligns globally with affine gaps. The table has a row for each base of
// alt and a column for each of ref, and can have billions of cells. So only the
// edges of its square tiles are kept, and the traceback refills the few it crosses.
type aligner struct {
	tile int

	ref, alt string
	// profile holds, for each letter code, its score against every column.
	profile [otherLetter + 1][]int8
	// above holds the row above each row of tiles, and before the column before each
	// column of tiles. Both start with the cell outside the table.
	above, before grid

	// rows holds the rows of the tile at (top, left), after the one above it.
	// across holds each cell's best deletion.
	top, left int
	rows      grid
	across    []int32
}

// grid is a list of equally long lines.
type grid struct {
	cells []scores
	width int
}

func (g *grid) resize(lines, width int) {
	g.cells, g.width = slices.Grow(g.cells[:0], lines*width)[:lines*width], width
}

func (g *grid) line(i int) []scores { return g.cells[i*g.width:][:g.width] }

func letterCode(letter byte) int {
	switch letter &^ ('a' - 'A') {
	case 'A', 'U':
		return 0
	case 'C':
		return 1
	case 'G':
		return 2
	case 'T':
		return 3
	default:
		return otherLetter
	}
}

// align yields the steps of the alignment, last first. Its tie-breaks are those
// of klib's ksw_global: a deletion, else an insertion, else a column; a gap goes
// on only while that is strictly better; and a column always follows a gap,
// whatever the scores say.
func (a *aligner) align(ref, alt string) iter.Seq[step] {
	return func(yield func(step) bool) {
		a.start(ref, alt)
		a.fillEdges()
		row, column := len(alt)-1, len(ref)-1
		for row >= 0 && column >= 0 {
			var gap step
			switch here := a.cell(row, column); here.best {
			case here.deletion:
				for gap.ref = 1; a.cell(row, column-gap.ref).deletionGoesOn(); {
					gap.ref++
				}
			case here.insertion:
				for gap.alt = 1; a.cell(row-gap.alt, column).insertionGoesOn(); {
					gap.alt++
				}
			}
			if gap != (step{}) && !yield(gap) || !yield(step{1, 1}) {
				return
			}
			row, column = row-gap.alt-1, column-gap.ref-1
		}
		if row >= 0 || column >= 0 {
			yield(step{ref: column + 1, alt: row + 1})
		}
	}
}

func (a *aligner) start(ref, alt string) {
	a.ref, a.alt, a.tile, a.top = ref, alt, cmp.Or(a.tile, maxTile), -1
	for code := range a.profile {
		a.profile[code] = a.profile[code][:0]
		for i := range len(ref) {
			score := int8(mismatchScore)
			if letter := letterCode(ref[i]); code == otherLetter || letter == otherLetter {
				score = 0
			} else if code == letter {
				score = matchScore
			}
			a.profile[code] = append(a.profile[code], score)
		}
	}
	a.above.resize(1+(len(alt)-1)/a.tile, 1+len(ref))
	a.before.resize(1+(len(ref)-1)/a.tile, 1+len(alt))
	for _, edge := range [][]scores{a.above.line(0), a.before.line(0)} {
		for i := range edge {
			edge[i] = scores{best: int32(-min(i, 1)*gapOpen - i), gap: impossible} // No gap may follow one that opens the alignment.
		}
	}
}

// fillEdges scores all tiles but the last, and keeps their edges. A tile needs only those
// above it and before it, so the tiles of one antidiagonal are scored side by side.
func (a *aligner) fillEdges() {
	tall, wide := 1+(len(a.alt)-1)/a.tile, 1+(len(a.ref)-1)/a.tile
	for diagonal := range tall + wide - 2 {
		first := max(0, diagonal-wide+1)
		_ = parallel.Each(min(tall, diagonal+1)-first, func(i int) error {
			a.passTile(first+i, diagonal-first-i)
			return nil
		})
	}
}

// passTile finds the bottom and right edges of the tile in a row and a column of tiles.
func (a *aligner) passTile(tileRow, tileColumn int) {
	top, left := tileRow*a.tile, tileColumn*a.tile
	bottom, right := min(top+a.tile, len(a.alt)), min(left+a.tile, len(a.ref))
	above, before := a.above.line(tileRow)[1+left:1+right], a.before.line(tileColumn)[1+top:1+bottom]
	var t wavefront
	t.load(a.ref[left:right], a.alt[top:bottom], above, before, a.corner(top, top, left))
	t.sweep()
	if bottom < len(a.alt) {
		t.bottomEdge(a.above.line(tileRow + 1)[1+left:1+right], before[len(before)-1].best)
	}
	if right < len(a.ref) {
		t.rightEdge(a.before.line(tileColumn + 1)[1+top:1+bottom], above[len(above)-1].best)
	}
}

// corner returns the best score up and to the left of a row's first cell in a tile.
func (a *aligner) corner(row, top, left int) int32 {
	if row == top && left > 0 {
		return a.above.line(top / a.tile)[left].best
	}
	return a.before.line(left / a.tile)[row].best
}

// nextRow turns a row of scores into the one below.
func nextRow(row []scores, profile []int8, corner, deletion int32) {
	profile = profile[:len(row)]
	for i, above := range row {
		gapless := max(corner+int32(profile[i]), above.gap)
		best := max(gapless, deletion)
		corner, row[i] = above.best, scores{best: best, gap: max(above.gap, best-gapOpen) - 1}
		deletion = max(deletion, gapless-gapOpen) - 1
	}
}

// cell holds the best alignments that end in one cell: of any kind, and in each gap.
type cell struct{ best, insertion, deletion int32 }

func (c cell) insertionGoesOn() bool { return c.insertion > c.best-gapOpen }
func (c cell) deletionGoesOn() bool  { return c.deletion > c.best-gapOpen }

func (a *aligner) cell(row, column int) cell {
	if a.top < 0 || row < a.top || column < a.left { // A traceback only goes up and left.
		a.refill(row, column)
	}
	row, column = row-a.top, column-a.left
	return cell{best: a.rows.line(row + 1)[column].best, insertion: a.rows.line(row)[column].gap, deletion: a.across[row*a.rows.width+column]}
}

// refill scores the tile of a cell, as far as that cell.
func (a *aligner) refill(lastRow, lastColumn int) {
	a.top, a.left, a.across = lastRow-lastRow%a.tile, lastColumn-lastColumn%a.tile, a.across[:0]
	a.rows.resize(2+lastRow-a.top, 1+lastColumn-a.left)
	copy(a.rows.line(0), a.above.line(a.top / a.tile)[1+a.left:])
	for row := a.top; row <= lastRow; row++ {
		line, deletion := a.rows.line(1+row-a.top), a.before.line(a.left / a.tile)[1+row].gap
		copy(line, a.rows.line(row-a.top))
		nextRow(line, a.profile[letterCode(a.alt[row])][a.left:], a.corner(row, a.top, a.left), deletion)
		for _, s := range line {
			a.across, deletion = append(a.across, deletion), max(deletion, s.best-gapOpen)-1
		}
	}
}
