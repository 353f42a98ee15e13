package edit

import (
	"iter"
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/format/fasta"
)

// hap.py's scores. A gap of k bases costs gapOpen + k.
const (
	matchScore    = 1
	mismatchScore = -4
	gapOpen       = 6
	impossible    = math.MinInt32 / 2

	// otherLetter is the code of a letter that scores 0 against anything.
	otherLetter = 4

	// defaultBandCells bounds the traceback table. A larger alignment is traced in
	// bands of rows, each refilled from the scores saved above it.
	defaultBandCells = 32 << 20
)

// What the table remembers of a cell.
const (
	endsInInsertion = 1 << iota
	endsInDeletion
	insertionGoesOn // into the cell below
	deletionGoesOn  // into the cell to the right
)

// step is a column of an alignment, or a whole gap: the bases it uses of each side.
type step struct{ ref, alt int }

// scores are the best alignments that end in a cell: of any kind, and, one row
// further down, in an insertion.
type scores struct{ best, insertion int32 }

// aligner aligns globally with affine gaps. Rows are the edit's bases, columns
// the reference's.
type aligner struct {
	bandCells int

	alt string
	// profile holds, for each letter code, its score against every column.
	profile [otherLetter + 1][]int8
	row     []scores
	// above holds the row before each band.
	above    [][]scores
	table    []uint8
	bandRows int
	band     int
}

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
// of klib's ksw_global, including that a gap is always followed by one column,
// whatever the scores say.
func (a *aligner) align(ref *fasta.Sequence, e Edit) iter.Seq[step] {
	return func(yield func(step) bool) {
		a.fill(ref, e)
		row, column := len(e.Bases)-1, e.Span()-1
		for row >= 0 && column >= 0 {
			var gap step
			switch cell := a.cell(row, column); {
			case cell&endsInDeletion != 0:
				for gap.ref = 1; a.cell(row, column-gap.ref)&deletionGoesOn != 0; {
					gap.ref++
				}
			case cell&endsInInsertion != 0:
				for gap.alt = 1; a.cell(row-gap.alt, column)&insertionGoesOn != 0; {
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

func (a *aligner) fill(ref *fasta.Sequence, e Edit) {
	a.alt, a.row, a.above = e.Bases, a.row[:0], a.above[:0]
	for code := range a.profile {
		a.profile[code] = a.profile[code][:0]
	}
	for column := range e.Span() {
		a.row = append(a.row, scores{best: int32(-gapOpen - column - 1), insertion: impossible})
		letter := letterCode(ref.At(e.Start + int32(column)))
		for code := range a.profile {
			score := int8(mismatchScore)
			if code == otherLetter || letter == otherLetter {
				score = 0
			} else if code == letter {
				score = matchScore
			}
			a.profile[code] = append(a.profile[code], score)
		}
	}
	if a.bandCells == 0 {
		a.bandCells = defaultBandCells
	}
	a.bandRows = min(len(a.alt), max(1, a.bandCells/len(a.row)))
	a.table = slices.Grow(a.table[:0], a.bandRows*len(a.row))[:a.bandRows*len(a.row)]
	for band := 0; band*a.bandRows < len(a.alt); band++ {
		if a.bandRows < len(a.alt) {
			a.above = append(a.above, slices.Clone(a.row))
		}
		a.fillBand(band)
	}
}

func (a *aligner) cell(row, column int) uint8 {
	if band := row / a.bandRows; band != a.band {
		copy(a.row, a.above[band])
		a.fillBand(band)
	}
	return a.table[row%a.bandRows*len(a.row)+column]
}

func (a *aligner) fillBand(band int) {
	a.band = band
	first := band * a.bandRows
	for row := first; row < min(first+a.bandRows, len(a.alt)); row++ {
		corner := int32(0)
		if row > 0 {
			corner = int32(-gapOpen - row)
		}
		fillRow(a.row, a.profile[letterCode(a.alt[row])], a.table[(row-first)*len(a.row):], corner)
	}
}

// fillRow turns the scores of one row into those of the next.
func fillRow(row []scores, profile []int8, cells []uint8, corner int32) {
	profile, cells = profile[:len(row)], cells[:len(row)]
	deletion := int32(impossible)
	for column := range row {
		diagonal, insertion := corner+int32(profile[column]), row[column].insertion
		corner = row[column].best
		gapless := max(diagonal, insertion)
		best := max(gapless, deletion)
		opened := best - gapOpen
		cells[column] = flag(insertion >= diagonal)*endsInInsertion | flag(deletion >= gapless)*endsInDeletion |
			flag(insertion > opened)*insertionGoesOn | flag(deletion > opened)*deletionGoesOn
		row[column] = scores{best: best, insertion: max(insertion, opened) - 1}
		deletion = max(deletion, opened) - 1
	}
}

func flag(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}
