package sandbox

import (
	"context"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
)

// Limit returns a context that ends, with a *fault.Error as its cause, once a job
// has run for timeout or usage, asked every interval, is more than memory bytes.
// Call release when the job is over.
func Limit(
	ctx context.Context, timeout time.Duration, memory int64, interval time.Duration, usage func() int64,
) (limited context.Context, release func()) {
	limited, cancel := context.WithCancelCause(ctx)
	go func() {
		deadline, check := time.After(timeout), time.Tick(interval)
		for {
			select {
			case <-limited.Done():
				return
			case <-deadline:
				cancel(fault.New(fault.TimedOut, "the job ran past its time limit of %v", timeout))
			case <-check:
				if usage() > memory {
					cancel(OutOfMemory(memory))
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
