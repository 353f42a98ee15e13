package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/truthscore/truthscore/internal/report/callsets"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

type vcfCommand struct {
	Queries []string `arg:"" name:"query" sep:"none" help:"The callsets, as VCF or BCF, compressed or not. - is standard input."`

	Reference string  `required:"" placeholder:"FASTA" help:"The reference: one chromosome or a genome."`
	Truth     string  `required:"" placeholder:"VCF" help:"The truth set."`
	Mutations string  `placeholder:"VCF" help:"The planted targets. v2 needs them, or --targets."`
	Targets   *uint32 `placeholder:"N" help:"How many targets were planted, in place of --mutations. That is enough for v2."`
	Confident string  `placeholder:"BED" help:"The regions in which the truth is complete."`
	Region    string  `placeholder:"CONTIG:START-END" help:"Cut the truth to this region, 1-based and inclusive."`

	ReferenceSDF string `name:"reference-sdf" placeholder:"DIR" help:"For real hap.py: the reference as RTG's SDF, on the server's machine (default: build it once)."`

	Round string `placeholder:"ID" help:"The round, all of whose scores use one version."`
	scoringFlags

	SideBySide bool   `help:"With two callsets: list the errors that only one of them has, and what each is worth."`
	Explain    bool   `help:"Tell where the points were lost, and list the records behind them."`
	Out        string `placeholder:"DIR" help:"Write report.html, and each query's annotated VCF and summary, into this folder."`
	JSON       bool   `help:"Print one line of JSON for each query."`

	connectFlags
	workerFlags
	engineFlags
}

func (*vcfCommand) Help() string {
	return `Each callset is compared with the truth as hap.py with vcfeval would, and scored as the Minos network does. One that
cannot be compared gets no score, never 0, and the exit code is then 1. Several print as a leaderboard.

    $ truthscore vcf --reference demo/ref.fa.gz --truth demo/truth.vcf.gz --mutations demo/mutations.vcf.gz \
        --region chr20:1-200000 --scoring-version v2 --explain demo/careful.vcf.gz`
}

func (c *vcfCommand) Validate() error {
	switch hasMutations := c.Mutations != ""; {
	case c.Targets != nil && (*c.Targets == 0 || hasMutations || c.Region == ""):
		return errors.New("--targets takes a number above 0, needs --region, and takes the place of --mutations")
	case hasMutations && c.Region == "" && !c.AroundTargets:
		return errors.New("with --mutations and no --region, only 50 bases around each target would be assessed; " +
			"give the round's --region, or ask for --around-targets")
	case c.SideBySide && len(c.Queries) != 2:
		return errors.New("--side-by-side takes exactly two callsets")
	}
	return cmp.Or(checkStdin(c.inputs()), c.checkSweep())
}

func (c *vcfCommand) inputs() []string {
	return append([]string{c.Reference, c.Truth, c.Mutations, c.Confident}, c.Queries...)
}

func (c *vcfCommand) request() *pb.ScoreVCFRequest {
	req := &pb.ScoreVCFRequest{
		Reference: inputFile(c.Reference), Truth: inputFile(c.Truth), Mutations: inputFile(c.Mutations), Confident: inputFile(c.Confident),
		Region: c.Region, AroundTargets: c.AroundTargets, ReferenceSdf: c.ReferenceSDF,
		TruthSample: cmp.Or(c.TruthSample, c.Sample), QuerySample: cmp.Or(c.QuerySample, c.Sample),
		RoundId: c.Round, ScoringVersion: pb.ScoringVersion(c.ScoringVersion),
		Rules: c.rules(), FpZygosity: c.fpZygosity(), OvercallStrict: (*bool)(c.OvercallStrict),
		OutputFiles: c.Out != "", Explain: c.Explain || c.Out != "" || c.SideBySide, Sweep: c.sweep(), SideBySide: c.SideBySide,
		// Only a leaderboard shows the ranking, and lines of JSON have none.
		Rank: len(c.Queries) > 1 && (!c.JSON || c.Out != ""),
	}
	if c.Targets != nil {
		req.Targets = *c.Targets
	}
	for i, name := range queryNames(c.Queries) {
		req.Queries = append(req.Queries, &pb.Query{Label: name, Vcf: inputFile(c.Queries[i])})
	}
	return req
}

func (c *vcfCommand) Run(ctx context.Context, a *app) error {
	run := &vcfRun{vcfCommand: c, app: a, req: c.request()}
	err := run.score(ctx)
	if _, misused := errors.AsType[usageError](err); misused {
		return err
	}
	return run.finish(ctx, err)
}

// vcfRun is one run of the command.
type vcfRun struct {
	*vcfCommand
	*app
	req *pb.ScoreVCFRequest
	// folder is nil without --out.
	folder *outFolder
	// done are the queries that have their result, in the order given.
	done []callsets.Callset
	conclusions
	troubles troubles
}

func (r *vcfRun) score(ctx context.Context) error {
	service, err := r.connect(ctx, r.app, r.startWorkers, r.chooseEngine)
	if err != nil {
		return err
	}
	if r.Out != "" {
		if r.folder, err = r.newOutFolder(r.req); err != nil {
			return err
		}
	}
	r.conclusions, err = eachCallset(ctx, r.app, service, r.req, r.take)
	return err
}

// take writes a query's files before it prints the score, so that whoever reads the
// one can count on the others.
func (r *vcfRun) take(s *streamed) error {
	c := callsets.Callset{Query: r.Queries[len(r.done)], Result: s.result}
	if r.folder != nil {
		if err := r.folder.add(len(r.done), c, s); err != nil {
			return err
		}
	}
	r.done = append(r.done, c)
	r.troubles.print(r.stderr, c)
	return r.print(c, s.records)
}

func (r *vcfRun) print(c callsets.Callset, records []*pb.Record) error {
	switch {
	case r.JSON && r.Explain:
		return printExplainedJSON(r.stdout, c, records)
	case r.JSON:
		return printJSON(r.stdout, c)
	case r.Explain:
		return printExplained(r.stdout, c, records)
	case len(r.Queries) == 1:
		return printResult(r.stdout, c)
	default:
		return nil
	}
}

// finish accounts for every query, also those that a failure kept from being scored.
func (r *vcfRun) finish(ctx context.Context, failure error) (err error) {
	var unreached []callsets.Callset
	for i := len(r.done); i < len(r.Queries); i++ {
		result := &pb.Result{Label: r.req.GetQueries()[i].GetLabel(), Outcome: &pb.Result_NoScore{NoScore: noScoreFor(ctx, failure)}}
		unreached = append(unreached, callsets.Callset{Query: r.Queries[i], Result: result})
	}
	all := slices.Concat(r.done, unreached)
	callsets.AddGaps(all, r.ranking)
	var sideBySide *callsets.SideBySide
	if r.compared {
		sideBySide = callsets.NewSideBySide(r.Queries, r.differences)
	}
	if r.folder != nil && len(r.done) > 0 {
		r.folder.report.Conclude(r.ranking, sideBySide)
		err = r.folder.writeReport(unreached)
	}
	if r.JSON {
		for _, c := range unreached {
			err = cmp.Or(err, r.print(c, nil))
		}
		if r.compared {
			err = cmp.Or(err, printDifferencesJSON(r.stdout, r.Queries, r.differences))
		}
	} else if len(all) > 1 && len(r.done) > 0 {
		err = cmp.Or(err, printLeaderboard(r.stdout, all, r.ranking), printSideBySide(r.stdout, sideBySide))
	}
	if err == nil && slices.ContainsFunc(all, func(c callsets.Callset) bool { return !c.Scored() }) {
		err = errReported
	}
	return cmp.Or(failure, err)
}
