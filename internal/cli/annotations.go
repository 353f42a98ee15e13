package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/report/taxonomic"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
	"github.com/truthscore/truthscore/server"
)

type annotationsCommand struct {
	Input        string   `arg:"" optional:"" name:"table-or-folder" help:"A table, or a folder of tables or of classifiers' outputs."`
	Calls        []string `sep:"none" env:"-" placeholder:"ANNOTATOR[:FORMAT]=FILE" help:"A classifier's output on the one sample. Repeat it for each."`
	Sheet        string   `env:"-" placeholder:"FILE" help:"A CSV or TSV file that lists outputs, under sample, annotator, path and perhaps format and truth."`
	Truth        string   `env:"-" placeholder:"FILE" help:"Each read's true taxid, for the outputs of one sample (default: from the read ids)."`
	SampleFields *uint32  `name:"split_sample_name" short:"s" env:"-" placeholder:"N" help:"How many fields of an output's file name are its sample (default: all but the last)."`
	Rank         string   `default:"genus" placeholder:"RANK,..." help:"The ranks to score at, all, or none for labels as they are (default: ${default})."`
	By           string   `env:"-" placeholder:"COLUMN" help:"Also score each value of this column, such as sample or read_type."`
	taxdumpFlag
	Out  string `placeholder:"DIR" help:"Write the tables and figures into this folder."`
	CSV  string `placeholder:"FILE" env:"-" help:"Write all reads as one table, with their taxids as given."`
	JSON bool   `help:"Print JSON."`

	AnnotationDir string `name:"annotation_dir" aliases:"annotation-dir" env:"-" placeholder:"DIR" help:"SamovaR's way to name the folder."`
	OutputDir     string `name:"output_dir" aliases:"output-dir" env:"-" placeholder:"DIR" help:"SamovaR's name for --out."`
	ignoredSamovarFlags

	connectFlags
	workerFlags
}

// ignoredSamovarFlags let a pipeline's command stay as it is. They choose among columns
// and figures, all of which are always written, or save time that needs no saving.
type ignoredSamovarFlags struct {
	ShowTop          int      `hidden:"" env:"-" name:"show_top"`
	Split            bool     `hidden:"" env:"-"`
	Threads          int      `hidden:"" env:"-"`
	Cores            int      `hidden:"" env:"-"`
	Seed             int      `hidden:"" env:"-"`
	VizMetrics       []string `hidden:"" env:"-"`
	VizMetricsSample int      `hidden:"" env:"-"`
	Full             bool     `hidden:"" env:"-" negatable:""`
	Opal             bool     `hidden:"" env:"-" negatable:""`
	SpearmanFull     bool     `hidden:"" env:"-"`
	Config           string   `hidden:"" env:"-"`
}

// taxdumpFlag is a request's taxonomy or, for serve, that of requests with none.
type taxdumpFlag struct {
	Taxdump string `placeholder:"DIR" help:"NCBI's taxonomy: taxdump.tar.gz, or the folder that it was unpacked into."`
}

// serveTaxdump is the part that gives a server its taxonomy, which workers read
// when they first need it.
func (f *taxdumpFlag) serveTaxdump(_ context.Context, _ *app, cfg *server.Config) error {
	cfg.Taxdump = f.Taxdump
	if f.Taxdump == "" {
		return nil
	}
	if _, err := layout.Taxdump(f.Taxdump); err != nil {
		return fmt.Errorf("--taxdump: %w", err)
	}
	return nil
}

func (*annotationsCommand) Help() string {
	return `A table has a row for each read, with its true taxid under "true" and each tool's call under "taxID_<tool>". A folder
holds such tables as *.csv, or else classifiers' own outputs named <sample>_<run>.<tool>.out. Their formats are kraken,
kraken2, krakenuniq, kaiju, centrifuge, metabuli, diamond, mmseqs2, ganon, bioboxes, and pairs of read id and taxid.
Files may be gzipped. Reads with no truth are dropped. A rank needs --taxdump, unless the server has its own.
The other flags of "samovar score annotators" are accepted, and change nothing.

    $ truthscore annotations --taxdump taxdump.tar.gz --out plots annotations/
    $ truthscore annotations --taxdump taxdump/ --rank species,genus --truth reads_mapping.tsv.gz \
          --calls kraken2=k2.txt --calls nr:kaiju=kaiju_nr.tsv
    $ truthscore annotations --rank none --by sample --json reads.csv`
}

func (c *annotationsCommand) Run(ctx context.Context, a *app) error {
	req, err := c.request()
	if err != nil {
		return err
	}
	inputs := c.inputPaths(req)
	if c.CSV != "" {
		if err := checkCombinedPath(c.CSV, c.source(), inputs); err != nil {
			return err
		}
	}
	service, err := c.connect(ctx, a, c.startWorkers)
	if err != nil {
		return err
	}
	combined := &combinedFile{path: c.CSV}
	defer combined.discard()
	report, err := streamAnnotations(ctx, a, service, req, combined)
	if err != nil {
		return err
	}
	if folder := c.outFolder(); folder != "" {
		if err := report.WriteFolder(folder, lessEarlierReport(inputs, report.Summary)); err != nil {
			return err
		}
	}
	if err := combined.commit(); err != nil {
		return err
	}
	if c.JSON {
		err = report.WriteJSON(a.stdout)
	} else {
		err = printAnnotationScores(a.stdout, report)
	}
	notes := bufio.NewWriter(a.stderr)
	for _, note := range report.Notes {
		fmt.Fprintln(notes, printable(note))
	}
	_ = notes.Flush()
	return err
}

// lessEarlierReport drops the inputs that turned out to be a report's tables, which the
// new report may replace.
func lessEarlierReport(inputs []string, summary *pb.AnnotationSummary) []string {
	return slices.DeleteFunc(inputs, func(path string) bool {
		return layout.IsReportName(path) && slices.ContainsFunc(summary.GetSkippedFiles(), func(file *pb.SkippedFile) bool {
			return file.GetName() == path && file.GetReason() == string(layout.ReportTable)
		})
	})
}

// scoreAnnotations makes a call that asks for no combined table.
func scoreAnnotations(ctx context.Context, a *app, service *client.Client, req *pb.ScoreAnnotationsRequest) (*taxonomic.Report, error) {
	return streamAnnotations(ctx, a, service, req, io.Discard)
}

// streamAnnotations makes the call, with a progress bar.
func streamAnnotations(ctx context.Context, a *app, service *client.Client, req *pb.ScoreAnnotationsRequest, combined io.Writer) (*taxonomic.Report, error) {
	bar := a.newProgress("reading")
	defer bar.clear()
	report := new(taxonomic.Report)
	err := service.ScoreAnnotations(ctx, req, func(event *pb.ScoreAnnotationsResponse) (err error) {
		switch e := event.GetEvent().(type) {
		case *pb.ScoreAnnotationsResponse_Progress:
			bar.set(e.Progress.GetBytesDone(), e.Progress.GetBytesTotal())
		case *pb.ScoreAnnotationsResponse_CombinedTable:
			if req.GetCombinedTable() {
				_, err = combined.Write(e.CombinedTable)
			}
		default:
			report.Add(event)
		}
		return err
	})
	if err == nil && len(report.Results) == 0 {
		// Such a server has also passed over the options that it does not know.
		err = errors.New("the server is older than this client, and its scores cannot be used; upgrade it")
	}
	return report, err
}
