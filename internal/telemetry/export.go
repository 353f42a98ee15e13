package telemetry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/contrib/instrumentation/runtime"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetricgrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	tracenoop "go.opentelemetry.io/otel/trace/noop"
	"google.golang.org/grpc/stats"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Exporter is a Recorder whose traces and metrics can leave the process.
type Exporter struct {
	*Recorder
	// Prometheus serves the metrics in Prometheus's text format.
	Prometheus http.Handler

	shutdowns []func(context.Context) error
}

// Start sets up OTLP export as the standard OTEL_* variables ask. Without them
// nothing is sent anywhere. Failures to export go to log.
func Start(ctx context.Context, version string, log *slog.Logger) (*Exporter, error) {
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("telemetry", "error", err) }))
	service, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "truthscore"), attribute.String("service.version", version)),
		resource.WithHost(), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	spans, err := otlpExporter("TRACES",
		func() (sdktrace.SpanExporter, error) { return otlptracegrpc.New(ctx) },
		func() (sdktrace.SpanExporter, error) { return otlptracehttp.New(ctx) })
	if err != nil {
		return nil, err
	}
	points, err := otlpExporter("METRICS",
		func() (sdkmetric.Exporter, error) { return otlpmetricgrpc.New(ctx) },
		func() (sdkmetric.Exporter, error) { return otlpmetrichttp.New(ctx) })
	if err != nil {
		return nil, err
	}

	scraped := sdkmetric.NewManualReader()
	e := &Exporter{Prometheus: prometheusHandler(scraped)}
	var traces trace.TracerProvider = tracenoop.NewTracerProvider()
	if spans != nil {
		provider := sdktrace.NewTracerProvider(sdktrace.WithResource(service), sdktrace.WithBatcher(spans))
		traces, e.shutdowns = provider, append(e.shutdowns, provider.Shutdown)
	}
	options := []sdkmetric.Option{sdkmetric.WithResource(service), sdkmetric.WithReader(scraped)}
	if points != nil {
		options = append(options, sdkmetric.WithReader(sdkmetric.NewPeriodicReader(points)))
	}
	metrics := sdkmetric.NewMeterProvider(options...)
	e.shutdowns = append(e.shutdowns, metrics.Shutdown)
	if e.Recorder, err = newRecorder(traces, metrics); err != nil {
		return nil, err
	}
	e.rpcs = otelgrpc.NewServerHandler(otelgrpc.WithTracerProvider(traces), otelgrpc.WithMeterProvider(metrics),
		otelgrpc.WithPropagators(propagation.TraceContext{}), otelgrpc.WithFilter(isScoring))
	// A series that exists from the start lets an alert see its first increase.
	e.comparisons.Add(ctx, 0)
	e.differences.Add(ctx, 0)
	e.Waiting(ctx, 0)
	e.Running(ctx, 0)
	return e, runtime.Start(runtime.WithMeterProvider(metrics))
}

// isScoring leaves out probes, and methods that a caller made up, each of which
// would be a new series.
func isScoring(call *stats.RPCTagInfo) bool {
	service := pb.File_truthscore_v1_service_proto.Services().Get(0)
	method, ok := strings.CutPrefix(call.FullMethodName, "/"+string(service.FullName())+"/")
	return ok && service.Methods().ByName(protoreflect.Name(method)) != nil
}

// Shutdown sends what is still buffered.
func (e *Exporter) Shutdown(ctx context.Context) (err error) {
	for _, shutdown := range e.shutdowns {
		err = errors.Join(err, shutdown(ctx))
	}
	return err
}

// otlpExporter makes the exporter that the environment asks for the signal, or
// none. The exporters read their endpoints, headers and certificates themselves.
func otlpExporter[E any](signal string, overGRPC, overHTTP func() (E, error)) (none E, _ error) {
	setting := func(name string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	variable := "OTEL_" + signal + "_EXPORTER"
	switch exporter := strings.ToLower(os.Getenv(variable)); {
	case strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"), exporter == "none",
		exporter == "" && setting("ENDPOINT") == "":
		return none, nil
	case exporter != "" && exporter != "otlp":
		return none, fmt.Errorf("%s is %q, but must be otlp or none; for Prometheus, use --metrics-listen", variable, exporter)
	}
	switch protocol := strings.ToLower(setting("PROTOCOL")); protocol {
	case "grpc":
		return overGRPC()
	case "", "http/protobuf":
		return overHTTP()
	default:
		return none, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL is %q, but must be grpc or http/protobuf", protocol)
	}
}
