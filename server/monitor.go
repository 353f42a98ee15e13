package server

import (
	"crypto/tls"
	"net/http"
	"strings"

	healthpb "google.golang.org/grpc/health/grpc_health_v1"
)

// Monitor returns the HTTP side of the server: /healthz for probes that speak no
// gRPC over TLS, and metrics at /metrics. If guarded, /metrics needs the token and
// the client certificate that calls do. /healthz needs neither, since a kubelet has
// neither: serve it with [Server.MonitorTLS].
func (s *Server) Monitor(metrics http.Handler, guarded bool) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		health, _ := s.health.Check(r.Context(), &healthpb.HealthCheckRequest{})
		if health.GetStatus() != healthpb.HealthCheckResponse_SERVING {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = w.Write([]byte(health.GetStatus().String() + "\n"))
	})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if guarded && !s.accepts(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "this server needs a bearer token", http.StatusUnauthorized)
			return
		}
		if guarded && s.cfg.TLS != nil && s.cfg.TLS.ClientAuth == tls.RequireAndVerifyClientCert && (r.TLS == nil || len(r.TLS.VerifiedChains) == 0) {
			http.Error(w, "this server needs a client certificate", http.StatusForbidden)
			return
		}
		metrics.ServeHTTP(w, r)
	})
	return mux
}

// MonitorTLS returns the server's TLS configuration, if it has one, changed to leave
// the demand for a client certificate to a guarded [Server.Monitor].
func (s *Server) MonitorTLS() *tls.Config {
	config := s.cfg.TLS.Clone()
	if config != nil && config.ClientAuth == tls.RequireAndVerifyClientCert {
		config.ClientAuth = tls.VerifyClientCertIfGiven
	}
	return config
}
