package client

import (
	"context"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Rank scores several configs on several rounds, and passes each event of the stream
// to handle. The last event is the ranking.
func (c *Client) Rank(ctx context.Context, req *pb.RankRequest, handle func(*pb.RankResponse) error) error {
	return stream(ctx, c, pb.ScoringServiceClient.Rank, req, kindOfRankEvent, handle)
}

func kindOfRankEvent(event *pb.RankResponse) eventKind {
	switch event.GetEvent().(type) {
	case *pb.RankResponse_Round:
		return headerEvent
	case *pb.RankResponse_Progress:
		return progressEvent
	default:
		return closingEvent
	}
}

// ForgetRound drops a round's version, so that it is settled anew when next seen. It
// returns the version that the round had, or nil if the round was not known. Of
// several servers it reaches one, which is enough if they share a state folder.
func (c *Client) ForgetRound(ctx context.Context, req *pb.ForgetRoundRequest) (*pb.RoundVersion, error) {
	var resp *pb.ForgetRoundResponse
	err := c.retry(ctx, func(ctx context.Context, server pb.ScoringServiceClient) (err error) {
		resp, err = server.ForgetRound(ctx, req)
		return err
	})
	return resp.GetRound(), err
}
