package client

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func failure(code codes.Code, details ...protoadapt.MessageV1) error {
	st, _ := status.New(code, "failed").WithDetails(details...)
	return st.Err()
}

// TestRetries runs on a fake clock.
func TestRetries(t *testing.T) {
	queueFull := failure(codes.ResourceExhausted, &errdetails.RetryInfo{RetryDelay: durationpb.New(time.Minute)})
	for name, test := range map[string]struct {
		err               error
		servers, failures int
		fewest, most      int // attempts
		shortest, longest time.Duration
	}{
		"a bad request":   {failure(codes.InvalidArgument), 1, 99, 1, 1, 0, 0},
		"a size limit":    {failure(codes.ResourceExhausted), 1, 99, 1, 1, 0, 0},
		"a restart":       {failure(codes.Unavailable), 1, 3, 4, 4, 7 * firstDelay, 11 * firstDelay},
		"an outage":       {failure(codes.Unavailable), 1, 99, 8, 12, DefaultRetryFor, DefaultRetryFor + 2*longestDelay},
		"one server down": {failure(codes.Unavailable), 2, 1, 2, 2, 0, 0},
		"a full queue":    {queueFull, 1, 2, 3, 3, 2 * time.Minute, 3 * time.Minute},
		"the deadline":    {queueFull, 1, 999, 240, 361, DefaultTimeout, DefaultTimeout},
		"evictions":       {failure(codes.NotFound, &errdetails.ErrorInfo{Reason: "FILE_NOT_STORED"}), 1, 99, maxUploads, maxUploads, 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := &Client{conns: make([]*grpc.ClientConn, test.servers), options: Options{Timeout: DefaultTimeout, RetryFor: DefaultRetryFor}}
			start, attempts := time.Now(), 0
			err := c.retry(t.Context(), func(context.Context, pb.ScoringServiceClient) error {
				if attempts++; attempts > test.failures {
					return nil
				}
				return test.err
			})
			took := time.Since(start)
			if (err == nil) != (attempts > test.failures) || attempts < test.fewest || attempts > test.most || took < test.shortest || took > test.longest {
				t.Errorf("%s: %d attempts in %v, then %v", name, attempts, took, err)
			}
		})
	}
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
