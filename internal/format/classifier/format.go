// Package classifier reads the per-read output of taxonomic classifiers, and files
// of each read's true taxid.
//
// Fields are separated by tabs, or by commas if the first line has no tab. Blank
// lines, "#" comments and "@Key:value" lines are passed over. A header, if there is
// one, decides the format. The package finds each line's read id and taxid field,
// and leaves it to the caller to say what a taxid may look like.
package classifier

import (
	"maps"
	"slices"
	"strings"
)

// Format names the layout of a classifier's output.
type Format string

// The formats that the reader treats in a way of their own.
const (
	// Pairs is a read id, a taxid and perhaps a length.
	Pairs Format = "pairs"
	// Centrifuge has a row for each of a read's best matches.
	Centrifuge Format = "centrifuge"
	// Metabuli flags each read with 1 or 0.
	Metabuli Format = "metabuli"
	// Bioboxes is CAMI's binning format.
	Bioboxes Format = "bioboxes"
)

// absent is the place of a field that a format does not have.
const absent = -1

// layout tells where a format has its fields, counted from 0.
type layout struct {
	// flags are what the first field holds for a classified read and for an unclassified
	// one, if the format has such a field.
	flags                      string
	id, taxid, length, matches int
	coverage                   Coverage
}

// Coverage tells which reads a format lists.
type Coverage int

const (
	// EveryRead lists the unclassified reads too.
	EveryRead Coverage = iota
	// ClassifiedReads leaves them out.
	ClassifiedReads
	// UnknownCoverage is up to whoever made the file, who may also have typed it.
	UnknownCoverage
)

var layouts = map[Format]layout{
	"kraken":     {"CU", 1, 2, 3, absent, EveryRead},
	"kraken2":    {"CU", 1, 2, 3, absent, EveryRead},
	"krakenuniq": {"CU", 1, 2, 3, absent, EveryRead},
	"kaiju":      {"CU", 1, 2, absent, absent, EveryRead},
	Metabuli:     {"10", 1, 2, 3, absent, EveryRead},
	"diamond":    {"", 0, 1, absent, absent, EveryRead},
	"mmseqs2":    {"", 0, 1, absent, absent, ClassifiedReads},
	"ganon":      {"", 0, 1, absent, absent, ClassifiedReads},
	Pairs:        {"", 0, 1, 2, absent, UnknownCoverage},
	// The header tells where these two have their fields.
	Centrifuge: {coverage: EveryRead},
	Bioboxes:   {coverage: UnknownCoverage},
}

var aliases = map[Format]Format{
	"kraken1": "kraken", "krakenu": "krakenuniq", "krakenunique": "krakenuniq", "centrifuger": Centrifuge, "mmseqs": "mmseqs2",
}

// ParseFormat returns the format of a name in any case, or Pairs and false.
func ParseFormat(name string) (Format, bool) {
	format := Format(strings.ToLower(name))
	if usual, ok := aliases[format]; ok {
		return usual, true
	}
	if _, ok := layouts[format]; ok {
		return format, true
	}
	return Pairs, false
}

// FormatNames lists the formats for a message.
func FormatNames() string {
	var names []string
	for _, format := range slices.Sorted(maps.Keys(layouts)) {
		names = append(names, string(format))
	}
	return strings.Join(names, ", ")
}

// Coverage tells which reads the format lists.
func (f Format) Coverage() Coverage { return layouts[f].coverage }
