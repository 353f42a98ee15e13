package taxonomic

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/truthscore/truthscore/internal/files/outfile"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
)

// WriteFolder writes the tables, the figures and the page into a folder, which it
// makes if need be. It writes nothing if that would replace one of the inputs.
func (r *Result) WriteFolder(folder string, inputs []string) error {
	contents := map[string]func(io.Writer) error{}
	add := func(name string, content func(io.Writer) error) { contents[filepath.Join(folder, name)] = content }
	add(layout.ScoresFile, r.scoresSheet().writeCSV)
	add(layout.PurityFile, r.puritySheet().writeCSV)
	add("scores.html", r.writeHTML)
	add("scores.png", r.scoresFigure().WritePNG)
	if r.HasScores() {
		for i, stem := range r.fileStems() {
			a := r.Annotators[i]
			add("F1_"+stem+".png", func(w io.Writer) error { return r.heatmap(a).WritePNG(w) })
			add("R2_"+stem+".png", func(w io.Writer) error { return r.scatter(a).WritePNG(w) })
		}
	}
	paths := slices.Sorted(maps.Keys(contents))
	if path, found := outfile.Clash(paths, inputs); found {
		return fmt.Errorf("the output %s is one of the inputs; choose another folder", path)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // each figure holds a few MB while it is drawn
	for _, path := range paths {
		group.Go(func() error { return outfile.Write(path, contents[path]) })
	}
	return group.Wait()
}

// fileStems returns the annotators' names as they can stand in a file name, made distinct.
func (r *Result) fileStems() []string {
	stems := make([]string, len(r.Annotators))
	for i, a := range r.Annotators {
		safe := strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune(".-+", c) {
				return c
			}
			return '_'
		}, a.Scores.GetAnnotator())
		stems[i] = strings.ToValidUTF8(safe[:min(len(safe), outfile.MaxStemBytes)], "")
	}
	outfile.Distinguish(stems, "~")
	return stems
}
