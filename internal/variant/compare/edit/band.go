package edit

// A truth set can hold alleles of 25 kb, whose tables take seconds a cell at a time. But
// neighbouring cells differ by little, so this file keeps only differences, as Suzuki and
// Kasahara do (https://doi.org/10.1186/s12859-018-2014-8), and packs ten into a word.
//
// All scores of a cell are counted from the best one of the cell above and to the left of
// it. Those of the cells above and to the left are then raised by gapCost, and the cell's own
// by twice that, which puts them all between 0 and 17.
const (
	gapCost = gapOpen + 1

	lanes    = 10
	laneBits = 6
	// ones has a 1 in each lane. The top bit of a lane is a guard, which stops borrows.
	ones   uint64 = (1<<(lanes*laneBits) - 1) / (1<<laneBits - 1)
	guards        = ones << (laneBits - 1)
)

func inLane(word uint64, lane int) uint64 { return word >> (lane * laneBits) & (1<<laneBits - 1) }

// excess returns by how much each lane of a exceeds that of b, or 0. The guards have been
// added to a, or taken from b.
func excess(a, b uint64) uint64 {
	difference := a - b
	kept := difference & guards
	return difference & (kept - kept>>(laneBits-1))
}

// edge is what a cell gets from the one above it: that cell's best score, and its own best
// that ends in an insertion. The cell to the left gives the like for a deletion.
type edge struct{ best, gap uint8 }

// outerEdge is that of the cells along the top or the left of the table. Its gap is too low
// ever to count, because no gap may follow the one that opens an alignment.
func outerEdge(index int) edge {
	if index == 0 {
		return edge{}
	}
	return edge{best: gapCost - 1}
}

// leads tells how far a cell's best alignments that end in each gap are ahead of opening
// that gap after it, or 0. A lead of gapOpen means that none in the cell is better.
type leads struct{ insertion, deletion uint64 }

// letters has a letter in each lane, as a bit that only equal bases share, and as the
// score that it gets without a match.
type letters struct{ bits, score uint64 }

const (
	unmatched  = mismatchScore + 2*gapCost
	matchBonus = matchScore - mismatchScore
	// otherLetter has every bit of unmatched, so an OR of two scores picks it.
	otherLetter = 2 * gapCost
)

var baseBits = [256]uint8{'A': 1, 'U': 1, 'C': 2, 'G': 4, 'T': 8}

// shiftIn moves each letter to the next lane, and puts one in the first.
func (l letters) shiftIn(letter byte) letters {
	bit, score := uint64(baseBits[letter&^('a'-'A')]), uint64(unmatched)
	if bit == 0 {
		score = otherLetter
	}
	return letters{l.bits<<laneBits | bit, l.score<<laneBits | score}
}

// band is ten runs of rows, one below the other and each in a lane. Each lane is a column
// behind the one before, whose last row it needs.
type band struct {
	rows []row
	front
}

// row has a row in each lane, and the edge that its next cell gets from the left.
type row struct {
	letters
	best, deletion uint64
}

// front is where a band stands: the columns that its lanes have last filled, and the edges
// below them.
type front struct {
	// column is the first lane's next.
	column int
	letters
	best, insertion uint64
}

// start puts the band before the first column, with so many rows a lane from top on.
func (b *band) start(alt string, top, height int) {
	b.rows, b.front = resized(b.rows, height), front{}
	for i := range b.rows {
		var r row
		for lane := lanes - 1; lane >= 0; lane-- {
			index, letter := top+lane*height+i, byte(0)
			if index < len(alt) {
				letter = alt[index]
			}
			r.letters, r.best = r.shiftIn(letter), r.best<<laneBits|uint64(outerEdge(index).best)
		}
		r.score |= guards
		b.rows[i] = r
	}
}

// move fills a column in each lane, given the letter and the edge above for the first lane's.
// It writes the leads of each row to out unless that is empty, and returns
// the edge below the last lane's column.
func (b *band) move(letter byte, top edge, out []leads) edge {
	b.letters = b.shiftIn(letter)
	b.best, b.insertion = b.best<<laneBits|uint64(top.best), b.insertion<<laneBits|uint64(top.gap)
	for i := range out {
		b.best, b.insertion = fillColumn(b.rows[i:i+1], b.letters, b.best, b.insertion)
		out[i] = leads{insertion: b.insertion - b.best, deletion: b.rows[i].deletion - b.rows[i].best}
	}
	b.best, b.insertion = fillColumn(b.rows[len(out):], b.letters, b.best, b.insertion)
	b.column++
	if b.column < lanes {
		// The later lanes have not entered the table, and go back to its edge.
		entered := uint64(1)<<(b.column*laneBits) - 1
		for i := range b.rows {
			r := &b.rows[i]
			r.best, r.deletion = r.best&entered|(gapCost-1)*ones&^entered, r.deletion&entered
		}
	}
	return edge{uint8(inLane(b.best, lanes-1)), uint8(inLane(b.insertion, lanes-1))}
}

// fillColumn is where nearly all the time of a long alignment goes.
func fillColumn(rows []row, column letters, above, insertion uint64) (_, _ uint64) {
	for i := range rows {
		r := &rows[i]
		matches := (r.bits&column.bits + (guards - ones)) >> (laneBits - 1) & ones
		deletion := r.deletion
		best := deletion + excess(r.score|column.score+matchBonus*matches, deletion)
		best = insertion + excess(best+guards, insertion)
		// A gap goes on if it is ahead of one that opens here.
		opened := best - (guards + gapOpen*ones)
		above, r.best = best-r.best, best-above
		insertion, r.deletion = above+excess(insertion, opened), r.best+excess(deletion, opened)
	}
	return above, insertion
}
