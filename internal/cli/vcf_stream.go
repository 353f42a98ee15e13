package cli

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// streamed is all that the stream said about one query.
type streamed struct {
	result  *pb.Result
	records []*pb.Record
	files   map[pb.OutputKind][]byte
}

// conclusions are what the stream said about the batch as a whole.
type conclusions struct {
	ranking *pb.Ranking
	// compared tells that two callsets were put side by side, even if they do not differ.
	compared    bool
	differences []*pb.Difference
}

// eachCallset calls ScoreVCF, with a progress bar, and visits each query when its
// result has come.
func eachCallset(ctx context.Context, a *app, service *client.Client, req *pb.ScoreVCFRequest, visit func(*streamed) error) (end conclusions, err error) {
	bar := startBatchProgress(a.newProgress(""), len(req.GetQueries()))
	defer bar.stop()
	var next streamed
	done := 0
	err = service.ScoreVCF(ctx, req, func(event *pb.ScoreVCFResponse) error {
		switch e := event.GetEvent().(type) {
		case *pb.ScoreVCFResponse_Records:
			next.records = append(next.records, e.Records.GetRecords()...)
		case *pb.ScoreVCFResponse_Output:
			if next.files == nil {
				next.files = map[pb.OutputKind][]byte{}
			}
			next.files[e.Output.GetKind()] = append(next.files[e.Output.GetKind()], e.Output.GetData()...)
		case *pb.ScoreVCFResponse_Result:
			done++
			if done > len(req.GetQueries()) {
				return errResultCount()
			}
			whole := next
			whole.result, next = e.Result, streamed{}
			return bar.advance(func() error { return visit(&whole) })
		case *pb.ScoreVCFResponse_Differences:
			end.compared, end.differences = true, append(end.differences, e.Differences.GetDifferences()...)
		case *pb.ScoreVCFResponse_Ranking:
			end.ranking = e.Ranking
		}
		return nil
	})
	if err == nil && done < len(req.GetQueries()) {
		return end, errResultCount()
	}
	return end, err
}

func errResultCount() error {
	return fault.New(fault.Internal, "the server did not send one result for each query")
}

// noScoreFor tells why a failed call left a query without a result. Where the service
// gave no reason, the reason is one of the command's own.
func noScoreFor(ctx context.Context, failure error) *pb.NoScore {
	because := func(reason fault.Reason, retryable bool) *pb.NoScore {
		return &pb.NoScore{Reason: string(reason), Message: describe(failure), Retryable: retryable}
	}
	_, unwritten := errors.AsType[outputError](failure)
	own, isFault := fault.From(failure)
	call, isStatus := status.FromError(failure)
	switch given := fault.Reason(client.Reason(failure)); {
	case ctx.Err() != nil:
		return &pb.NoScore{Reason: "INTERRUPTED", Message: "the command was interrupted", Retryable: true}
	case given != "":
		return because(given, given.Retryable())
	case isFault:
		return because(own.Reason, own.Reason.Retryable())
	case unwritten:
		return because("OUTPUT_FAILED", false)
	case call.Code() == codes.DeadlineExceeded, errors.Is(failure, context.DeadlineExceeded):
		return because(fault.TimedOut, true)
	case call.Code() == codes.Unavailable:
		return because("SERVER_UNREACHABLE", true)
	case isStatus: // It came from a proxy, say, or from another kind of server.
		return because("CALL_FAILED", call.Code() == codes.Aborted || call.Code() == codes.Internal)
	default:
		return because("CLIENT_FAILED", false)
	}
}
