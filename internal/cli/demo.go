package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/demo"
	"github.com/truthscore/truthscore/internal/report/callsets"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

type demoCommand struct {
	workerFlags
}

func (*demoCommand) Help() string {
	return "Starts the service in this process and sends it two callsets and a table of reads that are built in. Nothing is written."
}

func (c *demoCommand) Run(ctx context.Context, a *app) error {
	service, err := new(serviceFlags).inProcess(ctx, a, c.startWorkers)
	if err != nil {
		return err
	}
	if err := demoCallsets(ctx, a, service); err != nil {
		return err
	}
	fmt.Fprint(a.stdout, "\nTaxonomic annotators against the true taxa of synthetic reads:\n\n")
	return demoAnnotations(ctx, a, service)
}

func demoCallsets(ctx context.Context, a *app, service *client.Client) error {
	req := demo.Round()
	req.ScoringVersion, req.Rank = pb.ScoringVersion_SCORING_VERSION_V2, true
	fmt.Fprintf(a.stdout, "Variant callsets against a synthetic round on %s:\n\n", req.GetRegion())
	var all []callsets.Callset
	end, err := eachCallset(ctx, a, service, req, func(s *streamed) error {
		c := callsets.Callset{Query: s.result.GetLabel(), Result: s.result}
		if !c.Scored() {
			return errors.New(c.Result.GetNoScore().GetMessage())
		}
		all = append(all, c)
		defer fmt.Fprintln(a.stdout)
		return printResult(a.stdout, c)
	})
	if err != nil {
		return err
	}
	callsets.AddGaps(all, end.ranking)
	return printLeaderboard(a.stdout, all, end.ranking)
}

// demoAnnotations scores the table that ships in the binary, and prints the scores.
func demoAnnotations(ctx context.Context, a *app, service *client.Client) error {
	result, err := scoreAnnotations(ctx, a, service, demo.Annotations())
	if err != nil {
		return err
	}
	return printAnnotationScores(a.stdout, result)
}
