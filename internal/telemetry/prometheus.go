package telemetry

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
)

// prometheusHandler serves reader's metrics in Prometheus's text format, 0.0.4.
//
// OpenTelemetry's own exporter links in Prometheus's client, whose initialisation
// would add half a millisecond to the start of every command and worker.
func prometheusHandler(reader sdkmetric.Reader) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var collected metricdata.ResourceMetrics
		if err := reader.Collect(r.Context(), &collected); err != nil {
			http.Error(w, "metrics are unavailable", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		for _, scope := range collected.ScopeMetrics {
			for _, metric := range scope.Metrics {
				writeFamily(w, metric)
			}
		}
	})
}

// writeFamily knows the kinds of instrument that this program has.
func writeFamily(w io.Writer, metric metricdata.Metrics) {
	name := underscored(metric.Name) + map[string]string{"s": "_seconds", "By": "_bytes", "%": "_percent"}[metric.Unit]
	header := func(kind string) {
		fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, metric.Description, kind)
	}
	switch data := metric.Data.(type) {
	case metricdata.Sum[int64]:
		kind := "gauge"
		if data.IsMonotonic {
			name, kind = name+"_total", "counter"
		}
		header(kind)
		for _, point := range data.DataPoints {
			writeSample(w, name, point.Value, point.Attributes.ToSlice())
		}
	case metricdata.Histogram[float64]:
		header("histogram")
		for _, point := range data.DataPoints {
			labels, below := point.Attributes.ToSlice(), uint64(0)
			for i, bound := range point.Bounds {
				below += point.BucketCounts[i]
				writeSample(w, name+"_bucket", below, append(labels, attribute.String("le", fmt.Sprint(bound))))
			}
			writeSample(w, name+"_bucket", point.Count, append(labels, attribute.String("le", "+Inf")))
			writeSample(w, name+"_sum", point.Sum, labels)
			writeSample(w, name+"_count", point.Count, labels)
		}
	}
}

func writeSample(w io.Writer, name string, value any, labels []attribute.KeyValue) {
	pairs := make([]string, len(labels))
	for i, label := range labels {
		// The values are plain words, which Go and Prometheus quote alike.
		pairs[i] = fmt.Sprintf("%s=%q", underscored(string(label.Key)), label.Value.String())
	}
	if len(pairs) > 0 {
		name += "{" + strings.Join(pairs, ",") + "}"
	}
	fmt.Fprintln(w, name, value)
}

func underscored(name string) string { return strings.ReplaceAll(name, ".", "_") }
