package cli

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/truthscore/truthscore/internal/telemetry"
	"github.com/truthscore/truthscore/server"
)

// flushTimeout bounds the wait for a collector when the server exits.
const flushTimeout = 5 * time.Second

// observeFlags say how a server can be watched.
type observeFlags struct {
	LogLevel      slog.Level `default:"info" help:"debug, info, warn or error."`
	LogFormat     string     `default:"text" enum:"text,json" help:"text or json."`
	MetricsListen string     `placeholder:"ADDR" help:"Serve Prometheus's /metrics, and /healthz, here. Beyond loopback, the server's TLS applies, and to /metrics its credentials."`
}

func (f *observeFlags) newLog(a *app) *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(a.stderr, options))
	}
	return slog.New(slog.NewTextHandler(a.stderr, options))
}

func startTelemetry(ctx context.Context, a *app, log *slog.Logger) (*telemetry.Exporter, error) {
	exporter, err := telemetry.Start(ctx, version(), log)
	if err != nil {
		return nil, err
	}
	a.onExit(func() {
		ctx, cancel := context.WithTimeout(ctx, flushTimeout)
		defer cancel()
		if err := exporter.Shutdown(ctx); err != nil {
			log.Warn("telemetry", "error", err)
		}
	})
	return exporter, nil
}

// serveMetrics serves /metrics and /healthz, if asked to, until the command ends.
// It returns their address for the log.
func (c *serveCommand) serveMetrics(a *app, s *server.Server, cfg *server.Config, metrics http.Handler) (slog.Attr, error) {
	if c.Observe.MetricsListen == "" {
		return slog.Attr{}, nil
	}
	address, err := c.Access.permit(cfg, "--metrics-listen", c.Observe.MetricsListen)
	if err != nil {
		return slog.Attr{}, err
	}
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		return slog.Attr{}, err
	}
	guarded := !address.IP.IsLoopback()
	if guarded && cfg.TLS != nil {
		listener = tls.NewListener(listener, s.MonitorTLS())
	}
	monitor := &http.Server{
		Handler:      s.Monitor(metrics, guarded),
		ReadTimeout:  10 * time.Second,
		WriteTimeout: 10 * time.Second,
		ErrorLog:     slog.NewLogLogger(cfg.Log.Handler(), slog.LevelDebug),
	}
	go func() { _ = monitor.Serve(listener) }() // It ends when the monitor is closed.
	a.onExit(func() { _ = monitor.Close() })
	return slog.String("metrics", listener.Addr().String()), nil
}
