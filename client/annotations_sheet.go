package client

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// maxSheetBytes is far more than a row for each file that a request may name.
const maxSheetBytes = 16 << 20

// SheetOutputs returns a request's outputs for a sheet on this machine: a CSV or TSV
// file with a row for each classifier's output, and the columns sample, annotator, path
// and perhaps format and truth. Paths are relative to the sheet. Further columns
// describe the sample. Whether the rows agree is for the server to say.
func SheetOutputs(path string) (outputs []*pb.ClassifierOutput, err error) {
	text, err := readSheet(path)
	if err != nil {
		return nil, err
	}
	rows := csv.NewReader(strings.NewReader(text))
	rows.Comma, rows.FieldsPerRecord = sheetSeparator(text), -1
	rows.LazyQuotes = rows.Comma == '\t' // Programs that write TSV do not quote.
	var headings []string
	for {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		line, _ := rows.FieldPos(0)
		origin := fmt.Sprintf("%s line %d", validText(path), line)
		cells = trimCells(cells)
		switch {
		case len(cells) == 0:
		case headings == nil:
			headings, err = sheetHeadings(cells)
		default:
			var output *pb.ClassifierOutput
			output, err = sheetRow(headings, cells, filepath.Dir(path), origin)
			outputs = append(outputs, output)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", origin, err)
		}
	}
	if len(outputs) == 0 {
		return nil, fmt.Errorf("%s is empty: it lists no outputs", path)
	}
	return outputs, nil
}

func readSheet(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSheetBytes))
	if unpacked, notGzip := gzip.NewReader(bytes.NewReader(data)); err == nil && notGzip == nil {
		data, err = io.ReadAll(io.LimitReader(unpacked, maxSheetBytes))
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w", path, err)
	case len(data) == maxSheetBytes:
		return "", fmt.Errorf("%s is larger than %d MiB; is it a sheet?", path, maxSheetBytes>>20)
	case !utf8.Valid(data):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as CSV in UTF-8", path)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\ufeff")), nil
}

func sheetSeparator(text string) rune {
	switch first, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); {
	case strings.Contains(first, "\t"):
		return '\t'
	case strings.Contains(first, ";") && !strings.Contains(first, ","):
		return ';'
	default:
		return ','
	}
}

// trimCells trims each cell, and drops the blank ones at the row's end.
func trimCells(cells []string) []string {
	filled := 0
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		if cells[i] != "" {
			filled = i + 1
		}
	}
	return cells[:filled]
}

func sheetHeadings(cells []string) (headings []string, err error) {
	for _, cell := range cells {
		heading := strings.ToLower(cell)
		if heading != "" && slices.Contains(headings, heading) {
			return nil, fmt.Errorf("two columns are headed %q", cell)
		}
		headings = append(headings, heading)
	}
	for _, needed := range []string{"sample", "annotator", "path"} {
		if !slices.Contains(headings, needed) {
			return nil, fmt.Errorf("the header has no column %q; a sheet starts with a header that has sample, annotator and path", needed)
		}
	}
	return headings, nil
}

func sheetRow(headings, cells []string, folder, origin string) (*pb.ClassifierOutput, error) {
	if len(cells) > len(headings) {
		return nil, fmt.Errorf("expected %d fields but found %d", len(headings), len(cells))
	}
	fileAt := func(path string) *pb.File {
		if path == "" || filepath.IsAbs(path) {
			return File(path)
		}
		return File(filepath.Join(folder, path))
	}
	output := &pb.ClassifierOutput{Columns: map[string]string{}, Origin: origin}
	cells = append(cells, make([]string, len(headings)-len(cells))...)
	for i, cell := range cells {
		switch headings[i] {
		case "":
		case "sample":
			output.Sample = cell
		case "annotator":
			output.Annotator = cell
		case "format":
			output.Format = cell
		case "path":
			output.File = fileAt(cell)
		case "truth":
			output.Truth = fileAt(cell)
		default:
			output.Columns[headings[i]] = cell
		}
	}
	if output.GetSample() == "" || output.GetFile() == nil {
		return nil, errors.New("the sample or the path is blank")
	}
	return output, nil
}
