package comparison

import (
	"strconv"
	"strings"
)

// rowsPerBlock makes blocks of about half a megabyte.
const rowsPerBlock = 2000

type separator byte

const (
	commas separator = ','
	tabs   separator = '\t'
)

// delimited returns the sheet as a line of titles and a line a row.
func (s *sheet) delimited(sep separator) []block {
	blocks := []block{func(b []byte) []byte {
		for _, c := range s.columns {
			b = append(append(b, c.name...), byte(sep))
		}
		return append(b[:len(b)-1], '\n')
	}}
	for _, spans := range s.blocks(rowsPerBlock) {
		blocks = append(blocks, func(b []byte) []byte {
			for _, span := range spans {
				b = s.appendRows(b, span, sep)
			}
			return b
		})
	}
	return blocks
}

func (s *sheet) appendRows(b []byte, rows span, sep separator) []byte {
	if rows.from == 0 {
		for i := range s.columns {
			b = append(sep.appendCell(b, &s.columns[i], row{rows.series, 0}), byte(sep))
		}
		b[len(b)-1] = '\n'
		rows.from++
	}
	if rows.from == rows.to {
		return b
	}

	// A point's line is the cells that vary, each after the text that all points share.
	var varying []*column
	shared := [][]byte{nil}
	for i := range s.columns {
		c := &s.columns[i]
		if c.variesIn(rows.series) {
			varying, shared = append(varying, c), append(shared, []byte{byte(sep)})
		} else {
			last := &shared[len(varying)]
			*last = append(sep.appendCell(*last, c, row{rows.series, rows.from}), byte(sep))
		}
	}
	for index := rows.from; index < rows.to; index++ {
		for i, c := range varying {
			b = c.cell(append(b, shared[i]...), row{rows.series, index})
		}
		b = append(b, shared[len(varying)]...)
		b[len(b)-1] = '\n'
	}
	return b
}

// appendCell quotes a name as CSV does, and puts an apostrophe before one that a
// spreadsheet would run as a formula.
func (sep separator) appendCell(b []byte, c *column, r row) []byte {
	if c.userText == nil {
		return c.cell(b, r)
	}
	name := c.userText(r)
	if strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 {
		if _, err := strconv.ParseFloat(name, 64); err != nil {
			name = "'" + name
		}
	}
	if strings.ContainsAny(name, "\"\r\n") || strings.IndexByte(name, byte(sep)) >= 0 {
		name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return append(b, name...)
}
