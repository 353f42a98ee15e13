package client

import (
	"context"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// CompareVCF compares a callset with a truth set as hap.py does, and passes each event of
// the stream to handle. Output files are whole only once the result has arrived.
func (c *Client) CompareVCF(ctx context.Context, req *pb.CompareVCFRequest, handle func(*pb.CompareVCFResponse) error) error {
	return stream(ctx, c, pb.ScoringServiceClient.CompareVCF, req, kindOfCompareEvent, handle)
}

func kindOfCompareEvent(event *pb.CompareVCFResponse) eventKind {
	switch event.GetEvent().(type) {
	case *pb.CompareVCFResponse_Progress:
		return progressEvent
	case *pb.CompareVCFResponse_Result:
		return closingEvent
	default:
		return partEvent
	}
}
