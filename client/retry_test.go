package client

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func TestTheDeadlineEndsTheWaitForABusyServer(t *testing.T) {
	busy, err := status.New(codes.ResourceExhausted, "busy").WithDetails(&errdetails.RetryInfo{RetryDelay: durationpb.New(time.Minute)})
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		c := &Client{endpoints: []*endpoint{{direct: &replica{}}}, options: Options{Timeout: DefaultTimeout}}
		start := time.Now()
		err := c.retry(t.Context(), func(context.Context, pb.ScoringServiceClient) error { return busy.Err() })
		if took := time.Since(start); status.Code(err) != codes.ResourceExhausted || took != DefaultTimeout {
			t.Errorf("got %v after %v", err, took)
		}
	})
}

func TestOnlyThisMachineIsReachedInPlainText(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:1": true, "[::1]:1": true, "localhost:1": true, "unix:///run/s": true,
		"192.0.2.1:1": false, "localhost.example:1": false, "dns:///scoring.example:1": false,
	} {
		if isLocal(address) != want {
			t.Errorf("isLocal(%q) = %v", address, !want)
		}
	}
}
