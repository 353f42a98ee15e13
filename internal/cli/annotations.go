package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/format/taxdump"
	"github.com/truthscore/truthscore/internal/report/taxonomic"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
	"github.com/truthscore/truthscore/server"
)

type annotationsCommand struct {
	Input string `arg:"" optional:"" name:"table-or-folder" help:"A table, or a folder of tables or of raw classifier outputs."`
	Rank  string `default:"genus" placeholder:"RANK" help:"The rank to score at, or none for taxids as they are (default: ${default})."`
	taxdumpFlag
	Out  string `placeholder:"DIR" help:"Write the tables and figures into this folder."`
	CSV  string `placeholder:"FILE" env:"-" help:"Write all reads as one table, with their taxids as given."`
	JSON bool   `help:"Print JSON."`

	AnnotationDir string `name:"annotation_dir" env:"-" placeholder:"DIR" help:"SamovaR's way to name the folder."`
	OutputDir     string `name:"output_dir" env:"-" placeholder:"DIR" help:"SamovaR's name for --out."`
	ShowTop       int    `name:"show_top" env:"-" placeholder:"N" help:"Accepted for SamovaR's sake; changes nothing."`
	Split         bool   `env:"-" help:"Accepted for SamovaR's sake; changes nothing."`

	connectFlags
	workerFlags
}

// taxdumpFlag is a request's taxonomy or, for serve, that of requests with none.
type taxdumpFlag struct {
	Taxdump string `placeholder:"DIR" help:"NCBI's taxonomy: taxdump.tar.gz, or the folder that it was unpacked into."`
}

// serveTaxdump is the part that gives a server its taxonomy, which workers read
// when they first need it.
func (f *taxdumpFlag) serveTaxdump(_ context.Context, _ *app, cfg *server.Config) error {
	if cfg.Taxdump = f.Taxdump; f.Taxdump == "" {
		return nil
	}
	if _, err := layout.Taxdump(f.Taxdump); err != nil {
		return fmt.Errorf("--taxdump: %w", err)
	}
	return nil
}

func (*annotationsCommand) Help() string {
	return `A table has a row for each read, with its true taxid under "true" and each tool's call under "taxID_<tool>". A folder
holds such tables as *.csv, or else raw outputs named <sample>_<anything>.<tool>.out. Files may be gzipped. Reads with no
truth are dropped. A rank needs --taxdump, unless the server has its own.

    $ truthscore annotations --taxdump taxdump.tar.gz --out plots annotations/
    $ truthscore annotations --rank none --json reads.csv`
}

func (c *annotationsCommand) Run(ctx context.Context, a *app) error {
	if (c.Input == "") == (c.AnnotationDir == "") {
		return usagef("name one table or folder")
	}
	service, err := c.connect(ctx, a, c.startWorkers)
	if err != nil {
		return err
	}
	source, out := cmp.Or(c.Input, c.AnnotationDir), cmp.Or(c.OutputDir, c.Out)
	req := &pb.ScoreAnnotationsRequest{Rank: c.Rank, ScoresOnly: out == ""}
	var skipped []*pb.SkippedFile
	if req.Inputs, skipped, err = client.AnnotationFiles(source); err != nil {
		return err
	}
	if req.Taxdump, err = c.taxdumpFiles(req); err != nil {
		return fmt.Errorf("--taxdump: %w", err)
	}
	if c.CSV != "" {
		if err := checkCombinedPath(c.CSV, source, req.GetInputs()); err != nil {
			return err
		}
	}

	result, err := scoreAnnotations(ctx, a, service, req)
	if err != nil {
		return err
	}
	result.Summary.SkippedFiles = append(skipped, result.Summary.SkippedFiles...)
	if out != "" {
		var inputs []string
		for _, file := range req.GetInputs() {
			inputs = append(inputs, file.GetName())
		}
		if err := result.WriteFolder(out, inputs); err != nil {
			return err
		}
	}
	if c.CSV != "" {
		if err := writeCombined(ctx, c.CSV, req.GetInputs()); err != nil {
			return err
		}
	}
	if c.JSON {
		err = result.WriteJSON(a.stdout)
	} else {
		err = printAnnotationScores(a.stdout, result)
	}
	for _, note := range result.Notes() {
		fmt.Fprintln(a.stderr, printable(note))
	}
	return err
}

// taxdumpFiles leaves out what the request would not use, which would be uploaded
// for nothing.
func (c *annotationsCommand) taxdumpFiles(req *pb.ScoreAnnotationsRequest) ([]*pb.File, error) {
	if c.Taxdump == "" {
		return nil, nil
	}
	files, err := client.TaxdumpFiles(c.Taxdump)
	return slices.DeleteFunc(files, func(file *pb.File) bool {
		onlyNames := taxon.ParseRank(req.GetRank()) == taxon.NoRank || taxdump.Member(file.GetName()) == taxdump.NamesFile
		return onlyNames && req.GetScoresOnly()
	}), err
}

// scoreAnnotations makes the call, with a progress bar.
func scoreAnnotations(ctx context.Context, a *app, service *client.Client, req *pb.ScoreAnnotationsRequest) (*taxonomic.Report, error) {
	bar := a.newProgress("reading")
	defer bar.clear()
	result := &taxonomic.Report{Summary: new(pb.AnnotationSummary)}
	return result, service.ScoreAnnotations(ctx, req, func(event *pb.ScoreAnnotationsResponse) error {
		if p := event.GetProgress(); p != nil {
			bar.set(p.GetBytesDone(), p.GetBytesTotal())
		}
		result.Add(event)
		return nil
	})
}

func printAnnotationScores(w io.Writer, report *taxonomic.Report) error {
	result := report.Results[0]
	fmt.Fprintf(w, "%s: %s\n\n", printable(result.Title()), result.Scope())
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	columns := []string{"Annotator", "Reads", "Taxa called"}
	if result.HasScores() {
		columns = columns[:1]
		for _, h := range taxonomic.Headlines {
			columns = append(columns, h.Name)
		}
	}
	fmt.Fprintln(table, strings.Join(columns, "\t"))
	for _, a := range result.Annotators {
		fmt.Fprint(table, printable(a.Scores.GetAnnotator()))
		if result.HasScores() {
			for _, h := range taxonomic.Headlines {
				fmt.Fprintf(table, "\t%.3f", h.Of(a.Scores))
			}
		} else {
			fmt.Fprintf(table, "\t%d\t%d", a.Scores.GetNReads(), a.Scores.GetNTaxa())
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}
