package telemetry

import (
	"cmp"
	"log/slog"
	"os"
	"strings"
)

// otlpExporter makes the exporter that the environment asks for the signal, if it
// asks for one. The exporters read their endpoints, headers and certificates themselves.
func otlpExporter[E any](signal string, log *slog.Logger, overGRPC, overHTTP func() (E, error)) (exporter E, ok bool) {
	if !wantsOTLP(signal, log) {
		return exporter, false
	}
	create := overHTTP
	switch protocol := strings.ToLower(otlpSetting(signal, "PROTOCOL")); protocol {
	case "grpc":
		create = overGRPC
	case "", "http/protobuf", "http/json": // The exporter picks its encoding itself.
	default:
		log.Warn("ignoring an OTLP protocol that is not known", "protocol", protocol)
	}
	exporter, err := create()
	if err != nil {
		log.Warn("not exporting "+strings.ToLower(signal), "error", err)
	}
	return exporter, err == nil
}

// wantsOTLP reads the signal's list of exporters. A list of unknown ones alone sends
// nothing, since whoever wrote it did not ask for OTLP.
func wantsOTLP(signal string, log *slog.Logger) bool {
	if strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return false
	}
	variable := "OTEL_" + signal + "_EXPORTER"
	list := strings.ToLower(strings.TrimSpace(os.Getenv(variable)))
	if list == "" {
		return otlpSetting(signal, "ENDPOINT") != ""
	}
	wanted := false
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		switch name {
		case "otlp":
			wanted = true
		case "none", "":
		default:
			log.Warn("ignoring an exporter other than otlp; for Prometheus, use --metrics-listen", "variable", variable, "exporter", name)
		}
	}
	return wanted
}

func otlpSetting(signal, name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}
