package worker

import (
	"errors"
	"fmt"
	"net"
	"os"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
)

// A worker's command line is its name, its memory limit and its mode.
const (
	processName = "truthscore-worker"
	mustConfine = "must-confine"
	tryConfine  = "try-confine"
)

// mainCalled guards against a program that would start copies of itself without end.
var mainCalled atomic.Bool

// Main serves jobs and exits if this process is a worker, and else returns at
// once. Call it first in main, and in TestMain.
func Main() {
	if len(os.Args) != 3 || os.Args[0] != processName {
		mainCalled.Store(true)
		return
	}
	if err := serve(os.Args[1], os.Args[2]); !errors.Is(err, errHungUp) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// child is a worker's own side of the connection.
type child struct {
	conn    *net.UnixConn
	sending sync.Mutex
	// refusal answers every job if the worker had to be confined and is not.
	refusal error
}

func serve(memoryLimit, mode string) error {
	memory, err := strconv.ParseInt(memoryLimit, 10, 64)
	if err != nil {
		return err
	}
	var c child
	if c.conn, err = connect(os.Stdin); err != nil {
		return err
	}
	_ = os.WriteFile("/proc/self/comm", []byte(processName), 0) // Otherwise top shows "exe".
	sandbox.ExitWithParent()
	if err := sandbox.Confine(memory); err != nil && mode != tryConfine {
		c.refusal = fault.New(fault.EngineUnavailable, "workers cannot be confined here: %v", err).Because(err)
	}
	limitHeap(memory)
	for {
		idle := time.AfterFunc(freeAfter, freeMemory)
		job, files, err := receiveJob(c.conn)
		idle.Stop()
		if err != nil {
			return err
		}
		if err := c.send(c.run(job, files)); err != nil {
			return err
		}
		for _, file := range files {
			_ = file.Handle.Close() // It may be absent, or closed by the job.
		}
	}
}

// run returns the job's last frame.
func (c *child) run(job jobFrame, files []input.File) (t tag, value any) {
	if c.refusal != nil {
		return tagFailure, describe(c.refusal)
	}
	defer func() {
		if r := recover(); r != nil {
			t, value = tagPanic, describe(crashed(fmt.Errorf("panic: %v\n%s", r, debug.Stack())))
		}
	}()
	kind := handlers[job.Kind]
	kind.gc.apply()
	result, err := kind.run(job.Request, files, func(progress any) {
		if err := c.send(tagProgress, progress); err != nil {
			panic(err)
		}
	})
	if err != nil {
		return tagFailure, describe(err)
	}
	return tagResult, result
}

func (c *child) send(t tag, value any) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	return writeFrame(c.conn, t, value)
}

func crashed(cause error) error {
	return fault.New(fault.Internal, "the job failed on an internal error").Because(cause)
}
