package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/truthscore/truthscore/demo"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

type demoCommand struct {
	workerFlags
}

func (*demoCommand) Help() string {
	return "Starts the service in this process and sends it the files of the source tree's demo folder. Nothing is written."
}

func (c *demoCommand) Run(ctx context.Context, a *app) error {
	service, err := new(serviceFlags).inProcess(ctx, a, c.startWorkers)
	if err != nil {
		return err
	}
	req := demo.Round()
	req.ScoringVersion = pb.ScoringVersion_SCORING_VERSION_V2
	fmt.Fprintf(a.stdout, "Two callsets against a synthetic round on %s:\n\n", req.GetRegion())
	return eachCallset(ctx, a, service, req, func(s *callset) error {
		if why := s.result.GetNoScore(); why != nil {
			return errors.New(why.GetMessage())
		}
		return printResult(a.stdout, s.result.GetLabel(), s.result)
	})
}
