package taxonomic

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/truthscore/truthscore/internal/files/outfile"
	"github.com/truthscore/truthscore/internal/report/chart"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
)

const pageFile = "scores.html"

// WriteFolder writes the tables, the figures and the page into a folder, which it
// makes if need be. It removes the figures that only an earlier report there had. It
// changes nothing if it would replace one of the inputs.
func (r *Report) WriteFolder(folder string, inputs []string) error {
	texts := map[string]func(io.Writer) error{
		layout.ScoresFile:         r.scoresTable().writeCSV,
		layout.PurityFile:         r.purityTable().writeCSV,
		layout.ClassificationFile: r.classificationTable().writeCSV,
		layout.ConfusionFile:      r.confusionTable().writeCSV,
		layout.FalseTaxaFile:      r.falseTaxaTable().writeCSV,
		pageFile:                  r.writeHTML,
	}
	figures := r.figures()
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		paths = append(paths, filepath.Join(folder, name))
	}
	if path, found := outfile.Clash(paths, inputs); found {
		return fmt.Errorf("the output %s is one of the inputs; choose another folder", path)
	}
	if err := removeStaleFigures(folder, figures); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // Each figure holds a few MB while it is drawn.
	for name, write := range texts {
		group.Go(func() error { return outfile.Write(filepath.Join(folder, name), write) })
	}
	for stem, draw := range figures {
		group.Go(func() error { return writeFigure(filepath.Join(folder, stem), draw()) })
	}
	return group.Wait()
}

// figures returns what draws each figure, by its path in the folder less the extension.
func (r *Report) figures() map[string]func() *chart.Page {
	figures := map[string]func() *chart.Page{}
	pooled := r.Pooled()
	var ranks []string
	for _, result := range pooled {
		ranks = append(ranks, result.Summary.GetRank())
	}
	if len(pooled) > 1 {
		figures[byRankStem] = func() *chart.Page { return byRankFigure(pooled) }
	}
	for i, folder := range rankFolders(ranks) {
		result := pooled[i]
		figures[filepath.Join(folder, scoresStem)] = result.scoresFigure
		if !result.HasScores() {
			continue
		}
		if result.HasClassification() {
			figures[filepath.Join(folder, sensitivityStem)] = result.sensitivityFigure
		}
		var names []string
		for _, a := range result.Annotators {
			names = append(names, a.Scores.GetAnnotator())
		}
		for j, stem := range fileStems(names) {
			a := result.Annotators[j]
			figures[filepath.Join(folder, heatmapPrefix+stem)] = func() *chart.Page { return result.heatmap(a) }
			figures[filepath.Join(folder, scatterPrefix+stem)] = func() *chart.Page { return result.scatter(a) }
		}
	}
	return figures
}

func writeFigure(stem string, page *chart.Page) error {
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return err
	}
	for _, format := range chart.Formats() {
		if err := outfile.Write(stem+format.Extension, func(w io.Writer) error { return format.Write(page, w) }); err != nil {
			return err
		}
	}
	return nil
}
