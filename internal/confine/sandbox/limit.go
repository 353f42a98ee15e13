package sandbox

import (
	"context"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
)

// Limit returns a context that ends once a job has run for timeout, or once
// check, called at every interval, fails. Its cause is then TimedOut or that
// failure. Call release when the job is over.
func Limit(ctx context.Context, timeout, interval time.Duration, check func() error) (limited context.Context, release func()) {
	limited, cancel := context.WithCancelCause(ctx)
	go func() {
		deadline, tick := time.After(timeout), time.Tick(interval)
		for {
			select {
			case <-limited.Done():
				return
			case <-deadline:
				cancel(fault.New(fault.TimedOut, "the job ran past its time limit of %v", timeout))
			case <-tick:
				if err := check(); err != nil {
					cancel(err)
				}
			}
		}
	}()
	return limited, func() { cancel(nil) }
}

// OutOfMemory is the failure of a job that outgrew a limit of memory bytes.
func OutOfMemory(memory int64) *fault.Error {
	return fault.New(fault.OutOfMemory, "the job needs more than its memory limit of %d MiB", memory>>20)
}
