package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/outfile"
	"github.com/truthscore/truthscore/internal/report/callsets"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

type rankCommand struct {
	Manifest string `arg:"" help:"CSV or TSV with a row for each callset, and the columns config, query, reference, truth, mutations and region. Paths are relative to it."`

	scoringFlags

	Out  string `placeholder:"DIR" help:"Write report.html into this folder."`
	JSON bool   `help:"Print one JSON object."`

	connectFlags
	workerFlags
	engineFlags
}

func (*rankCommand) Help() string {
	return `A config is one choice of caller settings. Each gets its mean score, spread and wins over the rounds, and its gap to the
leader with a 95% interval. Two configs are compared only on the rounds in which both have a score. The manifest may also
have the columns round (a name), confident, and targets (their number, in place of mutations).

    $ truthscore rank --scoring-version v2 --rules network demo/manifest.csv`
}

func (c *rankCommand) Validate() error { return c.checkSweep() }

func (c *rankCommand) Run(ctx context.Context, a *app) error {
	rounds, err := readManifest(c.Manifest)
	if err != nil {
		return err
	}
	req := &pb.RankRequest{
		Rounds: rounds, ScoringVersion: pb.ScoringVersion(c.ScoringVersion), Rules: c.rules(), FpZygosity: c.fpZygosity(),
		OvercallStrict: (*bool)(c.OvercallStrict), AroundTargets: c.AroundTargets, Sweep: c.sweep(),
		TruthSample: cmp.Or(c.TruthSample, c.Sample), QuerySample: cmp.Or(c.QuerySample, c.Sample),
	}
	if err := c.prepare(rounds); err != nil {
		return err
	}
	service, err := c.connect(ctx, a, c.startWorkers, c.chooseEngine)
	if err != nil {
		return err
	}
	t, err := rankRounds(ctx, a, service, req)
	if err != nil {
		return err
	}
	if err := c.write(a.stdout, t); err != nil {
		return err
	}
	if slices.ContainsFunc(t.Callsets, func(c callsets.Callset) bool { return !c.Scored() }) {
		return errReported
	}
	return nil
}

func (c *rankCommand) reportPath() string { return filepath.Join(c.Out, "report.html") }

// prepare finds what would stop the command before any callset is scored.
func (c *rankCommand) prepare(rounds []*pb.RankRound) error {
	for _, r := range rounds {
		if r.GetMutations() != nil && r.GetRegion() == "" && !c.AroundTargets {
			return usagef("round %s has mutations and no region, so only 50 bases around each target would be assessed; "+
				"give its region, or ask for --around-targets", r.GetName())
		}
	}
	if c.Out == "" {
		return nil
	}
	return prepareOutputs([]string{c.reportPath()}, []string{c.Manifest})
}

func (c *rankCommand) write(stdout io.Writer, t *callsets.Tournament) error {
	if c.Out != "" {
		first := t.Callsets[0].Result
		version, _ := roundWords(first.GetRound())
		settings := append([]callsets.Setting{{Name: "Manifest", Value: c.Manifest}}, scoringSettings(first)...)
		if err := outfile.Write(c.reportPath(), func(w io.Writer) error { return t.WriteHTML(w, version, settings) }); err != nil {
			return err
		}
	}
	if c.JSON {
		return newEncoder(stdout).Encode(newRankingJSON(t))
	}
	return printRanking(stdout, t)
}

// rankRounds calls Rank, with a progress bar.
func rankRounds(ctx context.Context, a *app, service *client.Client, req *pb.RankRequest) (*callsets.Tournament, error) {
	t := &callsets.Tournament{}
	var paths []string
	for _, r := range req.GetRounds() {
		t.Rounds = append(t.Rounds, r.GetName())
		for _, q := range r.GetQueries() {
			paths = append(paths, q.GetVcf().GetName())
		}
	}
	bar := startBatchProgress(a.newProgress(""), len(paths))
	defer bar.stop()
	var told troubles
	err := service.Rank(ctx, req, func(event *pb.RankResponse) error {
		switch e := event.GetEvent().(type) {
		case *pb.RankResponse_Ranking:
			t.Ranking = e.Ranking
		case *pb.RankResponse_Result:
			if len(t.Callsets) == len(paths) {
				return errResultCount()
			}
			c := callsets.Callset{Query: paths[len(t.Callsets)], Result: e.Result}
			t.Callsets = append(t.Callsets, c)
			return bar.advance(func() error {
				told.print(a.stderr, c)
				return nil
			})
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(t.Callsets) < len(paths):
		return nil, errResultCount()
	case t.Ranking == nil:
		return nil, fault.New(fault.Internal, "the server sent no ranking")
	default:
		return t, nil
	}
}

func printRanking(out io.Writer, t *callsets.Tournament) error {
	var b bytes.Buffer
	first := t.Callsets[0].Result
	version, _ := roundWords(first.GetRound())
	fmt.Fprintf(&b, "%s by mean %s score (%s)\n\n", t.Title(), version, rulesAndSource(first))
	printNotes(&b, t.StandingsTable())
	for _, paragraph := range [][]string{callsets.Verdicts(t.Ranking, first), t.ScoresTable(), callsets.SharedNotes(t.Callsets)} {
		if len(paragraph) > 0 {
			b.WriteByte('\n')
			printNotes(&b, paragraph)
		}
	}
	_, err := b.WriteTo(out)
	return err
}
