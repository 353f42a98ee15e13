package comparison

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// cellsPerBlock makes blocks of about half a megabyte.
const cellsPerBlock = 50_000

// about returns what both JSON files say of the run. hap.py also writes its host's name
// and every environment variable, which may hold secrets and are left out.
func (s *Settings) about(name string) map[string]any {
	return map[string]any{
		"name": name, "version": s.Version, "timestamp": cmp.Or(s.Started, time.Now()).Format("Mon Jan 02 15:04:05 2006"),
		"runInfo": []map[string]string{{"key": "commandline", "value": s.CommandLine}},
		"metadata": map[string]any{"required": map[string]string{
			"id": "haplotypes", "version": s.Version, "module": "hap.py",
			"description": "truthscore generated this JSON file via command line " + s.CommandLine,
		}},
	}
}

func (s *Settings) writeRunInfo(out io.Writer) error {
	info := s.about("hap.py")
	info["final_args"] = map[string]any{
		"engine": s.Engine, "pass_only": s.PassOnly, "roc": s.ScoreField, "do_roc": !s.NoCurves, "ci_alpha": s.Alpha,
	}
	return json.NewEncoder(out).Encode(info)
}

// metricsJSON returns the sheets column by column, as hap.py's Tools/metric.py does. They
// may hold billions of cells, so only what surrounds them comes from encoding/json.
func (s *Settings) metricsJSON(sheets []sheet) []block {
	head := s.about("hap.py.comparison")
	head["sampleInfo"], head["parameters"] = []any{}, []any{}
	opening, _ := json.Marshal(head) // it holds only strings

	var file jsonFile
	file.text(`%s,"metrics":[`, opening[:len(opening)-1])
	for i, sheet := range sheets {
		if i > 0 {
			file.text(",")
		}
		file.text(`{"id":%q,"label":%[1]q,"type":"Table","properties":[],"data":[`, sheet.id)
		blocks := sheet.blocks(cellsPerBlock)
		file.column("types", stringCell, blocks, appendRowNumbers)
		for _, c := range sheet.columns {
			file.text(",")
			file.column(c.name, c.cellType, blocks, c.appendJSON)
		}
		file.text("]}")
	}
	file.text("]}\n")
	return file.close()
}

// jsonFile gathers many small stretches of text into blocks that are worth compressing.
type jsonFile struct {
	blocks  []block
	pending []block
	cells   int
}

func (f *jsonFile) text(format string, args ...any) {
	f.pending = append(f.pending, func(b []byte) []byte { return fmt.Appendf(b, format, args...) })
}

// column adds a column whose values appendValues gives, each followed by a comma. It is
// told how many rows of the sheet come before.
func (f *jsonFile) column(name string, t cellType, blocks [][]span, appendValues func(b []byte, rows span, before int) []byte) {
	f.text(`{"id":%q,"label":%[1]q,"type":%q,"values":[`, name, t)
	total := 0
	for i, spans := range blocks {
		first := total
		f.pending = append(f.pending, func(b []byte) []byte {
			before := first
			for _, rows := range spans {
				b = appendValues(b, rows, before)
				before += rows.to - rows.from
			}
			if i == len(blocks)-1 {
				return b[:len(b)-1]
			}
			return b
		})
		for _, rows := range spans {
			total += rows.to - rows.from
		}
		f.cells += total - first
		if f.cells >= cellsPerBlock {
			f.close()
		}
	}
	f.text("]}")
}

// close ends the current block, and returns them all.
func (f *jsonFile) close() []block {
	pending := f.pending
	f.pending, f.cells = nil, 0
	f.blocks = append(f.blocks, func(b []byte) []byte {
		for _, text := range pending {
			b = text(b)
		}
		return b
	})
	return f.blocks
}

func appendRowNumbers(b []byte, rows span, before int) []byte {
	for i := range rows.to - rows.from {
		b = append(strconv.AppendInt(b, int64(before+i), 10), ',')
	}
	return b
}

func (c *column) appendJSON(b []byte, rows span, _ int) []byte {
	for index := rows.from; index < rows.to; index++ {
		start := len(b)
		b = append(c.appendJSONValue(b, row{rows.series, index}), ',')
		if index > 0 && !c.variesIn(rows.series) {
			return repeatTail(b, start, rows.to-index)
		}
	}
	return b
}

func (c *column) appendJSONValue(b []byte, r row) []byte {
	switch {
	case c.userText != nil && isPlain(c.userText(r)):
		return append(append(append(b, '"'), c.userText(r)...), '"')
	case c.userText != nil:
		quoted, _ := json.Marshal(c.userText(r)) // a string cannot fail
		return append(b, quoted...)
	case c.cellType == stringCell:
		return append(c.cell(append(b, '"'), r), '"')
	}
	if filled := c.cell(b, r); len(filled) > len(b) {
		return filled
	}
	return append(b, "null"...)
}

// repeatTail makes what b has from start on stand there count times in all.
func repeatTail(b []byte, start, count int) []byte {
	end := start + (len(b)-start)*count
	for len(b) < end {
		b = append(b, b[start:start+min(len(b)-start, end-len(b))]...)
	}
	return b
}

// isPlain reports whether a text surely needs no escapes, which saves most calls to encoding/json.
func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '.' && r != '*'
	})
}
