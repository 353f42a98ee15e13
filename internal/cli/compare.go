package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/report/callsets"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
	"github.com/truthscore/truthscore/server"
)

// compareCommand has hap.py's names for its flags.
type compareCommand struct {
	Truth string `arg:"" help:"The truth VCF."`
	Query string `arg:"" help:"The query VCF."`

	Reference      string `short:"r" required:"" env:"TRUTHSCORE_REFERENCE,HGREF" placeholder:"FASTA" help:"The reference."`
	ReportPrefix   string `short:"o" required:"" placeholder:"PREFIX" help:"Write PREFIX.vcf.gz, its index and PREFIX.summary.csv."`
	FalsePositives string `short:"f" placeholder:"BED" help:"The confident regions."`
	Engine         string `env:"-" placeholder:"vcfeval" help:"Must be given, as vcfeval: without it hap.py would use xcmp."`
	Threads        int    `placeholder:"N" help:"How many cores to use. The result is always that of hap.py with 4."`
	Sample         string `placeholder:"NAME" help:"The sample to read from a VCF that has several."`
	Quiet          bool   `env:"-" help:"Do not print the summary."`

	Harmless harmlessFlags `embed:""`
	Refused  refusedFlags  `embed:""`
	workerFlags
}

func (*compareCommand) Help() string {
	return `Runs the native engine in place of hap.py 0.3.15. A hap.py flag that would change the result is refused.

    $ truthscore compare demo/truth.vcf.gz demo/careful.vcf.gz -r demo/ref.fa.gz -o out --engine vcfeval`
}

func (c *compareCommand) Validate(parsed *kong.Context) error {
	switch {
	case c.Engine != "vcfeval":
		return errors.New("pass --engine vcfeval: hap.py's other engines, and its default xcmp, decide differently")
	case c.Threads < 0:
		return errors.New("--threads must be positive")
	case strings.HasSuffix(c.ReportPrefix, string(filepath.Separator)):
		return fmt.Errorf("-o takes the start of a file name, such as %sresult", c.ReportPrefix)
	}
	return refuseChanges(parsed)
}

func (c *compareCommand) Run(ctx context.Context, a *app) error {
	service, err := new(serviceFlags).inProcess(ctx, a, c.startWorkers, func(_ context.Context, _ *app, cfg *server.Config) error {
		cfg.Threads = c.Threads
		return nil
	})
	if err != nil {
		return err
	}
	paths := newOutputPaths(c.ReportPrefix+".vcf.gz", c.ReportPrefix+".summary.csv")
	if err := prepareOutputs(slices.Collect(maps.Values(paths)), []string{c.Truth, c.Query, c.Reference, c.FalsePositives}); err != nil {
		return err
	}
	req := &pb.ScoreVCFRequest{
		Reference: client.File(c.Reference), Truth: client.File(c.Truth), Confident: client.File(c.FalsePositives),
		Queries: []*pb.Query{{Vcf: client.File(c.Query)}}, Sample: c.Sample, PlainComparison: true, OutputFiles: true,
	}
	return eachCallset(ctx, a, service, req, func(s *streamed) error {
		if why := s.result.GetNoScore(); why != nil {
			return errors.New(why.GetMessage())
		}
		if err := paths.write(s); err != nil {
			return err
		}
		printNotes(a.stderr, callsets.Callset{Result: s.result}.Notes())
		if c.Quiet {
			return nil
		}
		_, err := a.stdout.Write(s.files[pb.OutputKind_OUTPUT_KIND_SUMMARY_CSV])
		return err
	})
}
