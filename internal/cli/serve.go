package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/store"
	"github.com/truthscore/truthscore/server"
)

type serveCommand struct {
	Listen   string   `default:"127.0.0.1:50051" placeholder:"ADDR" help:"Where to listen (default: ${default}). Port 0 picks a free one."`
	DataRoot []string `sep:":" placeholder:"DIR" help:"Let requests name files under this folder. May be repeated."`

	serviceFlags
	workerFlags
	engineFlags
	taxdumpFlag
	Unconfined     bool        `group:"local" help:"Run jobs even where they cannot be confined, as on macOS."`
	OvercallStrict minosSwitch `group:"local" env:"TRUTHSCORE_OVERCALL_STRICT,MINOS_OVERCALL_STRICT" help:"Score v1 in strict mode when a request leaves it unset."`

	Access accessFlags `embed:"" group:"access"`

	Jobs         int           `group:"limits" placeholder:"N" help:"Scoring calls that run at once (default: one for each CPU)."`
	Queue        int           `group:"limits" help:"Scoring calls that may wait."`
	MaxStreams   int           `group:"limits" help:"Scoring calls and uploads that may be open."`
	MaxUpload    byteSize      `group:"limits" help:"The largest upload."`
	StoreQuota   byteSize      `group:"limits" default:"64 GiB" help:"Space for uploads. The least recently used make room."`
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

// start checks the whole set-up, and only then listens.
func (c *serveCommand) start(ctx context.Context, a *app, log *slog.Logger) (*server.Server, net.Listener, error) {
	cfg := &server.Config{
		Log:            log,
		DataRoots:      c.DataRoot,
		OvercallStrict: bool(c.OvercallStrict),
		Limits: server.Limits{
			Jobs: c.Jobs, Queue: c.Queue, Streams: c.MaxStreams, UploadBytes: int64(c.MaxUpload), Stall: c.StallTimeout,
		},
	}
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
	cfg.Telemetry = exporter.Recorder
	s, err := c.newServer(ctx, a, cfg,
		c.startConfinedWorkers,
		c.startEngine(&c.serviceFlags, &c.workerFlags),
		c.openStore,
		c.serveTaxdump,
	)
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

// startConfinedWorkers fails where callsets from strangers cannot be confined,
// unless told to go without.
func (c *serveCommand) startConfinedWorkers(ctx context.Context, a *app, cfg *server.Config) error {
	cfg.Pool = c.newPool(a, c.Jobs, c.Unconfined)
	err := cfg.Pool.Check(ctx)
	if fault.ReasonOf(err) == fault.EngineUnavailable {
		return fmt.Errorf("%w; pass --unconfined to serve anyway", err)
	}
	return err
}

// openStore keeps uploads in the state folder or, since one that cannot be
// written must not stop scoring, in a temporary folder.
func (c *serveCommand) openStore(_ context.Context, a *app, cfg *server.Config) error {
	err := errors.New("no state folder")
	if dir := c.statePath("files"); dir != "" {
		if cfg.Store, err = store.Open(dir, int64(c.StoreQuota)); err == nil {
			return nil
		}
	}
	cfg.Log.Warn("keeping uploads in a temporary folder", "error", err)
	temporary, remove, err := store.OpenTemporary(int64(c.StoreQuota))
	if err != nil {
		return err
	}
	a.onExit(remove)
	cfg.Store = temporary
	return nil
}
