package worker_test

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
	"github.com/truthscore/truthscore/internal/confine/worker"
)

var kept []byte

// keep holds on to as many MiB as it is asked, in place of what it held, and tells its process.
var keep = worker.Define("keep", worker.GC{Floor: 1 << 30}, func(job worker.Job[int, none]) (int, error) {
	kept = bytes.Repeat([]byte{1}, job.Request<<20)
	return os.Getpid(), nil
})

func waitForMemoryBelow(t *testing.T, pid int, limit int64) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); sandbox.PrivateMemory(pid) > limit; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the idle worker still holds %d MiB", sandbox.PrivateMemory(pid)>>20)
		}
	}
}

func TestAnIdleWorkerFreesItsGarbageAndStays(t *testing.T) {
	pool := newPool(t, worker.Config{Size: 1})
	pool.SetRetireAfter(time.Millisecond)
	pid := must(keep.Run(t.Context(), pool, worker.Call[int, none]{Request: 64}))
	must(keep.Run(t.Context(), pool, worker.Call[int, none]{Request: 1}))
	waitForMemoryBelow(t, pid, sandbox.PrivateMemory(pid)-32<<20)
	if next := must(keep.Run(t.Context(), pool, worker.Call[int, none]{})); next != pid {
		t.Error("the worker was replaced")
	}
}

func TestAnIdleWorkerThatKeepsMuchIsRetired(t *testing.T) {
	pool := newPool(t, worker.Config{Size: 1})
	pool.SetRetireAfter(time.Millisecond)
	waitForMemoryBelow(t, must(keep.Run(t.Context(), pool, worker.Call[int, none]{Request: 270})), 0)
	must(keep.Run(t.Context(), pool, worker.Call[int, none]{}))
}
