// Package table reads SamovaR's annotation tables: a header, then a row for each
// read, with its true taxid under "true" and each annotator's call under
// "taxID_<tool>", "tax_id_<tool>" or "tax_<tool>", perhaps with "_<n>" after it.
//
// Fields are separated by commas, tabs or semicolons, and may be quoted. Rows
// above the header, rows that hold no read, repeats of the header, trailing
// separators and R's row names are passed over. Any other row must be as wide as
// the header.
package table

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/format/text"
)

const (
	// MaxColumns is as many as a spreadsheet has.
	MaxColumns = 16384
	// MaxNameBytes bounds an annotator's name, which becomes part of file names.
	MaxNameBytes = 200
	// TruthHeading heads the column of true taxids, in any case: Excel makes it TRUE.
	TruthHeading = "true"
	// AnnotatorPrefix starts an annotator's heading, in any case.
	AnnotatorPrefix = "taxID_"

	maxTitleLines = 100
	digits        = "0123456789"
)

var (
	errTooWide    = format.TooLarge.Errorf("more than %d columns", MaxColumns)
	errLongHeader = format.TooLarge.Errorf("no header ends within the first %d KiB", blocks.HeadBytes>>10)
)

// ErrNoHeader is the cause of the error for a file that is no annotation table.
var ErrNoHeader = errors.New(`no header with a column "taxID_<tool>", between commas, tabs or semicolons`)

// Column is one column of a table.
type Column struct {
	// Heading is trimmed, and empty for an unnamed column.
	Heading string
	// Annotator names whose calls the column holds, if anyone's.
	Annotator string
	// Tool is the annotator without its number.
	Tool string
}

// IsTruth reports whether the column holds the true taxids.
func (c Column) IsTruth() bool { return strings.EqualFold(c.Heading, TruthHeading) }

// HoldsLabels reports whether the column is scored.
func (c Column) HoldsLabels() bool { return c.Annotator != "" || c.IsTruth() }

// Table is an opened table whose header has been read. Its rows can be read once.
type Table struct {
	// Columns are in the file's order.
	Columns []Column
	// Empty tells that the file has no rows, and perhaps no header either.
	Empty bool

	text  *blocks.Reader
	sep   separator
	named int // columns up to the last with a heading; a row may not be shorter
	usual int // fields in the first row
}

// Open reads the header of a table's text. Errors call it name.
func Open(name string, file *text.Stream) (*Table, error) {
	text, err := blocks.Open(name, file)
	if err != nil {
		return nil, err
	}
	t := &Table{text: text}
	head := text.Head(blocks.AtLines)
	if text.AllInHead() && len(bytes.Trim(head, " \t\r\n,;\"")) == 0 {
		t.Empty = true
		return t, nil
	}
	line, end, err := t.findHeader(head)
	if err == nil {
		text.Skip(end)
		err = cmp.Or(t.checkColumns(), t.measureRows())
	}
	if err != nil {
		return nil, format.Locate(name, line, err).Because(err)
	}
	return t, nil
}

// findHeader takes the first row with an annotator as the header, and returns its
// line and its end. A sample of a folder may have no annotator, but "true" alone
// counts only on the first line: further down it is more likely someone's data.
func (t *Table) findHeader(head []byte) (line, end int, err error) {
	start := 0
	for line = 1; line <= maxTitleLines && start < len(head); line++ {
		length, err := t.tryHeader(head[start:])
		if err != nil || length > 0 && slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Annotator != "" }) {
			return line, start + length, err
		}
		start += bytes.IndexByte(head[start:], '\n') + 1
	}
	if start == len(head) && !t.text.AllInHead() {
		return line, 0, errLongHeader
	}
	if end, err = t.tryHeader(head); end == 0 {
		err = ErrNoHeader
	}
	return 1, end, err
}

// tryHeader takes the row that text starts with as the header, if a separator
// finds label columns in it, and returns its length.
func (t *Table) tryHeader(text []byte) (length int, _ error) {
	most := 0
	for _, sep := range []separator{',', '\t', ';'} {
		fields, n, err := sep.split(text, nil) // A title may have bad quoting, which gives no fields.
		if errors.Is(err, errTooWide) {
			return 0, err
		}
		columns := columnsOf(fields)
		found := 0
		for _, c := range columns {
			if c.HoldsLabels() {
				found++
			}
		}
		if found > most || found == most && found > 0 && len(columns) > len(t.Columns) {
			most, length = found, n
			t.Columns, t.sep, t.named = columns, sep, filled(fields)
		}
	}
	return length, nil
}

func columnsOf(fields [][]byte) []Column {
	headings := make([]string, len(fields))
	for i, field := range fields {
		headings[i] = strings.TrimSpace(string(field))
	}
	return nameColumns(headings)
}

// nameColumns finds the annotators among headings. A tool's number is left out of
// its name, unless the tool is there twice.
func nameColumns(headings []string) []Column {
	columns := make([]Column, len(headings))
	uses := map[string]int{}
	for i, heading := range headings {
		columns[i] = Column{Heading: heading, Annotator: annotatorIn(heading)}
		columns[i].Tool = TrimNumber(columns[i].Annotator)
		uses[columns[i].Tool]++
	}
	for i, c := range columns {
		if uses[c.Tool] == 1 {
			columns[i].Annotator = c.Tool
		}
	}
	return columns
}

// annotatorIn returns what follows the prefix of an annotator's heading.
func annotatorIn(heading string) string {
	if lower := strings.ToLower(heading); lower == "tax_id" || strings.Contains(lower, "confidence") || strings.HasSuffix(lower, "_conf") {
		return ""
	}
	for _, prefix := range []string{AnnotatorPrefix, "tax_id_", "tax_"} {
		if hasPrefixFold(heading, prefix) {
			return heading[len(prefix):]
		}
	}
	return ""
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// TrimNumber removes a final "_<n>" from a name.
func TrimNumber(name string) string {
	rest := strings.TrimRight(name, digits)
	if len(rest) < len(name) && len(rest) > 1 && strings.HasSuffix(rest, "_") {
		return rest[:len(rest)-1]
	}
	return name
}

func (t *Table) checkColumns() error {
	seen := map[string]bool{}
	for _, c := range t.Columns {
		switch {
		case !c.HoldsLabels():
			continue
		case len(c.Annotator) > MaxNameBytes:
			return format.TooLarge.Errorf("an annotator's name is longer than %d bytes", MaxNameBytes)
		case t.named == 1 && strings.ContainsAny(c.Heading, " |"):
			return errors.New("the header is one column; separate columns with commas, tabs or semicolons")
		case seen[c.Annotator]:
			return errors.New("two columns are headed " + strconv.Quote(c.Heading))
		}
		seen[c.Annotator] = true
	}
	return nil
}

// measureRows looks at the first rows for R's row names, which make each row one
// field longer than the header. A trailing separator does too, but leaves that
// field blank.
func (t *Table) measureRows() error {
	var rows, longer, overflowing, numbered int
	var fields [][]byte
	head := t.text.Head(t.sep.wholeRows)
	for len(head) > 0 {
		var length int
		var err error
		if fields, length, err = t.sep.split(head, fields[:0]); err != nil {
			break // Reading the rows will report it, with its line.
		}
		head = head[length:]
		if isFiller(fields) {
			continue
		}
		rows++
		if rows == 1 {
			t.usual = len(fields)
		}
		if len(fields) == len(t.Columns)+1 {
			longer++
		}
		if filled(fields) > len(t.Columns) {
			overflowing++
		}
		if string(fields[0]) == strconv.Itoa(rows) {
			numbered++
		}
	}
	t.Empty = rows == 0 && len(head) == 0 && t.text.AllInHead()
	switch mostLonger := 2*longer > rows; {
	case mostLonger && overflowing > 0:
		t.Columns = slices.Insert(t.Columns, 0, Column{})
		t.named++
	case mostLonger && numbered == rows:
		return errors.New("rows have one field more than this header, and it is unclear whether they start with a row name or end in a separator; give each column a heading")
	}
	t.usual = max(t.named, min(t.usual, len(t.Columns)))
	return nil
}
