package systemtest

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	metricspb "go.opentelemetry.io/proto/otlp/collector/metrics/v1"
	tracepb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// collector is an OTLP receiver.
type collector struct {
	mu      sync.Mutex
	traces  map[string][]string // It holds span names by trace id.
	metrics map[string]string   // It holds each metric's last export, as text.
}

type traceService struct {
	tracepb.UnimplementedTraceServiceServer
	*collector
}

func (c traceService) Export(_ context.Context, req *tracepb.ExportTraceServiceRequest) (*tracepb.ExportTraceServiceResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, scope := range req.GetResourceSpans()[0].GetScopeSpans() {
		for _, span := range scope.GetSpans() {
			c.traces[string(span.GetTraceId())] = append(c.traces[string(span.GetTraceId())], span.GetName())
		}
	}
	return &tracepb.ExportTraceServiceResponse{}, nil
}

type metricsService struct {
	metricspb.UnimplementedMetricsServiceServer
	*collector
}

func (c metricsService) Export(_ context.Context, req *metricspb.ExportMetricsServiceRequest) (*metricspb.ExportMetricsServiceResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, scope := range req.GetResourceMetrics()[0].GetScopeMetrics() {
		for _, metric := range scope.GetMetrics() {
			c.metrics[metric.GetName()] = metric.String()
		}
	}
	return &metricspb.ExportMetricsServiceResponse{}, nil
}

func overHTTP[Request proto.Message, Response any](export func(context.Context, Request) (Response, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var none Request
		req := none.ProtoReflect().New().Interface().(Request)
		if err := proto.Unmarshal(must(io.ReadAll(r.Body)), req); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		must(export(r.Context(), req))
	}
}

// collect starts a receiver that speaks the protocol, and returns its URL.
func collect(t *testing.T, protocol string) (*collector, string) {
	t.Helper()
	c := &collector{traces: map[string][]string{}, metrics: map[string]string{}}
	traces, metrics := traceService{collector: c}, metricsService{collector: c}
	if protocol == "grpc" {
		listener, server := must(net.Listen("tcp", "127.0.0.1:0")), grpc.NewServer()
		tracepb.RegisterTraceServiceServer(server, traces)
		metricspb.RegisterMetricsServiceServer(server, metrics)
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(server.Stop)
		return c, "http://" + listener.Addr().String()
	}
	mux := http.NewServeMux()
	mux.Handle("/v1/traces", overHTTP(traces.Export))
	mux.Handle("/v1/metrics", overHTTP(metrics.Export))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return c, server.URL
}

// scoreGoodAndBad makes one call, with one score and one MALFORMED_FILE.
func scoreGoodAndBad(m *machine, s *service) []*pb.Result {
	return must(connect(m.t, s.address).Results(m.t.Context(), demoRequest(demoPath("careful.vcf.gz"), m.write("bad", []byte("<html>")))))
}

func TestOTLP(t *testing.T) {
	for _, protocol := range []string{"grpc", "http/protobuf"} {
		t.Run(protocol, func(t *testing.T) {
			c, url := collect(t, protocol)
			m := newMachine(t, "OTEL_EXPORTER_OTLP_ENDPOINT="+url, "OTEL_EXPORTER_OTLP_PROTOCOL="+protocol)
			s := m.serve()
			scoreGoodAndBad(m, s)
			s.stop()

			c.mu.Lock()
			defer c.mu.Unlock()
			want := []string{"compare", "compare", "open", "queue", "queue", "round", "score", "score", "truthscore.v1.ScoringService/ScoreVCF"}
			found := false
			for _, names := range c.traces {
				found = found || slices.Equal(slices.Sorted(slices.Values(names)), want)
			}
			if !found {
				t.Errorf("no trace has the spans %v: %q", want, c.traces)
			}
			for name, holds := range map[string]string{
				"truthscore.outcomes": "MALFORMED_FILE", "truthscore.stage.duration": "compare", "rpc.server.call.duration": "ScoreVCF",
				"truthscore.queue.depth": `as_int: ?0`, "truthscore.shadow.differences": `as_int: ?0`,
			} {
				if !regexp.MustCompile(holds).MatchString(c.metrics[name]) {
					t.Errorf("%s lacks %s: %s", name, holds, c.metrics[name])
				}
			}
		})
	}
}

func TestOTLPCanBeTurnedOff(t *testing.T) {
	for _, off := range [][]string{{"OTEL_SDK_DISABLED=true"}, {"OTEL_TRACES_EXPORTER=none", "OTEL_METRICS_EXPORTER=none"}} {
		c, url := collect(t, "http/protobuf")
		m := newMachine(t, append(off, "OTEL_EXPORTER_OTLP_ENDPOINT="+url)...)
		s := m.serve()
		scoreGoodAndBad(m, s)
		s.stop()
		if len(c.traces)+len(c.metrics) > 0 {
			t.Errorf("with %v, something was exported", off)
		}
	}
}

func TestOTELSettingsThatCannotBeUsedOnlyWarn(t *testing.T) {
	for setting, exports := range map[string]bool{
		"OTEL_RESOURCE_ATTRIBUTES=a=b,":      true,
		"OTEL_TRACES_EXPORTER=console, OTLP": true,
		"OTEL_TRACES_EXPORTER=zipkin":        false,
		"OTEL_EXPORTER_OTLP_PROTOCOL=thrift": true,
	} {
		c, url := collect(t, "http/protobuf")
		m := newMachine(t, setting, "OTEL_EXPORTER_OTLP_ENDPOINT="+url)
		s := m.serve()
		scoreGoodAndBad(m, s)
		s.stop()
		c.mu.Lock()
		if (len(c.traces) > 0) != exports || len(c.metrics) == 0 || !strings.Contains(s.log(), "level=WARN") {
			t.Errorf("with %s: %d traces, %d metrics, and the log:\n%s", setting, len(c.traces), len(c.metrics), s.log())
		}
		c.mu.Unlock()
	}
}

func TestPrometheusAndTheLog(t *testing.T) {
	m := newMachine(t)
	s := m.serve()
	results := scoreGoodAndBad(m, s)
	_, conn := s.stock()
	_ = conn.Invoke(t.Context(), "/truthscore.v1.ScoringService/MadeUp", &pb.UploadRequest{}, &pb.UploadResponse{})
	for _, want := range []struct {
		name, labels string
		value        float64
	}{
		{"truthscore_outcomes_total", `method="ScoreVCF", reason="OK"`, 1},
		{"truthscore_outcomes_total", `method="ScoreVCF", reason="MALFORMED_FILE"`, 1},
		{"truthscore_stage_duration_seconds_count", `stage="compare"`, 2},
		{"truthscore_stage_duration_seconds_bucket", `le="600", stage="compare"`, 2},
		{"rpc_server_call_duration_seconds_count", "ScoreVCF", 1},
		{"rpc_server_call_duration_seconds_count", "MadeUp", 0},
	} {
		if got := s.metric(want.name, want.labels); got != want.value {
			t.Errorf("%s{%s} is %v, want %v", want.name, want.labels, got, want.value)
		}
	}
	if digest := regexp.MustCompile("[0-9a-f]{64}").FindString(s.log() + results[0].String() + results[1].String()); digest != "" {
		t.Errorf("the log or a result holds the digest %s", digest)
	}
}
