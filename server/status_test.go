package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// wantCodes spells the reasons out, since they are part of the API.
var wantCodes = map[fault.Reason]codes.Code{
	"INVALID_REQUEST":      codes.InvalidArgument,
	"INVALID_REGION":       codes.InvalidArgument,
	"MALFORMED_FILE":       codes.InvalidArgument,
	"AMBIGUOUS_SAMPLE":     codes.InvalidArgument,
	"NO_COMMON_CONTIG":     codes.InvalidArgument,
	"WRONG_ASSEMBLY":       codes.InvalidArgument,
	"INCOMPARABLE_RECORD":  codes.InvalidArgument,
	"NOTHING_TO_COUNT":     codes.InvalidArgument,
	"NO_TARGETS":           codes.InvalidArgument,
	"FILE_NOT_FOUND":       codes.NotFound,
	"FILE_NOT_STORED":      codes.NotFound,
	"UNAUTHENTICATED":      codes.Unauthenticated,
	"PATH_NOT_ALLOWED":     codes.PermissionDenied,
	"ROUND_CONFLICT":       codes.FailedPrecondition,
	"NO_VERSION_SOURCE":    codes.FailedPrecondition,
	"NO_TAXONOMY":          codes.FailedPrecondition,
	"ENGINE_UNAVAILABLE":   codes.FailedPrecondition,
	"LIMIT_EXCEEDED":       codes.ResourceExhausted,
	"OUT_OF_MEMORY":        codes.ResourceExhausted,
	"QUEUE_FULL":           codes.ResourceExhausted,
	"STORE_FULL":           codes.ResourceExhausted,
	"TIMED_OUT":            codes.DeadlineExceeded,
	"STALLED":              codes.DeadlineExceeded,
	"WORKER_DIED":          codes.Aborted,
	"AMBIGUOUS_SEX":        codes.InvalidArgument,
	"TARGETS_NOT_IN_TRUTH": codes.InvalidArgument,
	"TOO_COMPLEX":          codes.InvalidArgument,
	"NOTHING_FOUND":        codes.InvalidArgument,
	"HAPPY_WOULD_DIFFER":   codes.InvalidArgument,
	"FILE_CHANGED":         codes.Aborted,
	"SHUTTING_DOWN":        codes.Unavailable,
	"HAPPY_NO_SDF":         codes.Internal,
	"HAPPY_NO_SUMMARY":     codes.Internal,
	"HAPPY_NO_VCF":         codes.Internal,
	"INTERNAL":             codes.Internal,
}

func TestEveryReasonHasItsStatusAndItsDocs(t *testing.T) {
	s := start(t, Config{})
	docs := string(must(os.ReadFile("../docs/api.md")))
	declared := regexp.MustCompile(`Reason = "(\w+)"`).FindAllSubmatch(must(os.ReadFile("../internal/fault/reason.go")), -1)
	if len(declared) != len(wantCodes) {
		t.Errorf("package fault has %d reasons, and this test %d", len(declared), len(wantCodes))
	}
	for _, match := range declared {
		reason := fault.Reason(match[1])
		st, _ := s.statusOf(t.Context(), fmt.Errorf("in /host/path: %w", fault.New(reason, "a sentence")))
		info := st.Details()[0].(*errdetails.ErrorInfo)
		if st.Code() != wantCodes[reason] || info.GetReason() != string(reason) || info.GetDomain() != "truthscore" {
			t.Errorf("%s became %v with %v", reason, st.Code(), info)
		}
		if st.Message() != "a sentence" && reason != fault.Internal {
			t.Errorf("%s has the message %q", reason, st.Message())
		}
		if hinted := len(st.Details()) > 1; hinted != (reason == fault.QueueFull || reason == fault.StoreFull) {
			t.Errorf("%s has the details %v", reason, st.Details())
		}
		if !strings.Contains(docs, "`"+string(reason)+"`") {
			t.Errorf("docs/api.md lacks %s", reason)
		}
	}
}

func TestCausesGoToTheLogAlone(t *testing.T) {
	s := start(t, Config{})
	for i, wrap := range []func(error) error{
		func(cause error) error { return cause },
		func(cause error) error { return fault.New(fault.Internal, "a panic").Because(cause) },
		func(cause error) error { return fault.New(fault.WorkerDied, "it died").Because(cause) },
	} {
		secret := fmt.Sprint("/host/path/", i)
		if st, _ := s.statusOf(t.Context(), wrap(errors.New(secret))); strings.Contains(st.String(), secret) {
			t.Errorf("the caller sees %v", st)
		}
		if !strings.Contains(s.logged.String(), secret) {
			t.Errorf("the log lacks %s", secret)
		}
	}
}

func TestACancelledCallIsNoFaultOfTheServer(t *testing.T) {
	s := start(t, Config{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if st, _ := s.statusOf(ctx, errors.New("a pipe broke")); st.Code() != codes.Canceled || s.logged.String() != "" {
		t.Errorf("got %v, and logged %q", st, s.logged)
	}
}

func TestAPanicIsOneInternal(t *testing.T) {
	s := start(t, Config{})
	s.cfg.Rounds = nil
	_, err := s.rpc.ResolveRound(t.Context(), &pb.ResolveRoundRequest{RoundId: "r", ScoringVersion: pb.ScoringVersion_SCORING_VERSION_V1})
	wantReason(t, err, fault.Internal)
	id := status.Convert(err).Details()[0].(*errdetails.ErrorInfo).GetMetadata()["request_id"]
	if log := s.logged.String(); id == "" || !strings.Contains(err.Error(), id) ||
		strings.Count(log, "level=ERROR") != 1 || !strings.Contains(log, "request="+id+` error="panic`) {
		t.Errorf("got %v, and logged:\n%s", err, log)
	}
	if _, err := s.upload(t.Context(), "still serving"); err != nil {
		t.Error(err)
	}
}
