package table

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"
)

var (
	errOpenQuote  = errors.New("a quote is never closed")
	errAfterQuote = errors.New(`text follows a closing quote; write a quote inside quotes as ""`)
)

// separator is the byte between fields. Its methods hold the quoting rules: those
// of RFC 4180, except that spaces may surround a quoted field and, as in pandas,
// a quote that does not start a field is plain text.
type separator byte

// split appends the fields of the row that text starts with, and returns the
// row's length. The text must end in LF. Fields point into it, unless they hold
// an escaped quote.
func (sep separator) split(text []byte, fields [][]byte) ([][]byte, int, error) {
	lineEnd := bytes.IndexByte(text, '\n')
	for p := 0; ; p++ {
		var field []byte
		if open := skipSpaces(text, p); text[open] == '"' {
			closing := closingQuote(text, open)
			if closing < 0 {
				return nil, 0, errOpenQuote
			}
			field = text[open+1 : closing]
			if bytes.IndexByte(field, '"') >= 0 {
				field = bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))
			}
			if closing > lineEnd {
				lineEnd = closing + bytes.IndexByte(text[closing:], '\n')
			}
			p = skipSpaces(text, closing+1)
			if text[p] == '\r' && p+1 == lineEnd {
				p++
			}
			if p != lineEnd && text[p] != byte(sep) {
				return nil, 0, errAfterQuote
			}
		} else if n := bytes.IndexByte(text[p:lineEnd], byte(sep)); n >= 0 {
			field, p = text[p:p+n], p+n
		} else {
			field, p = bytes.TrimSuffix(text[p:lineEnd], []byte{'\r'}), lineEnd
		}
		fields = append(fields, field)
		if p == lineEnd {
			return fields, lineEnd + 1, nil
		}
		if len(fields) == MaxColumns {
			return nil, 0, errTooWide
		}
	}
}

// wholeRows returns the length of the whole rows that text starts with. A line
// end inside quotes ends none.
func (sep separator) wholeRows(text []byte) int {
	whole := 0
	for p := 0; ; p++ {
		quote := nextQuote(text, p)
		if n := bytes.LastIndexByte(text[p:quote], '\n'); n >= 0 {
			whole = p + n + 1
		}
		p = quote
		if p == len(text) {
			return whole
		}
		if before := bytes.TrimRight(text[whole:p], " "); len(before) == 0 || before[len(before)-1] == byte(sep) {
			p = closingQuote(text, p)
			if p < 0 {
				return whole
			}
		}
	}
}

// closingQuote returns the place of the quote that closes the one at open, or -1.
func closingQuote(text []byte, open int) int {
	for p := open + 1; ; p += 2 {
		p = nextQuote(text, p)
		if p == len(text) {
			return -1
		}
		if p+1 == len(text) || text[p+1] != '"' {
			return p
		}
	}
}

// nextQuote returns the place of the first quote at or after p, or the text's length.
func nextQuote(text []byte, p int) int {
	if n := bytes.IndexByte(text[p:], '"'); n >= 0 {
		return p + n
	}
	return len(text)
}

func skipSpaces(text []byte, p int) int {
	for text[p] == ' ' {
		p++
	}
	return p
}

func isBlank(field []byte) bool { return len(bytes.TrimSpace(field)) == 0 }

// isFiller reports whether a row holds no read: it is empty, a comment, a rule of
// dashes, or a spreadsheet's line of totals.
func isFiller(fields [][]byte) bool {
	n := filled(fields)
	hasText := func(field []byte) bool { return len(bytes.Trim(field, " -")) > 0 }
	return n == 0 || n == 1 && fields[0][0] == '#' || isTotal(fields[0]) || !slices.ContainsFunc(fields[:n], hasText)
}

// mayBeFiller is a quick test of the start of an unsplit line. It is true of all
// filler that has no quotes, since any kind of space is a control or not ASCII.
// It runs on every row, and would be too big to inline if it called isTotal.
func (sep separator) mayBeFiller(line []byte) bool {
	c := line[0]
	return c <= '#' || c == '-' || c >= utf8.RuneSelf || c == byte(sep) ||
		c|0x20 == 't' && len(line) > len(total) && line[len(total)] <= ';' && line[len(total)-1]|0x20 == 'l'
}

const total = "total"

func isTotal(field []byte) bool {
	return len(field) == len(total) && bytes.EqualFold(field, []byte(total))
}

// filled returns the number of fields up to the last that is not blank.
func filled(fields [][]byte) int {
	n := len(fields)
	for n > 0 && isBlank(fields[n-1]) {
		n--
	}
	return n
}
