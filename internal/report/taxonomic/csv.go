package taxonomic

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
)

func (s table) writeCSV(w io.Writer) error {
	return WriteCSV(w, func(write func([]string) error) error {
		if err := write(s.columns); err != nil {
			return err
		}
		texts := make([]string, len(s.columns))
		for row := range s.rows {
			for i, cell := range row {
				if texts[i] = ""; cell != nil {
					texts[i] = fmt.Sprint(cell) // the shortest form that reads back the same
				}
			}
			if err := write(texts); err != nil {
				return err
			}
		}
		return nil
	})
}

// WriteCSV writes the rows that produce passes to write. A cell that a spreadsheet
// would run as a formula gets an apostrophe in front.
func WriteCSV(w io.Writer, produce func(write func(row []string) error) error) error {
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
	if out.Flush(); err != nil {
		return err
	}
	return out.Error()
}

func isFormula(cell string) bool {
	if cell = strings.TrimSpace(cell); cell == "" || strings.IndexByte("=+-@", cell[0]) < 0 {
		return false
	}
	_, notNumber := strconv.ParseFloat(cell, 64)
	return notNumber != nil
}
