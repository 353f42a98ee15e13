package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/files/outfile"
	"github.com/truthscore/truthscore/internal/report/callsets"
	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// outputError is a failure to write on this machine, which the service had no part in.
type outputError struct{ error }

// queryNames returns each query's file name up to ".vcf" or ".bcf", made distinct.
func queryNames(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		stem, _, _ := strings.Cut(filepath.Base(localPath(path)), ".vcf")
		stem, _, _ = strings.Cut(stem, ".bcf")
		names[i] = strings.ToValidUTF8(stem[:min(len(stem), outfile.MaxStemBytes)], "_")
	}
	outfile.Distinguish(names, "-")
	return names
}

// outputPaths are where one query's files go.
type outputPaths map[pb.OutputKind]string

func newOutputPaths(annotatedVCF, summary string) outputPaths {
	return outputPaths{
		pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF:       annotatedVCF,
		pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF_INDEX: annotatedVCF + ".tbi",
		pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF_CSI:   annotatedVCF + ".csi",
		pb.OutputKind_OUTPUT_KIND_SUMMARY_CSV:         summary,
	}
}

// write saves a query's files, the index after the VCF, as htslib wants. A query
// that was not compared leaves the folder as it is.
func (paths outputPaths) write(s *streamed) error {
	if s.files == nil {
		return nil
	}
	for _, kind := range slices.Sorted(maps.Keys(paths)) {
		var err error
		if content := s.files[kind]; content != nil {
			err = outfile.Write(paths[kind], func(w io.Writer) error {
				_, err := w.Write(content)
				return err
			})
		} else if err = os.Remove(paths[kind]); errors.Is(err, fs.ErrNotExist) { // An old index would not fit.
			err = nil
		}
		if err != nil {
			return outputError{err}
		}
	}
	return nil
}

// prepareOutputs makes the outputs' folder, unless one of them would replace an input.
func prepareOutputs(outputs, inputs []string) error {
	if path, found := outfile.Clash(outputs, inputs); found {
		return usagef("the output %s is one of the inputs; choose another place for it", path)
	}
	if err := os.MkdirAll(filepath.Dir(outputs[0]), 0o777); err != nil {
		return outputError{err}
	}
	return nil
}

// outFolder is the folder of --out.
type outFolder struct {
	// paths are by query.
	paths      []outputPaths
	reportPath string
	report     *callsets.Report
	// settings lacks, until there is a result, what only the server knows.
	settings []callsets.Setting
	version  string
}

func (c *vcfCommand) newOutFolder(req *pb.ScoreVCFRequest) (*outFolder, error) {
	region, _ := minos.ParseRegion(c.Region) // The service refuses a bad one.
	f := &outFolder{
		reportPath: filepath.Join(c.Out, "report.html"), report: callsets.NewReport(region),
		settings: []callsets.Setting{
			{Name: "Round", Value: c.Round}, {Name: "Region", Value: c.Region}, {Name: "Truth", Value: c.Truth},
			{Name: "Targets", Value: c.Mutations}, {Name: "Confident", Value: c.Confident}, {Name: "Reference", Value: c.Reference},
		},
	}
	if c.Targets != nil {
		f.settings = append(f.settings, callsets.Setting{Name: "Number of targets", Value: fmt.Sprint(*c.Targets)})
	}
	outputs := []string{f.reportPath}
	for _, q := range req.GetQueries() {
		paths := newOutputPaths(filepath.Join(c.Out, q.GetLabel()+".happy.vcf.gz"), filepath.Join(c.Out, q.GetLabel()+".summary.csv"))
		f.paths, outputs = append(f.paths, paths), slices.AppendSeq(outputs, maps.Values(paths))
	}
	return f, prepareOutputs(outputs, c.inputs())
}

func (f *outFolder) add(index int, c callsets.Callset, s *streamed) error {
	if err := f.paths[index].write(s); err != nil {
		return err
	}
	if index == 0 {
		f.version, _ = roundWords(c.Result.GetRound())
		f.settings = append(f.settings, scoringSettings(c.Result)...)
	}
	f.report.Add(c, s.records)
	return nil
}

// scoringSettings returns the settings of a report that only the server knows.
func scoringSettings(r *pb.Result) []callsets.Setting {
	version, source := roundWords(r.GetRound())
	p := r.GetProvenance()
	rules := fmt.Sprintf("%s, fp_zygosity %s", callsets.RulesWord(p.GetRules()), zygosityWord(p.GetFpZygosity()))
	if p.GetOvercallStrict() {
		rules += ", strict overcall penalty"
	}
	return []callsets.Setting{
		{Name: "Version", Value: fmt.Sprintf("%s (source: %s)", version, source)},
		{Name: "Rules", Value: rules},
		{Name: "Made by", Value: fmt.Sprintf("truthscore %s, %s engine", p.GetProductVersion(), p.GetEngine())},
	}
}

// writeReport writes the page on what was added, and on the queries that never came.
func (f *outFolder) writeReport(unreached []callsets.Callset) error {
	for _, c := range unreached {
		f.report.Add(c, nil)
	}
	return outfile.Write(f.reportPath, func(w io.Writer) error { return f.report.WriteHTML(w, f.version, f.settings) })
}
