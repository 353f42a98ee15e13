package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/store"
	"github.com/truthscore/truthscore/internal/telemetry"
	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/happy"
	"github.com/truthscore/truthscore/internal/variant/round"
)

// RunIfWorker does the work of a worker and exits if this process is one, and else
// returns at once. A Server runs its jobs in confined copies of the program that
// holds it, so that program must call RunIfWorker first in main, or in TestMain.
func RunIfWorker() { worker.Main() }

// parts is a Config with its defaults filled in, and what was built from it.
type parts struct {
	Config

	Pool      *worker.Pool
	Engine    engine.Engine
	Rounds    *round.Resolver
	Store     *store.Uploads
	Telemetry *telemetry.Recorder

	closers []func()
}

// open builds the parts. The caller closes them, also after an error.
func (p *parts) open(ctx context.Context) (err error) {
	p.Limits = p.Limits.orDefaults()
	p.Log = cmp.Or(p.Log, slog.New(slog.DiscardHandler))
	p.Pool = worker.NewPool(worker.Config{
		Size: p.Limits.Jobs + spareTurns, Timeout: p.Limits.JobTime, Memory: p.Limits.JobMemoryBytes, AllowUnconfined: p.Unconfined,
	})
	p.closers = append(p.closers, p.Pool.Close)
	p.Pool.Warm() // A worker boots while the rest is set up.

	if p.Telemetry, err = telemetry.NewRecorder(p.TracerProvider, p.MeterProvider); err != nil {
		return err
	}
	p.Rounds, err = round.New(round.Config{
		StateDir: p.StateDir, PlatformURL: p.PlatformURL, PlatformTimeout: round.Timeout(p.PlatformTimeout),
		SavedVersionFile: p.SavedVersionFile, Logger: p.Log,
	})
	if err != nil {
		return ConfigError{err}
	}
	if err := p.openStore(); err != nil {
		return err
	}
	if err := p.openEngine(ctx); err != nil {
		return err
	}
	return p.checkWorkers(ctx)
}

func (p *parts) openStore() error {
	if p.UploadDir == "" && p.StateDir != "" {
		p.UploadDir = filepath.Join(p.StateDir, "files")
	}
	config := store.Config{Quota: p.Limits.StoreBytes, KeepFree: p.Limits.KeepFreeBytes, Log: p.Log}
	p.Store = store.NewUploads(p.UploadDir, config, p.SharedState)
	p.closers = append(p.closers, p.Store.Close)
	if err := p.checkSharedState(); err != nil {
		return err
	}
	if p.AnyPath { // Uploads are then rare, and a quick start matters more.
		return nil
	}
	return p.Store.Open()
}

func (p *parts) openEngine(ctx context.Context) error {
	native := engine.Native{Pool: p.Pool, Threads: p.Threads}
	if p.Happy == nil {
		p.Engine = native
		return nil
	}
	runner, err := happy.New(ctx, happy.Config{
		Executable: p.Happy.Executable, Image: p.Happy.Image, ReadOnly: p.Happy.ReadOnly, StateDir: p.StateDir,
		Timeout: p.Limits.JobTime, Memory: p.Happy.MemoryBytes, CacheSize: p.Happy.CacheBytes,
		Parallel: p.Limits.Jobs, Logger: p.Log,
	})
	if err != nil {
		return err
	}
	p.closers = append(p.closers, func() { _ = runner.Close() })
	hapPy := engine.Happy{Pool: p.Pool, Runner: runner}
	p.Engine = hapPy
	if p.Happy.Shadow {
		p.Engine = engine.Shadowed{Happy: hapPy, Native: native}
	}
	return nil
}

// checkWorkers fails where callsets from strangers cannot be confined, unless the
// server is to go without.
func (p *parts) checkWorkers(ctx context.Context) error {
	if p.Unconfined {
		return nil
	}
	err := p.Pool.Check(ctx)
	if fault.ReasonOf(err) == fault.EngineUnavailable {
		return fmt.Errorf("%w; pass --unconfined to serve anyway", err)
	}
	return err
}

func (p *parts) close() {
	for _, closePart := range slices.Backward(p.closers) {
		closePart()
	}
}
