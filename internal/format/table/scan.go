package table

import (
	"bytes"
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/taxon"
)

const (
	skipped = -1
	// batchCodes keeps a batch of reads in the first-level cache.
	batchCodes = 2048

	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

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
		scanners[i] = &scanner{table: t, coder: coder, places: places, width: width, batch: make([]taxon.Code, (batchCodes/width+1)*width)}
	}
	return t.text.Each(ctx, len(coders), t.sep.wholeRows, func(worker int, b blocks.Block) error {
		s := scanners[worker]
		s.quote = indexFrom(b.Data, 0, '"')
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
	table  *Table
	coder  *Coder
	places []int
	width  int
	batch  []taxon.Code
	fields [][]byte
	quote  int // the place of the next quote in the block
}

// fill codes a batch of rows from p on, and returns where it stopped.
func (s *scanner) fill(data []byte, p int) ([]taxon.Code, int, error) {
	used := 0
	for p < len(data) && used < len(s.batch) {
		read := s.batch[used : used+s.width]
		if end := p + bytes.IndexByte(data[p:], '\n'); end < s.quote && s.plainRow(data[p:end], read) {
			p, used = end+1, used+s.width
			continue
		}
		length, isRead, err := s.anyRow(data[p:], read)
		if err != nil {
			return nil, p, err
		}
		if p += length; p > s.quote {
			s.quote = indexFrom(data, p, '"')
		}
		if isRead {
			used += s.width
		}
	}
	return s.batch[:used], p, nil
}

// anyRow codes the row that text starts with, if it holds a read.
func (s *scanner) anyRow(text []byte, read []taxon.Code) (length int, isRead bool, err error) {
	if s.fields, length, err = s.table.row(text, s.fields); len(s.fields) == 0 {
		return length, false, err
	}
	for i, place := range s.places {
		if place == skipped {
			continue
		}
		if read[place], err = s.coder.Code(s.fields[i]); err != nil {
			return 0, false, err
		}
	}
	return length, true, nil
}

// plainRow is anyRow for a line with no quote and the usual number of fields. It
// reports false for whatever else it meets, which anyRow then judges.
//
// One load of a word finds a short field's end and gives its key, with no branch
// on its length. The word may reach past the line, into the block's padding.
func (s *scanner) plainRow(line []byte, read []taxon.Code) bool {
	end := len(line)
	if end > 0 && line[end-1] == '\r' {
		end--
	}
	sep, short, padded := byte(s.table.sep), s.coder.short, line[:end+blocks.Padding]
	p := 0
	var labels taxon.Code
	for _, place := range s.places {
		if p > end {
			return false
		}
		word := binary.LittleEndian.Uint64(padded[p : p+wordBytes])
		others := word ^ lowBits*uint64(sep) // a zero byte at each separator
		n := min(bits.TrailingZeros64((others-lowBits)&^others&highBits)/8, end-p)
		if n == wordBytes {
			n = indexFrom(line[:end], p+wordBytes, sep) - p
		}
		if place != skipped {
			var cached *uint64
			if n < wordBytes {
				cached = short.Find(shortKey(word, n))
			}
			var code taxon.Code
			if cached != nil {
				code = taxon.Code(*cached)
			} else if found, err := s.coder.Code(line[p : p+n]); err == nil {
				code = found
			} else {
				return false
			}
			read[place] = code
			labels |= code
		}
		p += n + 1
	}
	// A row with no label at all may be an empty one.
	return p == end+1 && labels != 0 && !s.table.sep.mayBeFiller(line)
}
