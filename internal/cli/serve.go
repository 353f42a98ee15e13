package cli

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"time"

	"github.com/truthscore/truthscore/server"
)

type serveCommand struct {
	Listen   string   `default:"127.0.0.1:50051" placeholder:"ADDR" help:"Where to listen (default: ${default}). Port 0 picks a free one."`
	DataRoot []string `sep:":" placeholder:"DIR" help:"Let requests name files under this folder. May be repeated."`
	Private  string   `env:"-" type:"path" placeholder:"DIR" help:"Serve only the program that started this one, at DIR/socket, until stdin closes. Any path may be named."`

	serviceFlags
	workerFlags
	engineFlags
	taxdumpFlag
	SharedState    bool        `group:"local" help:"Other servers use the same state folder, so do not serve unless it can be written."`
	Unconfined     bool        `group:"local" help:"Run jobs even where they cannot be confined, as on macOS."`
	OvercallStrict minosSwitch `group:"local" env:"TRUTHSCORE_OVERCALL_STRICT,MINOS_OVERCALL_STRICT" help:"Score v1 in strict mode when a request leaves it unset."`

	Access accessFlags `embed:"" group:"access"`

	Jobs         int           `group:"limits" placeholder:"N" help:"Callsets or tables worked on at once (default: one for each CPU)."`
	Queue        int           `group:"limits" help:"Scoring calls that may be in progress beyond --jobs."`
	MaxStreams   int           `group:"limits" help:"Scoring calls and uploads that may be open."`
	MaxUpload    byteSize      `group:"limits" help:"The largest upload."`
	StoreQuota   byteSize      `group:"limits" help:"Space for uploads. The least recently used make room."`
	KeepFree     byteSize      `group:"limits" placeholder:"SIZE" help:"Disk space that uploads leave free (default: a quarter of what they could take, up to 4 GiB)."`
	StallTimeout time.Duration `group:"limits" help:"End a call whose client neither reads nor writes for this long."`
	DrainTimeout time.Duration `group:"limits" default:"1m" help:"On SIGTERM, let calls finish for this long."`

	Observe observeFlags `embed:"" group:"telemetry"`
}

func (c *serveCommand) Validate() error {
	if c.Jobs < 0 || min(c.Queue, c.MaxStreams) < 1 || c.StallTimeout <= 0 {
		return errors.New("--jobs, --queue, --max-streams and --stall-timeout must be positive")
	}
	return nil
}

func (c *serveCommand) Run(ctx context.Context, a *app) error {
	if c.Private != "" {
		return c.runPrivate(ctx, a)
	}
	// Calls outlive the signal by the drain, and so must what they use.
	lasting := context.WithoutCancel(ctx)
	log := c.Observe.newLog(a)
	s, listener, err := c.start(lasting, a, log)
	if err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	log.Info("draining", "timeout", c.DrainTimeout)
	drain, cancel := context.WithTimeout(lasting, c.DrainTimeout)
	defer cancel()
	s.Shutdown(drain)
	log.Info("stopped")
	return err
}

// config returns what the command's own flags say, and parts adds the rest.
func (c *serveCommand) config(log *slog.Logger) *server.Config {
	return &server.Config{
		Log:            log,
		Unconfined:     c.Unconfined,
		SharedState:    c.SharedState,
		OvercallStrict: bool(c.OvercallStrict),
		Limits: server.Limits{
			Jobs: c.Jobs, Queue: c.Queue, Streams: c.MaxStreams, Stall: c.StallTimeout,
			UploadBytes: int64(c.MaxUpload), StoreBytes: int64(c.StoreQuota), KeepFreeBytes: int64(c.KeepFree),
		},
	}
}

func (c *serveCommand) parts() []part { return []part{c.startWorkers, c.chooseEngine, c.serveTaxdump} }

// start checks the whole set-up, and only then listens.
func (c *serveCommand) start(ctx context.Context, a *app, log *slog.Logger) (*server.Server, net.Listener, error) {
	cfg := c.config(log)
	cfg.DataRoots = c.DataRoot
	if err := c.Access.secure(cfg); err != nil {
		return nil, nil, err
	}
	address, err := c.Access.permit(cfg, "--listen", c.Listen)
	if err != nil {
		return nil, nil, err
	}
	exporter, err := startTelemetry(ctx, a, log)
	if err != nil {
		return nil, nil, err
	}
	cfg.TracerProvider, cfg.MeterProvider = exporter.Traces, exporter.Metrics
	s, err := c.newServer(ctx, a, cfg, c.parts()...)
	if err != nil {
		return nil, nil, err
	}
	monitor, err := c.serveMetrics(a, s, cfg, exporter.Prometheus)
	if err != nil {
		return nil, nil, err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, nil, err
	}
	log.Info("listening", slog.String("address", listener.Addr().String()), slog.String("version", version()), monitor)
	return s, listener, nil
}
