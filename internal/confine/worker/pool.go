package worker

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
)

// Defaults for a [Config].
const (
	DefaultTimeout   = 600 * time.Second
	DefaultMemory    = 4 << 30
	DefaultMaxResult = 1 << 30
)

// maxIdleMemory is what a worker may keep for a next job that is long in coming. It
// is enough for a round, or for NCBI's taxonomy.
const maxIdleMemory = 256 << 20

// Config sets a pool's limits. The zero value of each field is its default.
type Config struct {
	// Size is how many jobs run at once; by default, one for each processor.
	Size int
	// Timeout bounds a job from when it gets a worker.
	Timeout time.Duration
	// Memory bounds each worker, in bytes. Files mapped read-only do not count.
	Memory int64
	// MaxResult bounds one encoded result or progress report, in bytes.
	MaxResult int64
	// AllowUnconfined lets workers run even where they cannot be confined.
	// Otherwise every job there fails as EngineUnavailable.
	AllowUnconfined bool
}

// Pool is a set of workers, started as jobs need them. It is safe for concurrent
// use. Jobs beyond its size wait their turn; bounding that queue is the caller's task.
type Pool struct {
	config Config
	opened time.Time
	turns  chan None // Holds a token for each running job.
	lives  sync.WaitGroup
	// retireAfter is how long a worker may be idle with more than maxIdleMemory.
	retireAfter time.Duration

	mu      sync.Mutex
	workers map[*process]None // Every worker that is not yet reaped.
	idle    []*process        // The longest idle comes first.
	busy    int
	closed  bool
}

var errClosed = errors.New("the worker pool is closed")

// NewPool returns a pool that has no workers yet.
func NewPool(config Config) *Pool {
	config.Size = cmp.Or(config.Size, runtime.GOMAXPROCS(0))
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	config.Memory = cmp.Or(config.Memory, DefaultMemory)
	config.MaxResult = cmp.Or(config.MaxResult, DefaultMaxResult)
	return &Pool{
		config: config, opened: time.Now(), turns: make(chan None, config.Size), workers: map[*process]None{}, retireAfter: time.Minute,
	}
}

// Size returns how many jobs run at once.
func (p *Pool) Size() int { return p.config.Size }

// Warm starts one more worker if there is room for it, and does not wait.
func (p *Pool) Warm() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed && p.hasRoom() {
		p.idle = append(p.idle, p.spawn())
	}
}

var ping = Define("ping", GC{}, func(Job[None, None]) (None, error) { return None{}, nil })

// Check runs an empty job, to find out at start-up whether workers can run and
// be confined.
func (p *Pool) Check(ctx context.Context) error {
	_, err := ping.Run(ctx, p, Call[None, None]{})
	return err
}

// briefRun is the age below which a pool does not wait for its workers' exit.
const briefRun = 500 * time.Millisecond

// Close kills the workers, and with them any running jobs.
//
// It waits for their exit, which puts their time and peak memory into this
// process's resource usage, unless the pool has lived so briefly that the
// kernel's tidying up would be a noticeable part of the whole run.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	workers := slices.Collect(maps.Keys(p.workers))
	p.mu.Unlock()
	for _, w := range workers {
		w.kill()
	}
	if time.Since(p.opened) > briefRun {
		p.lives.Wait()
	}
}

func (p *Pool) run(ctx context.Context, t task) error {
	select {
	case p.turns <- None{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// A worker that died while idle should cost no job. At worst all of them have.
	for tries := 0; ; tries++ {
		err := p.runOnce(ctx, t)
		if !errors.Is(err, errNotDelivered) || !errors.Is(err, errHungUp) || tries == p.config.Size {
			return err
		}
	}
}

func (p *Pool) runOnce(ctx context.Context, t task) error {
	w, err := p.take(t)
	if err != nil {
		return err
	}
	returned := false
	defer func() {
		if !returned { // The caller's OnProgress panicked in mid-job.
			w.kill()
		}
		p.putBack(w)
	}()
	err = w.run(ctx, t)
	returned = true
	return err
}

// take returns the worker best suited to t. The caller holds a turn.
func (p *Pool) take(t task) (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errClosed
	}
	p.idle = slices.DeleteFunc(p.idle, func(w *process) bool { return !w.alive() })
	holding := func(affinity string) int {
		return slices.IndexFunc(p.idle, func(w *process) bool { return w.affinities[t.kind] == affinity })
	}
	i := holding(t.affinity)
	if i < 0 {
		i = holding("")
	}
	// Displace another job's state only when no new worker may be started.
	var w *process
	if i < 0 && p.hasRoom() {
		w = p.spawn()
	} else {
		i = max(i, 0)
		w = p.idle[i]
		p.idle = slices.Delete(p.idle, i, i+1)
		if w.retirement != nil {
			w.retirement.Stop()
		}
	}
	w.affinities[t.kind] = t.affinity
	p.busy++
	return w, nil
}

func (p *Pool) putBack(w *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.busy--
	if w.alive() {
		p.idle = append(p.idle, w)
		w.retirement = time.AfterFunc(p.retireAfter, func() { p.retireIfLarge(w) })
	}
}

// retireIfLarge ends an idle worker that keeps much, such as a genome's truth.
func (p *Pool) retireIfLarge(w *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.Contains(p.idle, w) && sandbox.PrivateMemory(w.pid) > maxIdleMemory {
		w.kill()
	}
}

func (p *Pool) hasRoom() bool { return p.busy+len(p.idle) < p.config.Size }

// spawn needs the pool locked.
func (p *Pool) spawn() *process {
	w := newProcess(p.config)
	p.workers[w] = None{}
	p.lives.Go(func() {
		w.live()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.workers, w)
	})
	return w
}
