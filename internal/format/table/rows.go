package table

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/blocks"
)

// EachRow calls yield with the fields of each row, in order, one for each column.
// They are valid until it returns.
func (t *Table) EachRow(ctx context.Context, yield func(fields [][]byte) error) error {
	if t.Empty {
		return nil
	}
	var fields [][]byte
	return t.text.Each(ctx, 1, t.sep.wholeRows, func(_ int, b blocks.Block) error {
		for p := 0; p < len(b.Data); {
			row, length, err := t.row(b.Data[p:], fields)
			if err != nil {
				return t.locate(b, p, err)
			}
			fields, p = row, p+length
			if len(fields) == 0 {
				continue
			}
			if err := yield(fields); err != nil {
				return err
			}
		}
		return nil
	})
}

// row splits the row that text starts with into one field for each column, or into
// none if it holds no read, and returns its length. It reuses fields.
func (t *Table) row(text []byte, fields [][]byte) ([][]byte, int, error) {
	if blank := len(text) - len(bytes.TrimLeft(text, "\n")); blank > 0 {
		return fields[:0], blank, nil
	}
	fields, length, err := t.sep.split(text, fields[:0])
	switch {
	case err != nil:
		return nil, 0, err
	case isFiller(fields) || t.repeatsHeader(fields):
		return fields[:0], length, nil
	case len(fields) < t.named || filled(fields) > len(t.Columns):
		return nil, 0, fmt.Errorf("expected %d fields but found %d", t.named, len(fields))
	}
	for len(fields) < len(t.Columns) {
		fields = append(fields, nil)
	}
	return fields[:len(t.Columns)], length, nil
}

// repeatsHeader reports whether a row has the header's label columns, as where
// tables were joined with cat.
func (t *Table) repeatsHeader(fields [][]byte) bool {
	if len(fields) < t.named {
		return false
	}
	certain := false
	for i, c := range t.Columns[:t.named] {
		if !c.HoldsLabels() {
			continue
		}
		if len(fields[i]) < len(c.Heading) || !strings.EqualFold(trimHeading(string(fields[i])), c.Heading) {
			return false
		}
		certain = certain || isHeading(string(fields[i]))
	}
	return certain
}

// locate gives an error the line of the row at p.
func (t *Table) locate(b blocks.Block, p int, err error) error {
	return format.Locate(t.text.Name(), b.Line+bytes.Count(b.Data[:p], []byte{'\n'}), err)
}
