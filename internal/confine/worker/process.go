package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
	"github.com/truthscore/truthscore/internal/files/input"
)

// memoryCheckInterval bounds how far a worker gets past its memory limit within
// one allocation; see [sandbox.Confine].
const memoryCheckInterval = 20 * time.Millisecond

// task is a call with its types erased.
type task struct {
	kind, affinity       string
	request              []byte
	files                []input.File
	onProgress, onResult func(body []byte) error
}

// process is the pool's side of one worker.
type process struct {
	config Config
	// affinities holds, by kind, that of the last job. The pool's lock guards it.
	affinities map[string]string
	// retirement runs out if the worker stays idle. The pool's lock guards it.
	retirement *time.Timer

	started  chan None // Closed once the next three fields are set.
	startErr error
	pid      int
	conn     *net.UnixConn

	exited chan None // Closed once the next two fields are set.
	status syscall.WaitStatus
	output sandbox.Output

	mu     sync.Mutex
	killed bool
}

func newProcess(config Config) *process {
	return &process{config: config, affinities: map[string]string{}, started: make(chan None), exited: make(chan None)}
}

// live starts the worker and returns when it has been reaped.
func (p *process) live() {
	defer close(p.exited)
	runtime.LockOSThread() // The worker dies with this thread.
	defer runtime.UnlockOSThread()
	output, err := p.start()
	p.startErr = err
	close(p.started)
	if err != nil {
		return
	}
	defer output.Close()
	_, _ = io.Copy(&p.output, output) // However it ends, so does the worker.
	checkForRace(p.output.String())
	p.kill()
	for {
		if _, err := syscall.Wait4(p.pid, &p.status, 0, nil); !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}

// start returns the read end of the worker's stdout and stderr. It does without
// os/exec, whose first use costs an extra process to probe the kernel.
func (p *process) start() (*os.File, error) {
	if !mainCalled.Load() {
		return nil, errors.New("this program did not call worker.Main")
	}
	self, err := sandbox.Self()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	if p.conn, err = connect(ours); err != nil {
		return nil, err
	}
	output, outputSink, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, p.conn.Close())
	}
	defer outputSink.Close()
	mode := mustConfine
	if p.config.AllowUnconfined {
		mode = tryConfine
	}
	p.pid, err = syscall.ForkExec(self, []string{processName, strconv.FormatInt(p.config.Memory, 10), mode}, &syscall.ProcAttr{
		Dir:   "/",
		Env:   environment,
		Files: []uintptr{theirs.Fd(), outputSink.Fd(), outputSink.Fd()},
		Sys:   sandbox.ChildAttributes(),
	})
	if err != nil {
		return nil, errors.Join(err, p.conn.Close(), output.Close())
	}
	return output, nil
}

func socketPair() (a, b *os.File, err error) {
	// macOS cannot create sockets close-on-exec, so keep forks out meanwhile.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	return os.NewFile(uintptr(pair[0]), "pool"), os.NewFile(uintptr(pair[1]), "worker"), nil
}

// kill does not wait for the exit. Only its first call signals, and live makes
// one before it reaps, so the signal never meets a reused process id.
func (p *process) kill() {
	<-p.started
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.killed && p.startErr == nil {
		_ = syscall.Kill(p.pid, syscall.SIGKILL) // A child that is not yet reaped can always be signalled.
		_ = p.conn.Close()
	}
	p.killed = true
}

func (p *process) alive() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return !p.killed
}

// errNotDelivered marks a job that its worker did not live to read.
var errNotDelivered = errors.New("the job was not delivered")

// run runs one job within the limits. It kills a worker that is unfit for another.
func (p *process) run(ctx context.Context, t task) error {
	if <-p.started; p.startErr != nil {
		p.kill()
		return fmt.Errorf("start a worker: %w", p.startErr)
	}
	limited, release := sandbox.Limit(ctx, p.config.Timeout, memoryCheckInterval, func() error {
		if sandbox.PrivateMemory(p.pid) > p.config.Memory {
			return sandbox.OutOfMemory(p.config.Memory)
		}
		return nil
	})
	defer release()
	spare := context.AfterFunc(limited, p.kill)
	outcome, err := p.exchange(t)
	if spare() && err == nil {
		return outcome
	}
	p.kill()
	switch {
	case err == nil:
		return outcome
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return context.Cause(limited)
	case errors.Is(err, errHungUp):
		return p.causeOfDeath(err)
	default:
		return err
	}
}

// exchange returns the job's own error as outcome, and as err one that leaves
// the worker or the connection in an unknown state.
func (p *process) exchange(t task) (outcome, err error) {
	if err := sendJob(p.conn, t); err != nil {
		return nil, fmt.Errorf("%w: %w", errNotDelivered, err)
	}
	for {
		tag, body, err := readFrame(p.conn, p.config.MaxResult)
		if errors.Is(err, syscall.ECONNRESET) { // It left bytes unread.
			return nil, fmt.Errorf("%w: %w", errNotDelivered, err)
		} else if err != nil {
			return nil, err
		}
		switch tag {
		case tagProgress:
			if err := t.onProgress(body); err != nil {
				return nil, err
			}
		case tagResult:
			return nil, t.onResult(body)
		case tagFailure, tagPanic:
			var failure failureFrame
			if err := decode(body, &failure); err != nil {
				return nil, err
			}
			if tag == tagPanic {
				return nil, failure.err()
			}
			return failure.err(), nil
		default:
			return nil, fmt.Errorf("a worker sent a frame with tag %d", tag)
		}
	}
}
