package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/format/vcf"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// scoringFlags are those that vcf and rank share.
type scoringFlags struct {
	ScoringVersion versionFlag  `placeholder:"v1|v2" help:"The version of the score, such as the one that the platform stamped on the round."`
	Rules          string       `enum:"published,network," default:"" placeholder:"published|network" help:"Follow Minos's published definition, or what its validators run (default: network if the service has a platform URL)."`
	FpZygosity     string       `enum:"call,het," default:"" placeholder:"call|het" help:"The v2 class of a false SNP: by its call, or always het (default: as the rules have it)."`
	OvercallStrict *minosSwitch `env:"TRUTHSCORE_OVERCALL_STRICT,MINOS_OVERCALL_STRICT" help:"Drop the SNP condition from v1's overcall penalty."`
	AroundTargets  bool         `help:"Allow mutations with no region, and so assess only 50 bases around each target."`

	Sample      string `placeholder:"NAME" help:"The sample to read from a VCF that has several."`
	TruthSample string `placeholder:"NAME" help:"The same for the truth alone."`
	QuerySample string `placeholder:"NAME" help:"The same for the callsets alone."`

	Sweep      string     `placeholder:"FIELD" help:"Also score at each cut-off of QUAL, INFO/key or FORMAT/key, and find the best."`
	Thresholds numberList `placeholder:"N" help:"The cut-offs of --sweep (default: about 100, spread over the values)."`
}

// numberList is numbers with commas between. Unlike kong's own lists, it may start with a
// minus sign, as the cut-offs of a rank-sum test do.
type numberList []float64

func (l *numberList) Decode(ctx *kong.DecodeContext) error {
	for item := range strings.SplitSeq(fmt.Sprint(ctx.Scan.Pop().Value), ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil {
			return fmt.Errorf("want numbers with commas between, not %.40q", item)
		}
		*l = append(*l, number)
	}
	return nil
}

func (f *scoringFlags) rules() pb.Rules {
	return pb.Rules(pb.Rules_value["RULES_"+strings.ToUpper(f.Rules)])
}

func (f *scoringFlags) fpZygosity() pb.FpZygosity {
	return pb.FpZygosity(pb.FpZygosity_value["FP_ZYGOSITY_"+strings.ToUpper(f.FpZygosity)])
}

func (f *scoringFlags) sweep() *pb.SweepOptions {
	if f.Sweep == "" {
		return nil
	}
	return &pb.SweepOptions{Field: f.Sweep, Thresholds: f.Thresholds}
}

func (f *scoringFlags) checkSweep() error {
	switch _, err := vcf.ParseField(f.Sweep); {
	case f.Sweep != "" && err != nil:
		return fmt.Errorf("--sweep: %w", err)
	case f.Sweep == "" && len(f.Thresholds) > 0:
		return errors.New("--thresholds needs --sweep")
	default:
		return nil
	}
}

// stdinName stands for standard input where a command takes a path.
const stdinName = "-"

func localPath(path string) string {
	if path == stdinName {
		return "/dev/stdin"
	}
	return path
}

// inputFile is client.File for a path from the command line.
func inputFile(path string) *pb.File { return client.File(localPath(path)) }

// checkStdin refuses to read standard input twice.
func checkStdin(paths []string) error {
	uses := 0
	for _, path := range paths {
		if path == stdinName {
			uses++
		}
	}
	if uses > 1 {
		return errors.New("only one input can be -, which is standard input")
	}
	return nil
}
