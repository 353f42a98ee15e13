package table

import (
	"context"
	"slices"

	"github.com/truthscore/truthscore/internal/format/blocks"
)

const skipped = -1

// Field says that a column's cells go to a place in each read, and what codes them.
type Field struct {
	Column, Place int
	// Coders has one for each goroutine.
	Coders []*Coder
}

// Scan codes the rows on the given number of goroutines, and passes them to add in
// batches and in no fixed order. Each row becomes a read: a copy of blank, with the
// codes of fields in their places. A batch is valid until add returns.
func (t *Table) Scan(ctx context.Context, workers int, blank []Code, fields []Field, add func(worker int, reads []Code) error) error {
	if t.Empty {
		return nil
	}
	scanners := make([]*scanner, workers)
	return t.text.Each(ctx, workers, t.sep.wholeRows, func(worker int, b blocks.Block) error {
		if scanners[worker] == nil {
			scanners[worker] = t.newScanner(worker, blank, fields)
		}
		s := scanners[worker]
		s.quote = nextQuote(b.Data, 0)
		for p := 0; p < len(b.Data); {
			reads, next, err := s.fill(b.Data, p)
			if err != nil {
				return t.locate(b, next, err)
			}
			if err := add(worker, reads); err != nil {
				return err
			}
			p = next
		}
		return nil
	})
}

// scanner is one goroutine's state.
type scanner struct {
	plainLines
	// hasFastPath is false if a column is wanted twice, or lies past the usual row's end.
	hasFastPath bool
	table       *Table
	worker      int
	wanted      []Field
	batch       []Code
	fields      [][]byte
	quote       int // the place of the next quote in the block
}

func (t *Table) newScanner(worker int, blank []Code, wanted []Field) *scanner {
	s := &scanner{hasFastPath: true, table: t, worker: worker, wanted: wanted, batch: slices.Repeat(blank, maxPlainLines)}
	s.sep, s.width = t.sep, len(blank)
	s.places, s.coders = slices.Repeat([]int{skipped}, t.usual), make([]*Coder, t.usual)
	for _, f := range wanted {
		if f.Column >= t.usual || s.places[f.Column] != skipped {
			s.hasFastPath = false
			break
		}
		s.places[f.Column], s.coders[f.Column] = f.Place, f.Coders[worker]
	}
	return s
}

// fill codes a batch of rows from p on. It returns where it stopped, which after an
// error is the bad row.
func (s *scanner) fill(data []byte, p int) (reads []Code, next int, err error) {
	for reads = s.batch[:0]; err == nil && p < len(data) && len(reads) < len(s.batch); {
		if p > s.quote {
			s.quote = nextQuote(data, p)
		}
		length := 0
		if s.hasFastPath {
			length = s.take(data[p:], s.quote-p, (len(s.batch)-len(reads))/s.width)
		}
		if length > 0 {
			reads, p, err = s.addPlain(reads, data, p, p+length)
		} else {
			reads, p, err = s.addRow(reads, data, p)
		}
	}
	return reads, p, err
}

// addPlain is addRow for the lines just taken, which are data[p:end].
func (s *scanner) addPlain(reads []Code, data []byte, p, end int) (_ []Code, next int, err error) {
	coded := reads[len(reads):][:s.count*s.width]
	s.code(coded)
	first := 0 // of the lines that are not yet in reads
	for i := range s.count {
		if !s.isCoded(i) {
			if reads, next, err = s.addRow(append(reads, coded[first*s.width:i*s.width]...), data, p+int(s.start[i])); err != nil {
				return nil, next, err
			}
			first = i + 1
		}
	}
	return append(reads, coded[first*s.width:]...), end, nil
}

// addRow appends the row at p, however it is written, if it holds a read. It returns
// where the next row starts, or p with an error.
func (s *scanner) addRow(reads []Code, data []byte, p int) (_ []Code, next int, err error) {
	var length int
	if s.fields, length, err = s.table.row(data[p:], s.fields); len(s.fields) == 0 {
		return reads, p + length, err
	}
	read := reads[len(reads):][:s.width]
	for _, f := range s.wanted {
		if read[f.Place], err = f.Coders[s.worker].Code(s.fields[f.Column]); err != nil {
			return nil, p, err
		}
	}
	return reads[:len(reads)+s.width], p + length, nil
}
