// Package bed reads the intervals of a BED file
// (https://samtools.github.io/hts-specs/BEDv1.pdf).
//
// Intervals are zero-based and half-open, and stay in the file's order, unmerged.
// Columns are separated by tabs or spaces; those after the third are ignored.
// Blank, comment, track and browser lines and a row of column titles are skipped.
package bed

import (
	"bytes"
	"math"
	"strconv"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
)

// MaxIntervals limits one file. Genome in a Bottle's have about half a million.
const MaxIntervals = 20_000_000

// Interval is the bases [Start, End) of a contig.
type Interval struct{ Start, End int32 }

// File is what was read from a BED.
type File struct {
	// Intervals are by contig. They include empty ones.
	Intervals map[string][]Interval
	// Irregular counts the lines that are neither comments nor tab-separated
	// intervals, and a byte order mark.
	Irregular int
}

// Read reads a whole BED.
func Read(f *text.File) (*File, error) {
	file := &File{Intervals: map[string][]Interval{}}
	if f.BOM {
		file.Irregular++
	}
	var problem error
	count := 0
	err := f.EachLine(func(number int, line []byte) bool {
		if bytes.HasPrefix(line, []byte("#")) {
			return true
		}
		fields := bytes.Fields(line)
		if len(fields) == 0 || string(fields[0]) == "track" || string(fields[0]) == "browser" || count == 0 && isTitleRow(fields) {
			file.Irregular++
			return true
		}
		interval, ok := parseInterval(fields)
		switch count++; {
		case bytes.IndexByte(bytes.TrimSpace(line), '\r') >= 0:
			problem = fault.At(f.Name, number, "lines end in a lone carriage return; save the file with LF or CRLF line ends")
		case !ok:
			problem = fault.At(f.Name, number, "want a contig, a start and an end no smaller, separated by tabs; found %.60q", line)
		case count > MaxIntervals:
			problem = fault.New(fault.LimitExceeded, "%s has more than %d intervals", f.Name, MaxIntervals)
		default:
			file.Intervals[string(fields[0])] = append(file.Intervals[string(fields[0])], interval)
			if bytes.Count(line, []byte{'\t'}) < 2 {
				file.Irregular++
			}
		}
		return problem == nil
	})
	if err != nil {
		return nil, err
	}
	return file, problem
}

func isTitleRow(fields [][]byte) bool {
	return len(fields) >= 3 && bytes.Contains(bytes.ToLower(fields[1]), []byte("start")) &&
		!bytes.ContainsAny(fields[2], "0123456789")
}

func parseInterval(fields [][]byte) (Interval, bool) {
	if len(fields) < 3 || bytes.IndexByte(fields[0], '"') >= 0 {
		return Interval{}, false
	}
	start, startErr := strconv.ParseUint(string(fields[1]), 10, 63)
	end, endErr := strconv.ParseUint(string(fields[2]), 10, 63)
	interval := Interval{int32(min(start, math.MaxInt32)), int32(min(end, math.MaxInt32))}
	return interval, startErr == nil && endErr == nil && start <= end
}
