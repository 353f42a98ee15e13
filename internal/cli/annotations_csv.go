package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/files/outfile"
	"github.com/truthscore/truthscore/internal/report/taxonomic"
	"github.com/truthscore/truthscore/internal/taxonomy"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// checkCombinedPath refuses a --csv that would lose an input, or that the next run
// would score on top of the reads it was made from.
func checkCombinedPath(path, source string, inputs []*pb.File) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return usagef("--csv %s is not a regular file", path)
	}
	for _, file := range inputs {
		if sameFile(path, file.GetName()) {
			return usagef("--csv %s would overwrite an input", path)
		}
		if info, err := os.Stat(file.GetName()); err == nil && !info.Mode().IsRegular() {
			return usagef("--csv reads the input again, so %s must be a regular file", file.GetName())
		}
	}
	if sameFile(filepath.Dir(path), source) && layout.IsSampleTable(filepath.Base(path)) {
		return usagef("--csv %s would pass for a sample of the folder; put it elsewhere, or name it %s.csv", path, layout.CombinedPrefix)
	}
	return nil
}

func sameFile(a, b string) bool {
	_, same := outfile.Clash([]string{a}, []string{b})
	return same
}

// writeCombined makes the combined table here, where the inputs are: it is as large
// as they are, and needs nothing of the server.
func writeCombined(ctx context.Context, path string, inputs []*pb.File) error {
	var files []input.File
	for _, file := range inputs {
		handle, err := os.Open(file.GetName())
		if err != nil {
			return err
		}
		defer handle.Close()
		files = append(files, input.File{Name: file.GetName(), Handle: handle})
	}
	sources, err := taxonomy.Sources(files)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return outfile.Write(path, func(w io.Writer) error {
		return taxonomic.WriteCSV(w, func(write func([]string) error) error { return taxonomy.Combine(ctx, sources, write) })
	})
}
