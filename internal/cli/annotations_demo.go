package cli

import (
	"context"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/demo"
)

// demoAnnotations scores the table that ships in the binary, and prints the scores.
func demoAnnotations(ctx context.Context, a *app, service *client.Client) error {
	result, err := scoreAnnotations(ctx, a, service, demo.Annotations())
	if err != nil {
		return err
	}
	return printAnnotationScores(a.stdout, result)
}
