// Package telemetry traces and counts the service's work with OpenTelemetry.
//
// Nothing is exported unless it is configured. Metric labels come from small
// fixed sets, never from a request.
package telemetry

import (
	"context"
	"errors"
	"strings"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	metricnoop "go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	tracenoop "go.opentelemetry.io/otel/trace/noop"
	"google.golang.org/grpc"
	"google.golang.org/grpc/stats"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const scope = "github.com/truthscore/truthscore"

// Recorder records what handlers do. It is safe for concurrent use.
type Recorder struct {
	rpcs        stats.Handler // It is nil where nothing is recorded.
	tracer      trace.Tracer
	stages      metric.Float64Histogram
	outcomes    metric.Int64Counter
	comparisons metric.Int64Counter
	differences metric.Int64Counter
	waiting     metric.Int64UpDownCounter
	running     metric.Int64UpDownCounter
}

// NewRecorder returns a Recorder that records to the given providers. Either may be nil.
func NewRecorder(traces trace.TracerProvider, metrics metric.MeterProvider) (*Recorder, error) {
	recording := traces != nil || metrics != nil
	if traces == nil {
		traces = tracenoop.NewTracerProvider()
	}
	if metrics == nil {
		metrics = metricnoop.NewMeterProvider()
	}
	meter := metrics.Meter(scope)
	r := &Recorder{tracer: traces.Tracer(scope)}
	var errs [6]error
	r.stages, errs[0] = meter.Float64Histogram("truthscore.stage.duration", metric.WithUnit("s"),
		metric.WithDescription("Time spent in each stage of a job."),
		metric.WithExplicitBucketBoundaries(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600))
	r.outcomes, errs[1] = meter.Int64Counter("truthscore.outcomes",
		metric.WithDescription("Results and failed calls, by method and reason."))
	r.comparisons, errs[2] = meter.Int64Counter("truthscore.shadow.comparisons",
		metric.WithDescription("Callsets that both engines compared."))
	r.differences, errs[3] = meter.Int64Counter("truthscore.shadow.differences",
		metric.WithDescription("Records on which the two engines differed."))
	r.waiting, errs[4] = meter.Int64UpDownCounter("truthscore.queue.depth",
		metric.WithDescription("Jobs waiting for their turn."))
	r.running, errs[5] = meter.Int64UpDownCounter("truthscore.jobs.running",
		metric.WithDescription("Jobs in progress."))
	if err := errors.Join(errs[:]...); err != nil || !recording {
		return r, err
	}
	r.rpcs = otelgrpc.NewServerHandler(otelgrpc.WithTracerProvider(traces), otelgrpc.WithMeterProvider(metrics),
		otelgrpc.WithPropagators(propagation.TraceContext{}), otelgrpc.WithFilter(isScoring))
	// A series that exists from the start lets an alert see its first increase.
	ctx := context.Background()
	r.comparisons.Add(ctx, 0)
	r.differences.Add(ctx, 0)
	r.Waiting(ctx, 0)
	r.Running(ctx, 0)
	return r, nil
}

// isScoring leaves out probes, and methods that a caller made up, each of which
// would be a new series.
func isScoring(call *stats.RPCTagInfo) bool {
	service := pb.File_truthscore_v1_service_proto.Services().Get(0)
	method, ok := strings.CutPrefix(call.FullMethodName, "/"+string(service.FullName())+"/")
	return ok && service.Methods().ByName(protoreflect.Name(method)) != nil
}

// ServerOptions make a gRPC server trace and time its calls.
func (r *Recorder) ServerOptions() []grpc.ServerOption {
	if r.rpcs == nil {
		return nil
	}
	return []grpc.ServerOption{grpc.StatsHandler(r.rpcs)}
}

// Stage opens a span for one stage of a job and times it. The caller ends it
// with the stage's error, of which only the reason is recorded.
func (r *Recorder) Stage(ctx context.Context, name string) (_ context.Context, end func(error)) {
	start := time.Now()
	ctx, span := r.tracer.Start(ctx, name)
	return ctx, func(err error) {
		if err != nil && ctx.Err() == nil {
			span.SetStatus(codes.Error, string(fault.ReasonOf(err)))
		}
		span.End()
		r.stages.Record(ctx, time.Since(start).Seconds(), metric.WithAttributes(attribute.String("stage", name)))
	}
}

// Outcome counts one result of an RPC method. An empty reason is a success.
func (r *Recorder) Outcome(ctx context.Context, method string, reason fault.Reason) {
	if reason == "" {
		reason = "OK"
	}
	r.outcomes.Add(ctx, 1, metric.WithAttributes(
		attribute.String("method", method), attribute.String("reason", string(reason))))
}

// Shadow counts one callset that both engines compared, and the records on which
// they differed.
func (r *Recorder) Shadow(ctx context.Context, differences int) {
	r.comparisons.Add(ctx, 1)
	r.differences.Add(ctx, int64(differences))
}

// Waiting records a change in the number of jobs that wait for their turn.
func (r *Recorder) Waiting(ctx context.Context, change int64) { r.waiting.Add(ctx, change) }

// Running records a change in the number of jobs in progress.
func (r *Recorder) Running(ctx context.Context, change int64) { r.running.Add(ctx, change) }
