package edit

import (
	"cmp"
	"iter"
	"slices"
)

// hap.py's scores. A gap of k bases costs gapOpen + k, and a letter outside ACGTU scores
// nothing against any other.
const (
	matchScore    = 1
	mismatchScore = -4
	gapOpen       = 6

	defaultTile = 128
)

// step is a column of an alignment, or a whole gap: the bases it uses of each side.
type step struct{ ref, alt int }

// aligner aligns globally with affine gaps. The table has a row for each base of alt and a
// column for each of ref, and can have billions of cells. It is filled a [band] at a time.
// Only a copy of the band at every tile of columns is kept, from which the traceback refills
// the few tiles that it crosses.
type aligner struct {
	tile int

	ref, alt string
	// height is how many rows each lane of a band has, and tiles how many tiles a band has.
	height, tiles int
	band          band
	// tops holds the edge above each band, and savedRows and savedFronts the band at each tile.
	tops        []edge
	savedRows   []row
	savedFronts []front

	// leads are those of the cells in the tile that was last refilled.
	leads    []leads
	refilled int
}

// align yields the steps of the alignment, last first. Its tie-breaks are those
// of klib's ksw_global: a deletion, else an insertion, else a column; a gap goes
// on only while that is strictly better; and a column always follows a gap,
// whatever the scores say.
func (a *aligner) align(ref, alt string) iter.Seq[step] {
	return func(yield func(step) bool) {
		a.fill(ref, alt)
		row, column := len(alt)-1, len(ref)-1
		for row >= 0 && column >= 0 {
			var gap step
			switch here := a.cell(row, column); {
			case here.deletion == gapOpen:
				for gap.ref = 1; a.cell(row, column-gap.ref).deletion > 0; {
					gap.ref++
				}
			case here.insertion == gapOpen:
				for gap.alt = 1; a.cell(row-gap.alt, column).insertion > 0; {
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

// fill scores the table, all but its last tile.
func (a *aligner) fill(ref, alt string) {
	a.ref, a.alt, a.tile, a.refilled = ref, alt, cmp.Or(a.tile, defaultTile), -1
	// All bands are equally high, so that the last is not mostly padding.
	bands := ceilDiv(len(alt), lanes*a.tile)
	a.height, a.tiles = ceilDiv(len(alt), lanes*bands), ceilDiv(len(ref)+lanes-1, a.tile)
	a.leads, a.tops = resized(a.leads, a.tile*a.height), resized(a.tops, (bands+1)*len(ref))
	a.savedRows, a.savedFronts = a.savedRows[:0], a.savedFronts[:0]
	for column := range len(ref) {
		a.tops[column] = outerEdge(column)
	}
	for number := range bands {
		a.band.start(alt, number*lanes*a.height, a.height)
		for tile := range a.tiles {
			a.savedRows, a.savedFronts = append(a.savedRows, a.band.rows...), append(a.savedFronts, a.band.front)
			if number < bands-1 || tile < a.tiles-1 {
				a.fillTile(number, 0)
			}
		}
	}
}

// fillTile takes the band with the given number through its next tile. It keeps the leads
// of so many rows of each lane.
func (a *aligner) fillTile(number, kept int) {
	above, below := a.tops[number*len(a.ref):][:len(a.ref)], a.tops[(number+1)*len(a.ref):]
	for i := range min(a.tile, len(a.ref)+lanes-1-a.band.column) {
		column := a.band.column
		letter, top := byte(0), outerEdge(column) // The first lanes run on past the table.
		if column < len(a.ref) {
			letter, top = a.ref[column], above[column]
		}
		if bottom := a.band.move(letter, top, a.leads[i*kept:][:kept]); column >= lanes-1 {
			below[column-(lanes-1)] = bottom
		}
	}
}

// cell returns the leads of one cell.
func (a *aligner) cell(row, column int) leads {
	number, lane := row/a.height/lanes, row/a.height%lanes
	if tile := number*a.tiles + (column+lane)/a.tile; tile != a.refilled {
		copy(a.band.rows, a.savedRows[tile*a.height:])
		a.band.front, a.refilled = a.savedFronts[tile], tile
		a.fillTile(number, a.height)
	}
	packed := a.leads[(column+lane)%a.tile*a.height+row%a.height]
	return leads{insertion: inLane(packed.insertion, lane), deletion: inLane(packed.deletion, lane)}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func resized[T any](s []T, size int) []T { return slices.Grow(s[:0], size)[:size] }
