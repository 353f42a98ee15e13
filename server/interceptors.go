package server

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"path"
	"runtime/debug"
	"strings"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/logging"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/selector"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/tap"

	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// interceptors lists what surrounds a handler, outermost first. Recovery lies
// inside the mapping and the log, so that a panic is one INTERNAL like any other.
// Probes are neither logged nor asked for a token.
func (s *Server) interceptors() []grpc.ServerOption {
	notProbe := selector.MatchFunc(func(_ context.Context, call interceptors.CallMeta) bool {
		return call.Service != healthpb.Health_ServiceDesc.ServiceName
	})
	scoring := selector.MatchFunc(func(_ context.Context, call interceptors.CallMeta) bool {
		return call.Service == pb.ScoringService_ServiceDesc.ServiceName
	})
	logger := logging.LoggerFunc(func(ctx context.Context, level logging.Level, message string, fields ...any) {
		s.log(ctx).Log(ctx, slog.Level(level), message, fields...)
	})
	logOptions := []logging.Option{
		logging.WithLogOnEvents(logging.FinishCall),
		// A fault of the server's own has been logged as an error already.
		logging.WithLevels(func(codes.Code) logging.Level { return logging.LevelInfo }),
		logging.WithDisableLoggingFields(logging.SystemTag[0], logging.ComponentFieldKey,
			logging.ServiceFieldKey, logging.MethodTypeFieldKey),
	}
	onPanic := recovery.WithRecoveryHandler(panicError)
	return append(s.cfg.Telemetry.ServerOptions(),
		grpc.InTapHandle(beginCall),
		grpc.ChainUnaryInterceptor(
			selector.UnaryServerInterceptor(logging.UnaryServerInterceptor(logger, logOptions...), notProbe),
			s.unaryStatus,
			recovery.UnaryServerInterceptor(onPanic),
			selector.UnaryServerInterceptor(auth.UnaryServerInterceptor(s.authenticate), notProbe),
			selector.UnaryServerInterceptor(s.gate.unary, scoring),
		),
		grpc.ChainStreamInterceptor(
			selector.StreamServerInterceptor(logging.StreamServerInterceptor(logger, logOptions...), notProbe),
			s.streamStatus,
			recovery.StreamServerInterceptor(onPanic),
			selector.StreamServerInterceptor(auth.StreamServerInterceptor(s.authenticate), notProbe),
			selector.StreamServerInterceptor(s.gate.stream, scoring),
			selector.StreamServerInterceptor(boundStreams(s.cfg.Limits), scoring),
		),
	)
}

func panicError(value any) error { return fmt.Errorf("panic: %v\n%s", value, debug.Stack()) }

// call is what the context of every call carries.
type call struct {
	id string
	// abort ends the call, even while it is blocked on the client.
	abort context.CancelCauseFunc
}

type callKey struct{}

// beginCall runs before gRPC makes the stream, which is the one chance to give
// the stream itself a context that the server can cancel.
func beginCall(ctx context.Context, _ *tap.Info) (context.Context, error) {
	ctx, abort := context.WithCancelCause(ctx)
	return context.WithValue(ctx, callKey{}, call{id: strings.ToLower(rand.Text()[:12]), abort: abort}), nil
}

func callOf(ctx context.Context) call {
	c, _ := ctx.Value(callKey{}).(call)
	return c
}

func requestID(ctx context.Context) string { return callOf(ctx).id }

// log returns the logger for the call that ctx belongs to.
func (s *Server) log(ctx context.Context) *slog.Logger {
	log := s.cfg.Log.With("request", requestID(ctx))
	if span := trace.SpanContextFromContext(ctx); span.IsSampled() {
		return log.With("trace_id", span.TraceID().String())
	}
	return log
}

func (s *Server) unaryStatus(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	resp, err := handler(ctx, req)
	return resp, s.finishCall(ctx, info.FullMethod, err)
}

func (s *Server) streamStatus(srv any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	return s.finishCall(stream.Context(), info.FullMethod, handler(srv, stream))
}

// finishCall turns a handler's error into a status, counts it, and gives its reason
// to the call's line in the log.
func (s *Server) finishCall(ctx context.Context, method string, err error) error {
	if err == nil {
		return nil
	}
	st, reason := s.statusOf(ctx, err)
	if reason == "" {
		reason = fault.Reason(code.Code(st.Code()).String())
	}
	logging.AddFields(ctx, logging.Fields{"reason", string(reason)})
	s.cfg.Telemetry.Outcome(ctx, path.Base(method), reason)
	return st.Err()
}
