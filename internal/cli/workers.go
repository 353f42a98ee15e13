package cli

import (
	"context"
	"time"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/server"
)

// workerFlags bound the processes that jobs run in.
type workerFlags struct {
	JobTimeout time.Duration `group:"local" help:"How long one callset or table may take."`
	JobMemory  byteSize      `group:"local" help:"How much memory a native worker may use."`
}

// startWorkers is the part that a local command needs in order to score. Its
// workers are confined where that is possible. It comes first among the parts, so
// that a worker boots while the rest is set up.
func (f *workerFlags) startWorkers(_ context.Context, a *app, cfg *server.Config) error {
	cfg.Pool = f.newPool(a, 0, true)
	cfg.Pool.Warm()
	return nil
}

func (f *workerFlags) newPool(a *app, size int, allowUnconfined bool) *worker.Pool {
	pool := worker.NewPool(worker.Config{
		Size: size, Timeout: f.JobTimeout, Memory: int64(f.JobMemory), AllowUnconfined: allowUnconfined,
	})
	a.onExit(pool.Close)
	return pool
}
