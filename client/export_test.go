package client

import (
	"context"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Send makes sure that the server has the files, and returns their digests.
func (c *Client) Send(ctx context.Context, paths ...string) (digests []string, err error) {
	req := &pb.ScoreAnnotationsRequest{}
	for _, path := range paths {
		req.Inputs = append(req.Inputs, File(path))
	}
	files, err := c.attach(ctx, req)
	defer files.close()
	if err == nil {
		err = c.retry(ctx, func(ctx context.Context, server pb.ScoringServiceClient) error { return files.send(ctx, server, req) })
	}
	for _, file := range req.GetInputs() {
		digests = append(digests, file.GetSha256())
	}
	return digests, err
}
