package comparison

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// SummaryText returns the summary as hap.py prints it, which is as pandas aligns a table.
func SummaryText(summary ga4gh.Summary) string {
	const keys = 2 // Type and Filter
	lines := make([]string, 1+len(summary))
	for i, title := range ga4gh.SummaryColumns() {
		cells := make([]string, len(summary))
		for j, row := range summary {
			switch {
			case i < keys:
				cells[j] = [keys]string{row.Type.String(), row.Filter()}[i]
			case math.IsNaN(row.Numbers()[i-keys]):
				cells[j] = "NaN"
			case i < keys+ga4gh.CountColumns:
				cells[j] = strconv.FormatFloat(row.Numbers()[i-keys], 'f', 0, 64)
			default:
				cells[j] = strconv.FormatFloat(row.Numbers()[i-keys], 'f', 6, 64)
			}
		}
		if i >= keys+ga4gh.CountColumns {
			trimSharedZeros(cells)
		}
		if i >= keys {
			title = " " + title
		}
		width := len(title)
		for _, cell := range cells {
			width = max(width, len(cell)+1)
		}
		for j, cell := range append([]string{title}, cells...) {
			lines[j] += fmt.Sprintf(" %*s", width, cell)
		}
	}
	for i := range lines {
		lines[i] = lines[i][1:] + "\n"
	}
	return "Benchmarking Summary:\n" + strings.Join(lines, "")
}

// trimSharedZeros drops the trailing zeros that all of a column's six-decimal numbers
// have, but leaves one decimal.
func trimSharedZeros(cells []string) {
	for range 5 {
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "NaN" && !strings.HasSuffix(cell, "0") }) {
			return
		}
		for i := range cells {
			cells[i] = strings.TrimSuffix(cells[i], "0")
		}
	}
}
