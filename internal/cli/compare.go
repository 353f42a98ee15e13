package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/truthscore/truthscore/internal/report/callsets"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// compareCommand is hap.py's command line, with a few flags of our own.
type compareCommand struct {
	Truth string `arg:"" help:"The truth, as VCF or BCF."`
	Query string `arg:"" help:"The query, as VCF or BCF."`

	Report      string `env:"-" placeholder:"FILE" help:"Also write a web page with the summary, the curves and the worst strata."`
	Sample      string `placeholder:"NAME" help:"The sample to read from a VCF that has several."`
	TruthSample string `placeholder:"NAME" help:"The truth's sample, if it is named otherwise."`
	QuerySample string `placeholder:"NAME" help:"The query's sample, if it is named otherwise."`

	happyFlags
	connectFlags
	workerFlags

	// commandLine is as the user wrote it.
	commandLine string
}

func (*compareCommand) Help() string {
	return `Takes the place of hap.py 0.3.15: the same flags give the same tables and files. The few that it lacks are refused.
Linked or copied as hap.py, truthscore is this command.

    $ truthscore compare demo/truth.vcf.gz demo/careful.vcf.gz -r demo/ref.fa.gz -o out --engine vcfeval`
}

func (c *compareCommand) respell(flags []*kong.Flag, args []string) ([]string, error) {
	c.commandLine = "truthscore compare " + strings.Join(args, " ")
	return newSpellings(flags).respell(args)
}

// BeforeReset lifts the time limit, which suits a callset of one round: a genome with all its
// strata and curves may take longer, and hap.py has none.
func (*compareCommand) BeforeReset(parsed *kong.Context) error {
	for _, flag := range parsed.Flags() {
		if flag.Name == "job-timeout" {
			flag.Default = "24h"
		}
	}
	return nil
}

func (c *compareCommand) Validate(parsed *kong.Context) error {
	if c.Files.ReportPrefix == "" { // To hap.py, --report is short for --report-prefix.
		c.Files.ReportPrefix, c.Report = c.Report, ""
	}
	_, knownEngine := matchEngines[c.Matching.Engine]
	_, knownGender := genders[c.Matching.Gender]
	switch prefix := c.Files.ReportPrefix; {
	case prefix == "":
		return errors.New("give the start of the output files' names with -o")
	case strings.HasSuffix(prefix, string(filepath.Separator)):
		return fmt.Errorf("-o takes the start of a file name, such as %sresult", prefix)
	case !knownEngine:
		return fmt.Errorf("--engine is xcmp or vcfeval; truthscore has no %q", c.Matching.Engine)
	case !knownGender:
		return fmt.Errorf("--gender is male, female, auto or none, not %q", c.Matching.Gender)
	case !(c.Counting.CiAlpha >= 0 && c.Counting.CiAlpha < 1):
		return errors.New("--ci-alpha is a level between 0 and 1, such as 0.05")
	}
	inputs := []string{c.Truth, c.Query, c.Files.Reference, c.Files.FalsePositives, c.Selecting.TargetRegions, c.Selecting.RestrictRegions}
	return cmp.Or(checkStdin(inputs), refuseChanges(parsed))
}

func (c *compareCommand) Run(ctx context.Context, a *app) error {
	service, err := c.connect(ctx, a, c.startWorkers)
	if err != nil {
		return err
	}
	req, err := c.request(a.parsed)
	if err != nil {
		return err
	}
	files, err := c.newComparisonFiles(req)
	if err != nil {
		return err
	}
	defer files.discard()
	if err := c.appendToLog(""); err != nil { // A log that cannot be written must not fail a finished run.
		return err
	}

	var result *pb.CompareResult
	bar := a.newProgress("Comparing")
	err = service.CompareVCF(ctx, req, func(event *pb.CompareVCFResponse) error {
		switch event := event.GetEvent().(type) {
		case *pb.CompareVCFResponse_Progress:
			bar.set(int64(event.Progress.GetBasesDone()), int64(event.Progress.GetBasesTotal()))
		case *pb.CompareVCFResponse_Output:
			return files.write(event.Output)
		case *pb.CompareVCFResponse_Result:
			result = event.Result
			return files.commit()
		}
		return nil
	})
	bar.clear()
	switch {
	case err != nil:
		return errors.Join(err, c.appendToLog("truthscore: "+describe(err)+"\n"))
	case result == nil:
		return errors.New("the server sent no result")
	}
	return c.print(a, result, files.stale())
}

func (c *compareCommand) print(a *app, result *pb.CompareResult, stale []string) error {
	var notes strings.Builder
	tallies := &pb.Result{Unassessed: result.GetUnassessed(), Departures: result.GetDepartures(), Warnings: result.GetWarnings()}
	printNotes(&notes, callsets.Callset{Result: tallies}.Notes())
	if len(stale) > 0 {
		printNotes(&notes, []string{"warning: these are left from an earlier run: " + strings.Join(stale, ", ")})
	}
	var summary strings.Builder
	for line := range strings.Lines(result.GetSummaryText()) {
		fmt.Fprintln(&summary, printable(strings.TrimSuffix(line, "\n")))
	}
	printed := happyBanner + "\n"
	switch {
	case c.Running.Verbose: // hap.py then logs the summary.
		notes.WriteString(summary.String())
	case !c.Running.Quiet:
		printed += summary.String()
	}
	if c.Running.Logfile == "" {
		fmt.Fprint(a.stderr, notes.String())
	} else if err := c.appendToLog(notes.String()); err != nil {
		return err
	}
	_, err := io.WriteString(a.stdout, printed)
	return err
}

// appendToLog adds to the file of --logfile, if there is one. As with hap.py, the file is
// made even if there is nothing to say.
func (c *compareCommand) appendToLog(text string) error {
	if c.Running.Logfile == "" {
		return nil
	}
	log, err := os.OpenFile(c.Running.Logfile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = log.WriteString(text)
	return errors.Join(err, log.Close())
}
