package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/format/classifier"
	"github.com/truthscore/truthscore/internal/format/taxdump"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// request checks the flags, and finds the files that they name.
func (c *annotationsCommand) request() (*pb.ScoreAnnotationsRequest, error) {
	given := slices.DeleteFunc([]int{len(c.Input), len(c.AnnotationDir), len(c.Calls), len(c.Sheet)}, func(n int) bool { return n == 0 })
	if len(given) != 1 {
		return nil, usagef("name one table or folder, or give --calls or --sheet")
	}
	ranks, err := taxon.ParseRanks(c.Rank)
	if err != nil {
		return nil, usagef("--rank: %w", err)
	}
	req := &pb.ScoreAnnotationsRequest{
		Rank: c.Rank, By: c.By, Truth: client.File(c.Truth), ScoresOnly: c.outFolder() == "", CombinedTable: c.CSV != "",
	}
	if c.SampleFields != nil {
		req.SampleFields = *c.SampleFields
		if req.GetSampleFields() == 0 {
			return nil, usagef("-s (--split_sample_name) must be 1 or more")
		}
	}
	switch {
	case len(c.Calls) > 0:
		req.Outputs, err = parseCalls(c.Calls)
	case c.Sheet != "":
		req.Outputs, err = client.SheetOutputs(c.Sheet)
	default:
		req.Folder = layout.IsFolder(c.source())
		req.Inputs, req.SkippedFiles, err = client.AnnotationFiles(c.source())
	}
	if err != nil {
		return nil, err
	}
	if req.Taxdump, err = c.taxdumpFiles(req, ranks); err != nil {
		return nil, fmt.Errorf("--taxdump: %w", err)
	}
	return req, nil
}

func (c *annotationsCommand) source() string    { return cmp.Or(c.Input, c.AnnotationDir) }
func (c *annotationsCommand) outFolder() string { return cmp.Or(c.OutputDir, c.Out) }

func parseCalls(flags []string) (outputs []*pb.ClassifierOutput, err error) {
	seen := map[string]bool{}
	for _, flag := range flags {
		name, path, _ := strings.Cut(flag, "=")
		annotator, format, hasFormat := strings.Cut(name, ":")
		_, known := classifier.ParseFormat(format)
		switch {
		case annotator == "" || path == "":
			return nil, usagef("--calls %s: write ANNOTATOR=FILE or ANNOTATOR:FORMAT=FILE", flag)
		case hasFormat && !known:
			return nil, usagef("--calls %s: %q is not a format; use one of %s", flag, format, classifier.FormatNames())
		case seen[taxon.AnnotatorName(annotator)]:
			return nil, usagef("--calls: the annotator %s is given twice; name each run, as in small_db:kraken2=FILE", annotator)
		}
		seen[taxon.AnnotatorName(annotator)] = true
		outputs = append(outputs, &pb.ClassifierOutput{File: client.File(path), Annotator: annotator, Format: format})
	}
	return outputs, nil
}

// taxdumpFiles leaves out what the request would not use, which would be uploaded
// for nothing. Outputs may be Centrifuge's, which need a taxonomy at any rank.
func (c *annotationsCommand) taxdumpFiles(req *pb.ScoreAnnotationsRequest, ranks taxon.Ranks) ([]*pb.File, error) {
	if c.Taxdump == "" {
		return nil, nil
	}
	hasOutputs := len(req.GetOutputs()) > 0 || slices.ContainsFunc(req.GetInputs(), func(file *pb.File) bool { return layout.IsRaw(file.GetName()) })
	files, err := client.TaxdumpFiles(c.Taxdump)
	return slices.DeleteFunc(files, func(file *pb.File) bool {
		onlyForNames := !ranks.NeedTaxonomy() && !hasOutputs || taxdump.Member(file.GetName()) == taxdump.NamesFile
		return onlyForNames && req.GetScoresOnly()
	}), err
}

// inputPaths returns the files that the command must not replace.
func (c *annotationsCommand) inputPaths(req *pb.ScoreAnnotationsRequest) []string {
	paths := []string{c.Sheet, c.Truth}
	for _, file := range slices.Concat(req.GetInputs(), req.GetTaxdump()) {
		paths = append(paths, file.GetName())
	}
	for _, output := range req.GetOutputs() {
		paths = append(paths, output.GetFile().GetName(), output.GetTruth().GetName())
	}
	return paths
}
