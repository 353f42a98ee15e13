package cli

import (
	"os"
	"path/filepath"

	"github.com/truthscore/truthscore/internal/files/outfile"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
)

// checkCombinedPath refuses a --csv that would lose an input, or that the next run
// would score on top of the reads it was made from.
func checkCombinedPath(path, folder string, inputs []string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return usagef("--csv %s is not a regular file", path)
	}
	if _, clashes := outfile.Clash([]string{path}, inputs); clashes {
		return usagef("--csv %s would overwrite an input", path)
	}
	if _, inFolder := outfile.Clash([]string{filepath.Dir(path)}, []string{folder}); inFolder && layout.IsSampleTable(filepath.Base(path)) {
		return usagef("--csv %s would pass for a sample of the folder; put it elsewhere, or name it %s.csv", path, layout.CombinedPrefix)
	}
	return nil
}

// combinedFile gathers the combined table as the stream brings it. It begins the file
// with the first chunk, so that a failed call leaves not even a folder behind.
type combinedFile struct {
	path    string
	pending *outfile.Pending
}

func (f *combinedFile) Write(chunk []byte) (n int, err error) {
	if f.pending == nil {
		if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
			return 0, err
		}
		if f.pending, err = outfile.Create(f.path); err != nil {
			return 0, err
		}
	}
	return f.pending.Write(chunk)
}

func (f *combinedFile) commit() error {
	if f.pending == nil {
		return nil
	}
	return f.pending.Commit()
}

func (f *combinedFile) discard() {
	if f.pending != nil {
		f.pending.Discard()
	}
}
