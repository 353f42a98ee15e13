package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// queryNames returns each query's file name up to ".vcf". Those that would share
// one, even on a file system that ignores case, are numbered from the second on.
func queryNames(paths []string) []string {
	names, taken := make([]string, len(paths)), map[string]bool{}
	var repeats []int
	for i, path := range paths {
		names[i], _, _ = strings.Cut(strings.ToValidUTF8(filepath.Base(path), "_"), ".vcf")
		if key := strings.ToLower(names[i]); taken[key] {
			repeats = append(repeats, i)
		} else {
			taken[key] = true
		}
	}
	for _, i := range repeats {
		stem := names[i]
		for n := 2; taken[strings.ToLower(names[i])]; n++ {
			names[i] = fmt.Sprintf("%s-%d", stem, n)
		}
		taken[strings.ToLower(names[i])] = true
	}
	return names
}

// outputPaths are where one query's files go.
type outputPaths map[pb.OutputKind]string

func newOutputPaths(annotatedVCF, summary string) outputPaths {
	return outputPaths{
		pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF:       annotatedVCF,
		pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF_INDEX: annotatedVCF + ".tbi",
		pb.OutputKind_OUTPUT_KIND_SUMMARY_CSV:         summary,
	}
}

// prepareOutputs makes the --out folder, and returns each query's paths in it.
func (c *vcfCommand) prepareOutputs(req *pb.ScoreVCFRequest) (outputs []outputPaths, err error) {
	if c.Out == "" {
		return nil, nil
	}
	for _, q := range req.GetQueries() {
		stem := c.Out + string(filepath.Separator) + q.GetLabel()
		outputs = append(outputs, newOutputPaths(stem+".happy.vcf.gz", stem+".summary.csv"))
	}
	if err := spareInputs(outputs, append([]string{c.Reference, c.Truth, c.Mutations, c.Confident}, c.Queries...)); err != nil {
		return nil, err
	}
	return outputs, os.MkdirAll(c.Out, 0o777)
}

// spareInputs refuses outputs that would replace an input.
func spareInputs(outputs []outputPaths, inputs []string) error {
	var read []fs.FileInfo
	for _, path := range inputs {
		if info, err := os.Stat(path); err == nil {
			read = append(read, info)
		}
	}
	for _, paths := range outputs {
		for _, path := range paths {
			written, err := os.Stat(path)
			if err == nil && slices.ContainsFunc(read, func(info fs.FileInfo) bool { return os.SameFile(info, written) }) {
				return usagef("the output %s is one of the inputs; choose another place for it", path)
			}
		}
	}
	return nil
}

// write saves a query's files, each whole or not at all, and the index after the
// VCF, as htslib wants. A query that was not compared leaves the folder as it is.
func (paths outputPaths) write(s *callset) error {
	if s.files == nil {
		return nil
	}
	for _, kind := range slices.Sorted(maps.Keys(paths)) {
		var err error
		if content := s.files[kind]; content != nil {
			err = renameio.WriteFile(paths[kind], content, 0o666, renameio.WithTempDir(filepath.Dir(paths[kind])))
		} else if err = os.Remove(paths[kind]); errors.Is(err, fs.ErrNotExist) { // an old index would not fit
			err = nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}
