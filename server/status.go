package server

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/truthscore/truthscore/internal/fault"
)

// errorDomain is the domain of every ErrorInfo.
const errorDomain = "truthscore"

// retryHint is how long a caller should wait after finding the server full.
const retryHint = 250 * time.Millisecond

func codeOf(reason fault.Reason) codes.Code {
	switch reason {
	case fault.InvalidRequest, fault.InvalidRegion, fault.MalformedFile, fault.AmbiguousSample,
		fault.NoCommonContig, fault.WrongAssembly, fault.IncomparableRecord,
		fault.AmbiguousSex, fault.TargetsNotInTruth, fault.NothingToCount, fault.NoTargets,
		fault.TooComplex, fault.NothingFound, fault.HappyWouldDiffer:
		return codes.InvalidArgument
	case fault.FileNotFound, fault.FileNotStored:
		return codes.NotFound
	case fault.Unauthenticated:
		return codes.Unauthenticated
	case fault.PathNotAllowed:
		return codes.PermissionDenied
	case fault.RoundConflict, fault.NoVersionSource, fault.NoTaxonomy, fault.EngineUnavailable:
		return codes.FailedPrecondition
	case fault.LimitExceeded, fault.OutOfMemory, fault.QueueFull, fault.StoreFull:
		return codes.ResourceExhausted
	case fault.TimedOut, fault.Stalled:
		return codes.DeadlineExceeded
	case fault.WorkerDied, fault.FileChanged:
		return codes.Aborted
	case fault.ShuttingDown:
		return codes.Unavailable
	case fault.HappyNoSDF, fault.HappyNoSummary, fault.HappyNoVCF, fault.Internal:
		return codes.Internal
	}
	return codes.Unknown
}

// visible returns what a caller may be told of err, and logs what it may not.
func (s *Server) visible(ctx context.Context, err error) *fault.Error {
	failure, ok := fault.From(err)
	if !ok || failure.Reason == fault.Internal {
		cause := err
		if ok && failure.Unwrap() != nil {
			cause = errors.Join(err, failure.Unwrap())
		}
		s.log(ctx).ErrorContext(ctx, "internal error", "error", cause)
		return fault.New(fault.Internal, "internal error; the server's log has the cause under request %s", requestID(ctx))
	}
	if cause := failure.Unwrap(); cause != nil {
		level := slog.LevelInfo
		if codeOf(failure.Reason) == codes.Internal || failure.Reason == fault.EngineUnavailable {
			level = slog.LevelWarn // Only the cause says what went wrong, so a local command must show it too.
		}
		s.log(ctx).Log(ctx, level, "failure", "reason", failure.Reason, "cause", cause)
	}
	// A message may quote a file's bytes, and protobuf refuses invalid UTF-8.
	return fault.New(failure.Reason, "%s", strings.ToValidUTF8(failure.Message, "\uFFFD"))
}

// statusOf is the one place where an error becomes a gRPC status. The reason is
// empty for an error that is not the service's own.
func (s *Server) statusOf(ctx context.Context, err error) (*status.Status, fault.Reason) {
	if ctx.Err() != nil {
		// Whatever the handler made of it, the call was ended from outside.
		if err = context.Cause(ctx); fault.ReasonOf(err) == fault.Internal {
			return status.FromContextError(ctx.Err()), ""
		}
	}
	if st, ok := status.FromError(err); ok {
		return st, ""
	}

	failure := s.visible(ctx, err)
	details := []protoadapt.MessageV1{&errdetails.ErrorInfo{
		Domain:   errorDomain,
		Reason:   string(failure.Reason),
		Metadata: map[string]string{"request_id": requestID(ctx)},
	}}
	if failure.Reason == fault.QueueFull || failure.Reason == fault.StoreFull {
		details = append(details, &errdetails.RetryInfo{RetryDelay: durationpb.New(retryHint)})
	}
	st := status.New(codeOf(failure.Reason), failure.Message)
	if detailed, err := st.WithDetails(details...); err == nil {
		st = detailed
	}
	return st, failure.Reason
}
