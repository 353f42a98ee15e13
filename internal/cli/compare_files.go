package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/truthscore/truthscore/internal/files/outfile"
	"github.com/truthscore/truthscore/internal/report/comparison"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// comparisonFiles writes the files of a comparison as they arrive. None takes its place
// until all are whole.
type comparisonFiles struct {
	// paths are by the names that the server may send.
	paths   map[string]string
	pending map[string]*outfile.Pending
}

// newComparisonFiles makes the outputs' folders, unless one of them would replace an input.
func (c *compareCommand) newComparisonFiles(req *pb.CompareVCFRequest) (*comparisonFiles, error) {
	f := &comparisonFiles{paths: map[string]string{}, pending: map[string]*outfile.Pending{}}
	// These settings give every name that any run may write.
	for _, name := range comparison.FileNames(comparison.Settings{Verbose: true, IgnoredFilters: []string{"*"}}) {
		f.paths[name] = c.Files.ReportPrefix + "." + name
	}
	outputs := append(slices.Sorted(maps.Values(f.paths)), c.Running.Logfile)
	if c.Report != "" {
		if slices.ContainsFunc(outputs, func(path string) bool { return filepath.Clean(path) == filepath.Clean(c.Report) }) {
			return nil, usagef("--report %s is the name of another output", c.Report)
		}
		f.paths[comparison.ReportFile], outputs = c.Report, append(outputs, c.Report)
	}
	if err := prepareOutputs(outputs, append(inputPaths(req), c.Counting.Stratification)); err != nil {
		return nil, err
	}
	return f, os.MkdirAll(filepath.Dir(c.Report), 0o777)
}

func (f *comparisonFiles) write(output *pb.CompareOutput) (err error) {
	name := output.GetName()
	if f.pending[name] == nil {
		if f.paths[name] == "" {
			return fmt.Errorf("the server sent the file %.60q, which was not asked for", name)
		}
		file, err := outfile.Create(f.paths[name])
		if err != nil {
			return err
		}
		f.pending[name] = file
	}
	_, err = f.pending[name].Write(output.GetData())
	return err
}

// commit goes in order of name, which puts the VCF before its index.
func (f *comparisonFiles) commit() error {
	for _, name := range slices.Sorted(maps.Keys(f.pending)) {
		if err := f.pending[name].Commit(); err != nil {
			return err
		}
	}
	return nil
}

// stale returns the files of an earlier run that this one did not replace. A reader of the
// prefix, such as happyR, would take them for this run's.
func (f *comparisonFiles) stale() (paths []string) {
	for _, name := range slices.Sorted(maps.Keys(f.paths)) {
		if f.pending[name] == nil && exists(f.paths[name]) {
			paths = append(paths, f.paths[name])
		}
	}
	return paths
}

// discard removes what was not committed.
func (f *comparisonFiles) discard() {
	for _, file := range f.pending {
		file.Discard()
	}
}
