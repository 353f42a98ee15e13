package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/engine"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
	"github.com/truthscore/truthscore/server"
)

// compareCommand has hap.py's names for its flags. Any that is not here is refused
// as unknown, so none that would change the result is ever ignored.
type compareCommand struct {
	Truth string `arg:"" help:"The truth VCF."`
	Query string `arg:"" help:"The query VCF."`

	Reference      string `short:"r" required:"" env:"TRUTHSCORE_REFERENCE,HGREF" placeholder:"FASTA" help:"The reference."`
	ReportPrefix   string `short:"o" required:"" placeholder:"PREFIX" help:"Write PREFIX.vcf.gz, its index and PREFIX.summary.csv."`
	FalsePositives string `short:"f" placeholder:"BED" help:"The confident regions."`
	Engine         string `env:"-" placeholder:"vcfeval" help:"Must be given, as vcfeval: without it hap.py would use xcmp."`
	Threads        int    `placeholder:"N" help:"How many cores to use. The result is always that of hap.py with 4."`
	Sample         string `placeholder:"NAME" help:"The sample to read from a VCF that has several."`

	Harmless harmlessFlags `embed:""`
	workerFlags
}

// harmlessFlags are hap.py's flags that change neither output file. Those for
// preprocessing only repeat its defaults.
type harmlessFlags struct {
	EngineVcfevalTemplate string `env:"-" placeholder:"DIR" help:"Accepted, and not needed."`

	EngineVcfevalPath string `env:"-" hidden:""`
	ScratchPrefix     string `env:"-" hidden:""`
	KeepScratch       bool   `env:"-" hidden:""`
	ForceInteractive  bool   `env:"-" hidden:""`
	Verbose           bool   `env:"-" hidden:""`
	Quiet             bool   `env:"-" hidden:""`
	WriteVcf          bool   `env:"-" hidden:"" short:"V"`
	NoWriteCounts     bool   `env:"-" hidden:""`
	NoRoc             bool   `env:"-" hidden:""`
	NoJSON            bool   `env:"-" hidden:""`
	Leftshift         bool   `env:"-" hidden:"" short:"L"`
	Decompose         bool   `env:"-" hidden:""`
	AdjustConfRegions bool   `env:"-" hidden:""`
}

func (*compareCommand) Help() string {
	return `Runs the native engine in place of hap.py 0.3.15. A hap.py flag that would change the result is refused.

    $ truthscore compare demo/truth.vcf.gz demo/careful.vcf.gz -r demo/ref.fa.gz -o out --engine vcfeval`
}

func (c *compareCommand) Validate() error {
	switch {
	case c.Engine != "vcfeval":
		return errors.New("pass --engine vcfeval: hap.py's other engines, and its default xcmp, decide differently")
	case c.Threads < 0:
		return errors.New("--threads must be positive")
	}
	return nil
}

func (c *compareCommand) Run(ctx context.Context, a *app) error {
	service, err := new(serviceFlags).inProcess(ctx, a, c.startWorkers, func(_ context.Context, _ *app, cfg *server.Config) error {
		cfg.Engine = engine.Native{Pool: cfg.Pool, Threads: c.Threads}
		return nil
	})
	if err != nil {
		return err
	}
	paths := newOutputPaths(c.ReportPrefix+".vcf.gz", c.ReportPrefix+".summary.csv")
	if err := spareInputs([]outputPaths{paths}, []string{c.Truth, c.Query, c.Reference, c.FalsePositives}); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.ReportPrefix), 0o777); err != nil {
		return err
	}
	req := &pb.ScoreVCFRequest{
		Reference: client.File(c.Reference), Truth: client.File(c.Truth), Confident: client.File(c.FalsePositives),
		Queries: []*pb.Query{{Vcf: client.File(c.Query)}}, Sample: c.Sample, PlainComparison: true, OutputFiles: true,
	}
	return eachCallset(ctx, a, service, req, func(s *callset) error {
		if why := s.result.GetNoScore(); why != nil {
			return errors.New(why.GetMessage())
		}
		if err := paths.write(s); err != nil {
			return err
		}
		var notes bytes.Buffer
		printNotes(&notes, s.result)
		fmt.Fprint(a.stderr, &notes)
		_, err := a.stdout.Write(s.files[pb.OutputKind_OUTPUT_KIND_SUMMARY_CSV])
		return err
	})
}
