package table

import (
	"bufio"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// Write writes, as CSV, the rows that produce passes to write. A cell that a spreadsheet
// would run as a formula gets an apostrophe in front.
func Write(w io.Writer, produce func(write func(row []string) error) error) error {
	out := csv.NewWriter(bufio.NewWriterSize(w, 256<<10))
	var inert []string
	err := produce(func(row []string) error {
		inert = append(inert[:0], row...)
		for i, cell := range inert {
			if isFormula(cell) {
				inert[i] = "'" + cell
			}
		}
		return out.Write(inert)
	})
	out.Flush()
	if err != nil {
		return err
	}
	return out.Error()
}

// AsGiven returns a written cell without the apostrophe that Write may have added.
func AsGiven(cell string) string {
	if bare, found := strings.CutPrefix(cell, "'"); found && isFormula(bare) {
		return bare
	}
	return cell
}

func isFormula(cell string) bool {
	cell = strings.TrimSpace(cell)
	if cell == "" || strings.IndexByte("=+-@", cell[0]) < 0 {
		return false
	}
	_, notNumber := strconv.ParseFloat(cell, 64)
	return notNumber != nil
}
