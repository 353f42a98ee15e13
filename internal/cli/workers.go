package cli

import (
	"context"
	"time"

	"github.com/truthscore/truthscore/server"
)

// workerFlags bound the processes that jobs run in.
type workerFlags struct {
	JobTimeout time.Duration `group:"local" help:"How long one callset or table may take."`
	JobMemory  byteSize      `group:"local" help:"How much memory a native worker may use."`
}

// startWorkers is the part that sets the workers' limits.
func (f *workerFlags) startWorkers(_ context.Context, _ *app, cfg *server.Config) error {
	cfg.Limits.JobTime, cfg.Limits.JobMemoryBytes = f.JobTimeout, int64(f.JobMemory)
	return nil
}
