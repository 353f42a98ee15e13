package telemetry

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/contrib/instrumentation/runtime"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetricgrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	otelprometheus "go.opentelemetry.io/otel/exporters/prometheus"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// Exporter provides for traces and metrics that can leave the process.
type Exporter struct {
	// Traces is nil if none are exported.
	Traces  trace.TracerProvider
	Metrics *sdkmetric.MeterProvider
	// Prometheus serves the metrics to a scraper.
	Prometheus http.Handler

	shutdowns []func(context.Context) error
}

// Start sets up OTLP export as the standard OTEL_* variables ask. Without them
// nothing is sent anywhere. As OpenTelemetry's specification requires, a setting
// that cannot be used gets a warning in log and stops nothing. Failures to export
// go there too.
func Start(ctx context.Context, version string, log *slog.Logger) (*Exporter, error) {
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("telemetry", "error", err) }))
	service, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "truthscore"), attribute.String("service.version", version)),
		resource.WithHost(), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil { // The resource still has the attributes that could be read.
		log.WarnContext(ctx, "ignoring part of OTEL_RESOURCE_ATTRIBUTES", "error", err)
	}

	registry := prometheus.NewRegistry()
	// The scope's labels would make every series a new one to a scraper that knows it without.
	scraped, err := otelprometheus.New(otelprometheus.WithRegisterer(registry), otelprometheus.WithoutScopeInfo())
	if err != nil {
		return nil, err
	}
	options := []sdkmetric.Option{sdkmetric.WithResource(service), sdkmetric.WithReader(scraped)}
	points, ok := otlpExporter("METRICS", log,
		func() (sdkmetric.Exporter, error) { return otlpmetricgrpc.New(ctx) },
		func() (sdkmetric.Exporter, error) { return otlpmetrichttp.New(ctx) })
	if ok {
		options = append(options, sdkmetric.WithReader(sdkmetric.NewPeriodicReader(points)))
	}
	e := &Exporter{Metrics: sdkmetric.NewMeterProvider(options...), Prometheus: promhttp.HandlerFor(registry, promhttp.HandlerOpts{})}
	e.shutdowns = append(e.shutdowns, e.Metrics.Shutdown)

	spans, ok := otlpExporter("TRACES", log,
		func() (sdktrace.SpanExporter, error) { return otlptracegrpc.New(ctx) },
		func() (sdktrace.SpanExporter, error) { return otlptracehttp.New(ctx) })
	if ok {
		traces := sdktrace.NewTracerProvider(sdktrace.WithResource(service), sdktrace.WithBatcher(spans))
		e.Traces, e.shutdowns = traces, append(e.shutdowns, traces.Shutdown)
	}
	return e, runtime.Start(runtime.WithMeterProvider(e.Metrics))
}

// Shutdown sends what is still buffered.
func (e *Exporter) Shutdown(ctx context.Context) (err error) {
	for _, shutdown := range e.shutdowns {
		err = errors.Join(err, shutdown(ctx))
	}
	return err
}
