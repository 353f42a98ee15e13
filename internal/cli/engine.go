package cli

import (
	"context"

	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/happy"
	"github.com/truthscore/truthscore/server"
)

// engineFlags choose what compares callsets.
type engineFlags struct {
	Engine string `group:"local" enum:"native,happy,shadow" default:"native" help:"native, happy (real hap.py) or shadow (hap.py's result, and how the native engine's differs)."`

	Happy         string   `group:"local" placeholder:"PATH" help:"Run this hap.py, under bubblewrap."`
	HappyImage    string   `group:"local" placeholder:"REF" help:"Run hap.py from this Docker image instead."`
	HappyReadOnly []string `group:"local" sep:":" placeholder:"PATH" help:"Also show a local hap.py this file or folder. May be repeated."`
	HappyMemory   byteSize `group:"local" help:"How much memory one run of hap.py may use."`
	HappyCache    byteSize `group:"local" help:"Space for references prepared for hap.py."`
}

// startEngine returns the part that sets the engine. It follows the workers' part.
func (f *engineFlags) startEngine(service *serviceFlags, workers *workerFlags) part {
	return func(ctx context.Context, a *app, cfg *server.Config) error {
		if f.Engine == "native" {
			if f.Happy != "" || f.HappyImage != "" {
				cfg.Log.Warn("hap.py is not run without --engine happy or --engine shadow")
			}
			return nil
		}
		runner, err := happy.New(ctx, happy.Config{
			Executable: f.Happy, Image: f.HappyImage, ReadOnly: f.HappyReadOnly, StateDir: service.stateDir(),
			Timeout: workers.JobTimeout, Memory: int64(f.HappyMemory), CacheSize: int64(f.HappyCache),
			Parallel: cfg.Pool.Size(), Logger: cfg.Log,
		})
		if err != nil {
			return err
		}
		a.onExit(func() { _ = runner.Close() })
		hapPy := engine.Happy{Pool: cfg.Pool, Runner: runner}
		if cfg.Engine = hapPy; f.Engine == "shadow" {
			cfg.Engine = engine.Shadowed{Happy: hapPy, Native: engine.Native{Pool: cfg.Pool}}
		}
		return nil
	}
}
