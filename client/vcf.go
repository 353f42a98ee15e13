package client

import (
	"context"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// ScoreVCF scores the request's callsets and passes each event of the stream to
// handle. A callset with no score is a result, not an error.
func (c *Client) ScoreVCF(ctx context.Context, req *pb.ScoreVCFRequest, handle func(*pb.ScoreVCFResponse) error) error {
	return stream(ctx, c, pb.ScoringServiceClient.ScoreVCF, req, kindOfVCFEvent, handle)
}

// Results is ScoreVCF for a caller that needs only each callset's result. With an
// error come the results from before it.
func (c *Client) Results(ctx context.Context, req *pb.ScoreVCFRequest) (results []*pb.Result, err error) {
	err = c.ScoreVCF(ctx, req, func(event *pb.ScoreVCFResponse) error {
		if result := event.GetResult(); result != nil {
			results = append(results, result)
		}
		return nil
	})
	return results, err
}

func kindOfVCFEvent(event *pb.ScoreVCFResponse) eventKind {
	switch event.GetEvent().(type) {
	case *pb.ScoreVCFResponse_Round:
		return headerEvent
	case *pb.ScoreVCFResponse_Progress:
		return progressEvent
	case *pb.ScoreVCFResponse_Result:
		return closingEvent
	default:
		return partEvent
	}
}
