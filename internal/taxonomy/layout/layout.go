// Package layout knows which files of SamovaR's and NCBI's folders are inputs.
// Clients use it to choose what to send, and the job to choose what to score.
package layout

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format/classifier"
	"github.com/truthscore/truthscore/internal/format/taxdump"
)

// The tables of a report, which may have been written into the folder it scores.
const (
	ScoresFile         = "quality_scores.csv"
	PurityFile         = "purity_by_taxon.csv"
	ClassificationFile = "classification.csv"
	ConfusionFile      = "confusion.csv"
	FalseTaxaFile      = "false_taxa.csv"
)

// CombinedPrefix starts the name of a folder's tables joined into one.
const CombinedPrefix = "combined_annotation_table"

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
	// PackedCopy is X.gz where there is also X.
	PackedCopy SkipReason = "packed_copy"
	// NoRows is a table or a sample with no reads.
	NoRows SkipReason = "no_rows"
)

// IsRaw reports whether a file is named as a classifier's output.
func IsRaw(name string) bool {
	_, ok := classifier.ParseName(path.Base(name))
	return ok
}

func isCombined(name string) bool { return strings.HasPrefix(path.Base(name), CombinedPrefix) }

// IsSampleTable reports whether a file of that name is scored when its folder is.
func IsSampleTable(name string) bool { return isCandidate(name) && !IsRaw(name) && !isCombined(name) }

func isCandidate(name string) bool {
	if strings.HasPrefix(name, ".") || name == ScoresFile || name == PurityFile || name == ClassificationFile || name == ConfusionFile || name == FalseTaxaFile {
		return false // macOS leaves "._x.csv" beside x.csv
	}
	return IsRaw(name) || strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".csv")
}

// Select returns the inputs to score, in byte order of name, and those to skip.
// The former are all tables or all classifier outputs: whatever is not named as an
// output is a table.
func Select[Input any](inputs []Input, nameOf func(Input) string) (chosen []Input, skipped []Skipped) {
	names := map[string]bool{}
	var tables, raw bool
	for _, in := range inputs {
		name := nameOf(in)
		names[name] = true
		raw = raw || IsRaw(name)
		tables = tables || !IsRaw(name) && !isCombined(name)
	}
	byName := func(a, b Input) int { return strings.Compare(nameOf(a), nameOf(b)) }
	for _, in := range slices.SortedStableFunc(slices.Values(inputs), byName) {
		name := nameOf(in)
		plain, packed := strings.CutSuffix(name, ".gz")
		switch {
		case isCombined(name) && (tables || raw):
			skipped = append(skipped, Skipped{name, CombinedTable})
		case IsRaw(name) && tables:
			skipped = append(skipped, Skipped{name, RawBesideTables})
		case packed && names[plain]:
			skipped = append(skipped, Skipped{name, PackedCopy})
		default:
			chosen = append(chosen, in)
		}
	}
	return chosen, skipped
}

// Annotations returns the files to score for a table or a folder on this machine.
func Annotations(tableOrFolder string) (paths []string, skipped []Skipped, err error) {
	if !isFolder(tableOrFolder) {
		return []string{tableOrFolder}, nil, nil // whoever opens it says what is wrong
	}
	entries, err := os.ReadDir(tableOrFolder)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		if file := filepath.Join(tableOrFolder, entry.Name()); isCandidate(entry.Name()) && !isFolder(file) {
			paths = append(paths, file)
		}
	}
	paths, skipped = Select(paths, func(file string) string { return file })
	switch {
	case len(paths) == 0:
		return nil, nil, fmt.Errorf("%s holds no table (*.csv) and no classifier output (<sample>_<anything>.<tool>.out)", tableOrFolder)
	case isCombined(paths[0]):
		return nil, nil, fmt.Errorf("%s holds only a combined table; to score that, name it: %s", tableOrFolder, paths[0])
	}
	return paths, skipped, nil
}

// Taxdump returns the files of a dump on this machine, given as a folder, as its
// nodes.dmp or as an archive. Loose files are preferred, being quicker to read.
func Taxdump(folderOrArchive string) ([]string, error) {
	if _, err := os.Stat(folderOrArchive); err != nil {
		return nil, err
	}
	folder := folderOrArchive
	if taxdump.Member(folderOrArchive) == taxdump.NodesFile {
		folder = filepath.Dir(folderOrArchive)
	} else if !isFolder(folder) {
		return []string{folderOrArchive}, nil
	}
	find := func(name string) []string {
		for _, file := range []string{filepath.Join(folder, name), filepath.Join(folder, name+".gz")} {
			// A broken link is found, so that it is reported and not taken for no file.
			if _, err := os.Lstat(file); err == nil {
				return []string{file}
			}
		}
		return nil
	}
	if nodes := find(taxdump.NodesFile); nodes != nil {
		return slices.Concat(nodes, find(taxdump.MergedFile), find(taxdump.NamesFile)), nil
	}
	if archive := find(taxdump.ArchiveFile); archive != nil {
		return archive, nil
	}
	return nil, fmt.Errorf("%s holds neither %s nor %s", folder, taxdump.NodesFile, taxdump.ArchiveFile)
}

func isFolder(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}
