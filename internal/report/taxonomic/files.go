package taxonomic

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"github.com/truthscore/truthscore/internal/annotation/layout"
)

// maxStemBytes leaves room in a file name for a prefix, a number and a suffix.
const maxStemBytes = 200

// WriteFolder writes the tables, the figures and the page into a folder, which it
// makes if need be.
func (r *Result) WriteFolder(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // each figure holds a few MB while it is drawn
	write := func(name string, content func(io.Writer) error) {
		group.Go(func() error { return WriteFile(filepath.Join(folder, name), content) })
	}
	write(layout.ScoresFile, r.scoresSheet().writeCSV)
	write(layout.PurityFile, r.puritySheet().writeCSV)
	write("scores.html", r.writeHTML)
	write("scores.png", r.scoresFigure().WritePNG)
	if r.HasScores() {
		for i, stem := range r.fileStems() {
			a := r.Annotators[i]
			write("F1_"+stem+".png", func(w io.Writer) error { return r.heatmap(a).WritePNG(w) })
			write("R2_"+stem+".png", func(w io.Writer) error { return r.scatter(a).WritePNG(w) })
		}
	}
	return group.Wait()
}

// WriteFile replaces a file once its new content is whole.
func WriteFile(path string, content func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if err := content(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// fileStems returns the annotators' names as they can stand in a file name, distinct
// even where letter case is not told apart.
func (r *Result) fileStems() []string {
	stems, taken := make([]string, len(r.Annotators)), map[string]bool{}
	for i, a := range r.Annotators {
		safe := strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune(".-+", c) {
				return c
			}
			return '_'
		}, a.Scores.GetAnnotator())
		safe = strings.ToValidUTF8(safe[:min(len(safe), maxStemBytes)], "")
		stems[i] = safe
		for n := 2; taken[strings.ToLower(stems[i])]; n++ {
			stems[i] = fmt.Sprintf("%s~%d", safe, n)
		}
		taken[strings.ToLower(stems[i])] = true
	}
	return stems
}
