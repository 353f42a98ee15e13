package taxonomic

import (
	"fmt"
	"io"

	csvtable "github.com/truthscore/truthscore/internal/format/table"
)

func (s table) writeCSV(w io.Writer) error {
	return csvtable.Write(w, func(write func([]string) error) error {
		if err := write(s.columns); err != nil {
			return err
		}
		texts := make([]string, len(s.columns))
		for row := range s.rows {
			for i, cell := range row {
				texts[i] = ""
				if cell != nil {
					texts[i] = fmt.Sprint(cell) // This is the shortest form that reads back the same.
				}
			}
			if err := write(texts); err != nil {
				return err
			}
		}
		return nil
	})
}
