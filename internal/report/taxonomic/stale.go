package taxonomic

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	csvtable "github.com/truthscore/truthscore/internal/format/table"
	"github.com/truthscore/truthscore/internal/report/chart"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
)

// signature is in the page of every report that any release has written.
const signature = "<footer>Scored by truthscore "

// removeStaleFigures removes those figures of the folder's earlier report that are not
// about to be replaced, since they would pass for part of the new one.
func removeStaleFigures(folder string, fresh map[string]func() *chart.Page) error {
	for _, stem := range earlierFigures(folder) {
		if fresh[stem] != nil {
			continue
		}
		for _, format := range chart.Formats() {
			if err := os.Remove(filepath.Join(folder, stem+format.Extension)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		if subfolder := filepath.Dir(stem); subfolder != "." {
			removeIfEmpty(filepath.Join(folder, subfolder))
		}
	}
	return nil
}

func removeIfEmpty(folder string) {
	if info, err := os.Lstat(folder); err == nil && info.IsDir() {
		_ = os.Remove(folder) // It fails if anything is left there.
	}
}

// earlierFigures returns the figures that the folder's report may have. They are worked
// out from its table of scores, and not found by a pattern, which would also match
// figures that the user or SamovaR put there.
func earlierFigures(folder string) (stems []string) {
	if page, err := os.ReadFile(filepath.Join(folder, pageFile)); err != nil || !bytes.Contains(page, []byte(signature)) {
		return nil
	}
	file, err := os.Open(filepath.Join(folder, layout.ScoresFile))
	if err != nil {
		return nil
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil
	}
	ranks := distinctCells(rows, "rank")
	if len(ranks) == 0 {
		ranks = []string{""}
	}
	if len(ranks) > 1 {
		stems = append(stems, byRankStem)
	}
	for _, subfolder := range rankFolders(ranks) {
		stems = append(stems, filepath.Join(subfolder, scoresStem), filepath.Join(subfolder, sensitivityStem))
		for _, annotator := range fileStems(distinctCells(rows, "annotator")) {
			stems = append(stems, filepath.Join(subfolder, heatmapPrefix+annotator), filepath.Join(subfolder, scatterPrefix+annotator))
		}
	}
	return stems
}

// distinctCells returns the values under a heading as they were before they were made
// safe for a spreadsheet, in order of first appearance.
func distinctCells(rows [][]string, heading string) (cells []string) {
	column := slices.Index(rows[0], heading)
	if column < 0 {
		return nil
	}
	for _, row := range rows[1:] {
		if cell := csvtable.AsGiven(row[column]); !slices.Contains(cells, cell) {
			cells = append(cells, cell)
		}
	}
	return cells
}
