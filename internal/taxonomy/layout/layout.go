// Package layout knows what the names in SamovaR's and NCBI's folders mean. Clients
// use it to choose what to send, and the job to choose what to score. It imports only
// the standard library, so that clients stay small.
package layout

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The tables of a report, which may have been written into the folder that it scores.
const (
	ScoresFile         = "quality_scores.csv"
	PurityFile         = "purity_by_taxon.csv"
	ClassificationFile = "classification.csv"
	ConfusionFile      = "confusion.csv"
	FalseTaxaFile      = "false_taxa.csv"
)

// CombinedPrefix starts the name of a folder's tables joined into one.
const CombinedPrefix = "combined_annotation_table"

// surelyHasRows is a size in bytes that no table reaches with its header alone.
const surelyHasRows = 64 << 10

// Skipped is an input that is not scored.
type Skipped struct {
	Name   string
	Reason SkipReason
}

// SkipReason is a stable name for why an input is not scored.
type SkipReason string

// The reasons for skipping an input.
const (
	// RawBesideTables is a classifier's output, where there are tables too.
	RawBesideTables SkipReason = "raw_beside_tables"
	// CombinedTable would count the reads of the other inputs twice.
	CombinedTable SkipReason = "combined_table"
	// ReportTable is a table of scores from an earlier run.
	ReportTable SkipReason = "report_table"
	// PackedCopy is the table X.gz where there is also X.
	PackedCopy SkipReason = "packed_copy"
	// NoRows is a table with no reads.
	NoRows SkipReason = "no_rows"
	// FeatureTable is named as an output, but holds SamovaR's features of each read.
	FeatureTable SkipReason = "feature_table"
	// OtherFile is named as neither a table nor an output.
	OtherFile SkipReason = "other_file"
)

// IsCombined reports whether a file is named as a combined table.
func IsCombined(name string) bool { return strings.HasPrefix(path.Base(name), CombinedPrefix) }

// IsReportName reports whether a file is named as one of a report's tables. A user's
// own table can have such a name too.
func IsReportName(name string) bool {
	return slices.Contains([]string{ScoresFile, PurityFile, ClassificationFile, ConfusionFile, FalseTaxaFile}, path.Base(name))
}

// IsSampleTable reports whether a file of that name is read as a table when its folder is scored.
func IsSampleTable(name string) bool {
	return !isHidden(name) && !IsCombined(name) && strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".csv")
}

// isHidden is true of the "._x.csv" that macOS leaves beside x.csv.
func isHidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }

// Folder returns the files of a folder on this machine that may be scored, in byte order
// of name, and those that surely are not.
func Folder(folder string) (paths []string, skipped []Skipped, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, nil, err
	}
	var hasTables bool
	var combined string
	for _, entry := range entries {
		name, file := entry.Name(), filepath.Join(folder, entry.Name())
		info, err := os.Stat(file) // If it fails, whoever opens the file says why.
		switch {
		case isHidden(name) || err == nil && info.IsDir():
		case IsCombined(name):
			combined, skipped = file, append(skipped, Skipped{file, CombinedTable})
		case IsSampleTable(name):
			paths = append(paths, file)
			hasTables = hasTables || err == nil && info.Size() > surelyHasRows && !IsReportName(name)
		case IsRaw(name):
			paths = append(paths, file)
		default:
			skipped = append(skipped, Skipped{file, OtherFile})
		}
	}
	switch {
	case len(paths) == 0 && combined != "":
		return nil, nil, fmt.Errorf("%s holds only a combined table; to score that, name it: %s", folder, combined)
	case len(paths) == 0:
		return nil, nil, fmt.Errorf("%s holds no table (*.csv) and no classifier output (<sample>_<run>.<tool>.out); "+
			"name other outputs with --calls or --sheet", folder)
	case !hasTables:
		return paths, skipped, nil
	}
	var tables []string
	for _, file := range paths {
		if IsRaw(file) {
			skipped = append(skipped, Skipped{file, RawBesideTables})
		} else {
			tables = append(tables, file)
		}
	}
	return tables, skipped, nil
}

// IsFolder reports whether a path on this machine leads to a folder.
func IsFolder(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}
