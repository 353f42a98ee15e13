// Package bed reads the intervals of a BED file
// (https://samtools.github.io/hts-specs/BEDv1.pdf).
//
// Intervals are zero-based and half-open, and stay in the file's order, unmerged.
// Columns are separated by tabs or spaces; those after the fourth are ignored. Lines
// end in LF, CRLF or CR. Blank, comment, track and browser lines and a row of column
// titles are skipped.
package bed

import (
	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/text"
)

// MaxIntervals limits a file that is read whole. Genome in a Bottle's have about half
// a million.
const MaxIntervals = 20_000_000

// Interval is the bases [Start, End) of a contig.
type Interval struct{ Start, End int32 }

// File is what was read from a BED.
type File struct {
	// Intervals are by contig. They include empty ones.
	Intervals map[string][]Interval
	// Irregular is the count that [Scan] returns.
	Irregular int
}

// Read reads a whole BED.
func Read(f *text.File) (*File, error) {
	intervals := map[string][]Interval{}
	// The latest contig's list stays out of the map, which spares each line a look-up.
	var latest string
	var list []Interval
	store := func() {
		if list != nil {
			intervals[latest] = list
		}
	}
	count := 0
	irregular, err := Scan(f, func(_ int, contig []byte, i Interval, _ []byte) error {
		if string(contig) != latest {
			store()
			latest, list = string(contig), intervals[string(contig)]
		}
		list = append(list, i)
		count++
		if count > MaxIntervals {
			return format.TooLarge.Errorf("%s has more than %d intervals", f.Name, MaxIntervals)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	store()
	return &File{Intervals: intervals, Irregular: irregular}, nil
}
