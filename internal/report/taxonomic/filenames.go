package taxonomic

import (
	"strings"
	"unicode"

	"github.com/truthscore/truthscore/internal/files/outfile"
)

// The figures' file names, less the extension. A prefix is followed by an annotator.
const (
	scoresStem      = "scores"
	sensitivityStem = "sensitivity_precision"
	byRankStem      = "by_rank"
	heatmapPrefix   = "F1_"
	scatterPrefix   = "R2_"
)

// fileStems returns names as they can stand in a file name, made distinct.
func fileStems(names []string) []string {
	stems := make([]string, len(names))
	for i, name := range names {
		safe := strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune(".-+", c) {
				return c
			}
			return '_'
		}, name)
		stems[i] = strings.ToValidUTF8(safe[:min(len(safe), outfile.MaxStemBytes)], "")
	}
	outfile.Distinguish(stems, "~")
	return stems
}

// rankFolders returns the subfolder for each rank's figures. One rank needs none.
func rankFolders(ranks []string) []string {
	if len(ranks) == 1 {
		return []string{""}
	}
	undotted := make([]string, len(ranks))
	for i, rank := range ranks {
		undotted[i] = strings.ReplaceAll(rank, ".", "_") // A taxonomy could call a rank "..".
	}
	return fileStems(undotted)
}
