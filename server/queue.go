package server

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/telemetry"
)

const (
	// longJob is the age at which a job counts as long. An ordinary callset takes
	// a hundredth of it.
	longJob = time.Second
	// spareTurns is how many jobs may run beyond Limits.Jobs.
	spareTurns = 1
)

// errGaveWay is why a long job on the spare turn is cancelled.
var errGaveWay = errors.New("the job gave way to a newer one")

// queue admits a bounded number of calls, and gives their jobs turns to run. A job
// is one callset or table, so a call holds no turn while it waits for its client.
//
// Jobs wait in two lines, which are served alternately: the first job of each call,
// and all others. A single call therefore waits for about one job, however many
// batches there are, and no stream of single calls can starve a batch.
//
// While every turn is held by a long job, a call that has none running gets the
// spare turn. A job that proves long there gives way to any call that has had no
// long job, and later starts again. So short jobs get past any number of long ones,
// for the memory of one more worker.
type queue struct {
	admitted  *semaphore.Weighted
	limits    Limits
	telemetry *telemetry.Recorder

	mu      sync.Mutex
	waiting []*job // Both lines, in order of arrival.
	running []*job
	spare   *job
	// servedFirst tells which line had the last turn.
	servedFirst bool
}

// place is an admitted call's place in the queue. The queue's lock guards it.
type place struct {
	queue         *queue
	jobs, running int
	// slow marks a call that has had a long job.
	slow bool
}

// job is one callset or table of a call. The queue's lock guards it.
type job struct {
	place       *place
	first, long bool
	// These two are set anew for each try.
	granted chan struct{}
	cancel  context.CancelCauseFunc
}

func newQueue(limits Limits, recorder *telemetry.Recorder) *queue {
	return &queue{admitted: semaphore.NewWeighted(int64(limits.Jobs + limits.Queue)), limits: limits, telemetry: recorder}
}

// join admits a call, or fails at once if the queue is full. The call must leave.
func (q *queue) join() (*place, error) {
	if !q.admitted.TryAcquire(1) {
		return nil, fault.New(fault.QueueFull, "the server's queue of %d calls is full; try again shortly", q.limits.Queue)
	}
	return &place{queue: q}, nil
}

func (p *place) leave() { p.queue.admitted.Release(1) }

// run calls work in its turn, and again if it had to give way.
func (p *place) run(ctx context.Context, work func(context.Context) error) error {
	j := &job{place: p}
	for {
		if gaveWay, err := p.queue.try(ctx, j, work); !gaveWay {
			return err
		}
	}
}

func (q *queue) try(ctx context.Context, j *job, work func(context.Context) error) (gaveWay bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer q.remove(j)
	if err := q.wait(ctx, j, cancel); err != nil {
		return false, err
	}
	q.telemetry.Running(ctx, 1)
	defer q.telemetry.Running(ctx, -1)
	defer time.AfterFunc(longJob, func() { q.change(func() { j.long, j.place.slow = true, true }) }).Stop()
	err = work(ctx)
	return err != nil && errors.Is(context.Cause(ctx), errGaveWay), err
}

// wait puts j in line and returns when it has a turn.
func (q *queue) wait(ctx context.Context, j *job, cancel context.CancelCauseFunc) (err error) {
	_, end := q.telemetry.Stage(ctx, "queue")
	defer func() { end(err) }()
	q.telemetry.Waiting(ctx, 1)
	defer q.telemetry.Waiting(ctx, -1)
	granted := make(chan struct{})
	q.change(func() {
		j.first, j.granted, j.cancel = j.place.jobs == 0, granted, cancel
		j.place.jobs++
		q.waiting = append(q.waiting, j)
	})
	select {
	case <-granted:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// remove takes j out of line, or ends its turn.
func (q *queue) remove(j *job) {
	q.change(func() {
		if i := slices.Index(q.waiting, j); i >= 0 {
			q.waiting = slices.Delete(q.waiting, i, i+1)
			return
		}
		j.place.running--
		q.running = slices.DeleteFunc(q.running, func(other *job) bool { return other == j })
		if q.spare == j {
			q.spare = nil
		}
	})
}

// change calls edit with the queue locked, and then gives out the turns that are free.
func (q *queue) change(edit func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	edit()
	if q.spare != nil && len(q.running) < q.limits.Jobs {
		q.running, q.spare = append(q.running, q.spare), nil
	}
	for len(q.waiting) > 0 && len(q.running) < q.limits.Jobs {
		ofOtherLine := slices.IndexFunc(q.waiting, func(j *job) bool { return j.first != q.servedFirst })
		next := q.grant(max(ofOtherLine, 0))
		q.running, q.servedFirst = append(q.running, next), next.first
	}
	if !slices.ContainsFunc(q.running, func(j *job) bool { return !j.long }) {
		q.offerSpare()
	}
}

func (q *queue) offerSpare() {
	blocked := slices.IndexFunc(q.waiting, func(j *job) bool { return j.place.running == 0 })
	quick := slices.IndexFunc(q.waiting, func(j *job) bool { return j.place.running == 0 && !j.place.slow })
	switch {
	case q.spare == nil && quick >= 0:
		q.spare = q.grant(quick)
	case q.spare == nil && blocked >= 0:
		q.spare = q.grant(blocked)
	case quick >= 0 && q.spare.long:
		q.spare.cancel(errGaveWay)
	}
}

// grant starts the waiting job at index i.
func (q *queue) grant(i int) *job {
	j := q.waiting[i]
	q.waiting = slices.Delete(q.waiting, i, i+1)
	j.place.running++
	close(j.granted)
	return j
}
