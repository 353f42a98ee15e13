package table

import (
	"context"

	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

const skipped = -1

// Scan codes the rows, on one goroutine for each coder, and passes them to add in
// batches and in no fixed order. A read is its truth and then a call for each of
// annotators, which must include the table's own; what the table lacks is
// Unclassified. A batch is valid until add returns.
func (t *Table) Scan(ctx context.Context, annotators []string, coders []*Coder, add func(worker int, reads []taxon.Code) error) error {
	if t.Empty {
		return nil
	}
	places, width := t.places(annotators), 1+len(annotators)
	scanners := make([]*scanner, len(coders))
	for i, coder := range coders {
		scanners[i] = &scanner{
			plainLines: plainLines{sep: t.sep, places: places, width: width, coder: coder},
			table:      t, batch: make([]taxon.Code, maxPlainLines*width),
		}
	}
	return t.text.Each(ctx, len(coders), t.sep.wholeRows, func(worker int, b blocks.Block) error {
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
	table  *Table
	batch  []taxon.Code
	fields [][]byte
	quote  int // the place of the next quote in the block
}

// fill codes a batch of rows from p on. It returns where it stopped, which after an
// error is the bad row.
func (s *scanner) fill(data []byte, p int) (reads []taxon.Code, next int, err error) {
	for reads = s.batch[:0]; err == nil && p < len(data) && len(reads) < cap(reads); {
		if p > s.quote {
			s.quote = nextQuote(data, p)
		}
		if length := s.take(data[p:], s.quote-p, (cap(reads)-len(reads))/s.width); length > 0 {
			reads, p, err = s.addPlain(reads, data, p, p+length)
		} else {
			reads, p, err = s.addRow(reads, data, p)
		}
	}
	return reads, p, err
}

// addPlain is addRow for the lines just taken, which are data[p:end].
func (s *scanner) addPlain(reads []taxon.Code, data []byte, p, end int) (_ []taxon.Code, next int, err error) {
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
func (s *scanner) addRow(reads []taxon.Code, data []byte, p int) (_ []taxon.Code, next int, err error) {
	var length int
	if s.fields, length, err = s.table.row(data[p:], s.fields); len(s.fields) == 0 {
		return reads, p + length, err
	}
	read := reads[len(reads):][:s.width]
	for i, place := range s.places {
		if place == skipped {
			continue
		}
		if read[place], err = s.coder.Code(s.fields[i]); err != nil {
			return nil, p, err
		}
	}
	return reads[:len(reads)+s.width], p + length, nil
}
