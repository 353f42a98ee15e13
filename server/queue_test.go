package server

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/truthscore/truthscore/demo"
	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/telemetry"
)

// shortJob is how long an ordinary job takes on the simulated clock of these tests.
const shortJob = 10 * time.Millisecond

// load puts calls through a queue with two turns.
type load struct {
	*queue
	t     *testing.T
	calls sync.WaitGroup

	mu                 sync.Mutex
	atOnce, mostAtOnce int
	finished           atomic.Int64
}

// simulate runs test on a simulated clock, and then waits for the calls that it started.
func simulate(t *testing.T, test func(*load)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		l := &load{t: t, queue: newQueue(Limits{Jobs: 2, Queue: 62}, must(telemetry.NewRecorder(nil, nil)))}
		test(l)
		l.calls.Wait()
		if len(l.waiting)+len(l.running) > 0 || l.spare != nil || !l.admitted.TryAcquire(64) {
			t.Error("a turn or a place was not given back")
		}
	})
}

// call runs jobs of the given length, three at a time as a batch does, and returns
// how long they took in all.
func (l *load) call(jobs int, length time.Duration) time.Duration {
	start, p := time.Now(), must(l.join())
	defer p.leave()
	var left atomic.Int64
	left.Store(int64(jobs))
	var ahead sync.WaitGroup
	for range 3 {
		ahead.Go(func() {
			for left.Add(-1) >= 0 {
				if err := p.run(l.t.Context(), func(ctx context.Context) error { return l.work(ctx, length) }); err != nil {
					l.t.Error(err)
				}
			}
		})
	}
	ahead.Wait()
	return time.Since(start)
}

func (l *load) work(ctx context.Context, length time.Duration) error {
	l.count(1)
	defer l.count(-1)
	select {
	case <-time.After(length):
		l.finished.Add(1)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *load) count(change int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.atOnce += change
	l.mostAtOnce = max(l.mostAtOnce, l.atOnce)
}

func (l *load) inBackground(calls, jobs int, length time.Duration) {
	for range calls {
		l.calls.Go(func() { l.call(jobs, length) })
	}
	synctest.Wait()
}

func TestASingleCallWaitsForOneJobBesideManyBatches(t *testing.T) {
	simulate(t, func(l *load) {
		l.inBackground(40, 50, shortJob)
		time.Sleep(time.Second)
		for range 20 {
			if took := l.call(1, shortJob); took > 2*shortJob {
				l.t.Errorf("a single call took %v", took)
			}
		}
		l.calls.Wait()
		if l.mostAtOnce != 2 {
			l.t.Errorf("%d jobs ran at once", l.mostAtOnce)
		}
	})
}

func TestSingleCallsDoNotStarveABatch(t *testing.T) {
	simulate(t, func(l *load) {
		for range 20 {
			l.calls.Go(func() {
				for range 100 {
					l.call(1, shortJob)
				}
			})
		}
		synctest.Wait()
		if took := l.call(100, shortJob); took > 125*shortJob {
			l.t.Errorf("the batch took %v", took)
		}
	})
}

func TestShortJobsGetPastAnyNumberOfLongOnes(t *testing.T) {
	for _, shape := range []struct{ calls, jobs int }{{2, 1}, {10, 1}, {1, 10}, {4, 3}} {
		simulate(t, func(l *load) {
			l.inBackground(shape.calls, shape.jobs, 10*time.Minute)
			time.Sleep(20 * longJob) // Each of them has been tried by then.
			if took := l.call(5, shortJob); took > 5*shortJob {
				l.t.Errorf("beside %+v long ones, five short jobs took %v", shape, took)
			}
			l.calls.Wait()
			if finished := l.finished.Load(); finished != int64(shape.calls*shape.jobs+5) || l.mostAtOnce != 3 {
				l.t.Errorf("beside %+v long ones, %d jobs finished and %d ran at once", shape, finished, l.mostAtOnce)
			}
		})
	}
}

func TestOneCallsLongJobsLeaveTheSpareTurnAlone(t *testing.T) {
	simulate(t, func(l *load) {
		if took := l.call(6, time.Minute); took != 3*time.Minute || l.mostAtOnce != 2 {
			l.t.Errorf("they took %v, %d at once", took, l.mostAtOnce)
		}
	})
}

func TestAJobThatIsCancelledInLineNeverRuns(t *testing.T) {
	simulate(t, func(l *load) {
		l.inBackground(2, 1, shortJob)
		ctx, cancel := context.WithTimeout(l.t.Context(), shortJob/2)
		defer cancel()
		p := must(l.join())
		defer p.leave()
		if err := p.run(ctx, func(context.Context) error { return nil }); !errors.Is(err, context.DeadlineExceeded) {
			l.t.Errorf("got %v", err)
		}
	})
}

func TestAFullQueueRefusesACall(t *testing.T) {
	simulate(t, func(l *load) {
		l.inBackground(64, 1, shortJob)
		_, err := l.join()
		wantReason(l.t, err, fault.QueueFull)
	})
}

var endless = worker.Define("endless", worker.GC{}, func(job worker.Job[worker.None, worker.None]) (worker.None, error) {
	job.Report(worker.None{})
	time.Sleep(time.Hour)
	return worker.None{}, nil
})

func TestACallsetIsScoredWhileEndlessJobsHoldEveryWorker(t *testing.T) {
	s := start(t, Config{Limits: Limits{Jobs: 1}})
	ctx, cancel := context.WithCancel(t.Context())
	var calls sync.WaitGroup
	defer calls.Wait()
	defer cancel()
	for range 1 + spareTurns {
		in, begun := must(s.admit(ctx)), make(chan struct{})
		tell := sync.OnceFunc(func() { close(begun) })
		calls.Go(func() {
			defer in.release()
			_ = in.run(ctx, func(ctx context.Context) error {
				_, err := endless.Run(ctx, s.cfg.Pool, worker.Call[worker.None, worker.None]{OnProgress: func(worker.None) error { tell(); return nil }})
				return err
			})
		})
		<-begun
	}
	req := demo.Round()
	req.Queries = req.GetQueries()[:1]
	if results, err := s.client.Results(ctx, req); err != nil || results[0].GetScore() == 0 {
		t.Errorf("got %v, %v", results, err)
	}
}
