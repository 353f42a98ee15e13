package server

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/telemetry"
)

// queue lets a few jobs run and a bounded number wait, first come first served.
type queue struct {
	admitted  *semaphore.Weighted // running or waiting
	running   *semaphore.Weighted
	limits    Limits
	telemetry *telemetry.Recorder
}

func newQueue(limits Limits, recorder *telemetry.Recorder) *queue {
	return &queue{
		admitted:  semaphore.NewWeighted(int64(limits.Jobs + limits.Queue)),
		running:   semaphore.NewWeighted(int64(limits.Jobs)),
		limits:    limits,
		telemetry: recorder,
	}
}

// enter waits for the job's turn, or fails at once if the queue is full. The
// caller must call leave when the job is done.
func (q *queue) enter(ctx context.Context) (leave func(), err error) {
	if !q.admitted.TryAcquire(1) {
		return nil, fault.New(fault.QueueFull, "the server's queue of %d jobs is full; try again shortly", q.limits.Queue)
	}
	_, end := q.telemetry.Stage(ctx, "queue")
	q.telemetry.Waiting(ctx, 1)
	err = q.running.Acquire(ctx, 1)
	q.telemetry.Waiting(ctx, -1)
	end(err)
	if err != nil {
		q.admitted.Release(1)
		return nil, err
	}
	q.telemetry.Running(ctx, 1)
	return func() {
		q.telemetry.Running(ctx, -1)
		q.running.Release(1)
		q.admitted.Release(1)
	}, nil
}
