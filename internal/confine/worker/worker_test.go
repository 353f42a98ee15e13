package worker_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
)

type none = worker.None

func TestMain(m *testing.M) {
	worker.Main()
	os.Exit(m.Run())
}

func newPool(tb testing.TB, config worker.Config) *worker.Pool {
	tb.Helper()
	config.AllowUnconfined = runtime.GOOS != "linux"
	pool := worker.NewPool(config)
	tb.Cleanup(pool.Close)
	return pool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type sample struct {
	Text   string
	Floats map[string]float64
	Zero   *int
	Blob   []byte
}

var echo = worker.Define("echo", worker.GC{}, func(job worker.Job[sample, int]) (sample, error) {
	for i := range 3 {
		job.Report(i)
	}
	return job.Request, nil
})

func TestValuesAndProgressArriveIntact(t *testing.T) {
	sent := sample{
		Text:   "not UTF-8: \xff",
		Floats: map[string]float64{"nan": math.NaN(), "inf": math.Inf(1), "tenth": 0.1},
		Zero:   new(0),
		Blob:   bytes.Repeat([]byte("ACGT"), 1<<20),
	}
	var reports []int
	got := must(echo.Run(t.Context(), newPool(t, worker.Config{}), worker.Call[sample, int]{
		Request:    sent,
		OnProgress: func(i int) error { reports = append(reports, i); return nil },
	}))
	if diff := cmp.Diff(sent, got, cmpopts.EquateNaNs(), cmp.Comparer(bytes.Equal)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]int{0, 1, 2}, reports); diff != "" {
		t.Error(diff)
	}
}

// concatenate describes all files but the first, into the first.
var concatenate = worker.Define("concatenate", worker.GC{}, func(job worker.Job[none, none]) (none, error) {
	for _, file := range job.Files[1:] {
		var content []byte
		if file.Handle != nil {
			content = must(io.ReadAll(io.NewSectionReader(file.Handle, 0, must(file.Handle.Stat()).Size())))
		}
		must(fmt.Fprintln(job.Files[0].Handle, file.Name, file.ID, string(content)))
	}
	return none{}, nil
})

func TestManyFilesKeepTheirOrderAndLabels(t *testing.T) {
	dir := t.TempDir()
	out := must(os.Create(filepath.Join(dir, "out")))
	defer out.Close()
	files := []input.File{{Handle: out}, {Name: "absent"}}
	want := []byte("absent  \n")
	for i := range 600 {
		n := strconv.Itoa(i)
		handle := must(os.Create(filepath.Join(dir, n)))
		defer handle.Close()
		must(handle.WriteString("content" + n))
		files = append(files, input.File{Name: "name" + n, ID: "id" + n, Handle: handle})
		want = fmt.Appendf(want, "name%d id%d content%d\n", i, i, i)
	}
	must(concatenate.Run(t.Context(), newPool(t, worker.Config{}), worker.Call[none, none]{Files: files}))
	if diff := cmp.Diff(string(want), string(must(os.ReadFile(out.Name())))); diff != "" {
		t.Error(diff)
	}
}

type identity struct{ PID, Jobs int }

func (i *identity) run(worker.Job[none, none]) (identity, error) {
	i.PID = os.Getpid()
	i.Jobs++
	return *i, nil
}

var identify = worker.Define("identify", worker.GC{}, new(identity).run)

func ask(t *testing.T, pool *worker.Pool, affinity string) identity {
	t.Helper()
	who, err := identify.Run(t.Context(), pool, worker.Call[none, none]{Affinity: affinity})
	if err != nil {
		t.Fatalf("a sound job failed: %v (%v)", err, errors.Unwrap(err))
	}
	return who
}

func TestAffinityFindsTheWorkerWithTheState(t *testing.T) {
	pool := newPool(t, worker.Config{Size: 2})
	pool.Warm()
	a, b := ask(t, pool, "a").PID, ask(t, pool, "b").PID
	got := []identity{ask(t, pool, "b"), ask(t, pool, "a"), ask(t, pool, "c"), ask(t, pool, "a")}
	if diff := cmp.Diff([]identity{{b, 2}, {a, 2}, {b, 3}, {a, 3}}, got); diff != "" || a == b {
		t.Errorf("workers %d and %d: %s", a, b, diff)
	}
}

func TestConcurrentJobsShareThePoolsWorkers(t *testing.T) {
	pool := newPool(t, worker.Config{Size: 3})
	seen := make([]identity, 60)
	var jobs sync.WaitGroup
	for i := range seen {
		jobs.Go(func() {
			seen[i] = must(identify.Run(t.Context(), pool, worker.Call[none, none]{Affinity: strconv.Itoa(i % 5)}))
		})
	}
	jobs.Wait()
	workers, distinct := map[int]bool{}, map[identity]bool{}
	for _, who := range seen {
		workers[who.PID], distinct[who] = true, true
	}
	if len(workers) > 3 || len(distinct) != len(seen) {
		t.Errorf("%d workers gave %d distinct answers to %d jobs", len(workers), len(distinct), len(seen))
	}
}

// misbehave reports its process id and then does as it is told.
var misbehave = worker.Define("misbehave", worker.GC{}, func(job worker.Job[string, int]) ([]byte, error) {
	job.Report(os.Getpid())
	switch job.Request {
	case "fault":
		return nil, fault.At("query", 7, "100%% wrong").Because(errors.New("for the log"))
	case "error":
		return nil, errors.New("plain")
	case "panic":
		panic("oops")
	case "panic elsewhere":
		go panic("oops")
	case "exit":
		os.Exit(3)
	case "large result":
		return make([]byte, 2<<20), nil
	case "many allocations":
		return hoard(1 << 20), nil
	case "one allocation":
		return hoard(2 * testMemory), nil
	}
	time.Sleep(time.Hour)
	return nil, nil
})

const testMemory = 384 << 20

// hoard fills twice the memory limit, in blocks of the given size.
func hoard(size int) []byte {
	var kept [][]byte
	for range 2 * testMemory / size {
		block := make([]byte, size)
		for i := 0; i < size; i += 4096 {
			block[i] = 1
		}
		kept = append(kept, block)
	}
	time.Sleep(time.Minute)
	return kept[0][:1]
}

func awaitExit(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); syscall.Kill(pid, 0) == nil; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("process %d still exists", pid)
		}
	}
}

func TestAFailureCostsOneJob(t *testing.T) {
	for _, test := range []struct {
		how      string
		config   worker.Config
		want     fault.Reason
		survives bool
	}{
		{how: "fault", want: fault.MalformedFile, survives: true},
		{how: "error", want: fault.Internal, survives: true},
		{how: "panic", want: fault.Internal},
		{how: "panic elsewhere", want: fault.Internal},
		{how: "exit", want: fault.WorkerDied},
		{how: "hang", config: worker.Config{Timeout: 2 * time.Second}, want: fault.TimedOut},
		{how: "large result", config: worker.Config{MaxResult: 1 << 20}, want: fault.LimitExceeded},
		{how: "many allocations", config: worker.Config{Memory: testMemory}, want: fault.OutOfMemory},
		{how: "one allocation", config: worker.Config{Memory: testMemory}, want: fault.OutOfMemory},
	} {
		t.Run(test.how, func(t *testing.T) {
			if test.want == fault.OutOfMemory && runtime.GOOS != "linux" {
				t.Skip("memory is limited on Linux only")
			}
			t.Parallel()
			test.config.Size = 1
			pool := newPool(t, test.config)
			first := ask(t, pool, "").PID
			_, err := misbehave.Run(t.Context(), pool, worker.Call[string, int]{Request: test.how})
			if err == nil || fault.ReasonOf(err) != test.want {
				t.Fatalf("got %v (%v), want %s", err, errors.Unwrap(err), test.want)
			}
			if survived := ask(t, pool, "").PID == first; survived != test.survives {
				t.Errorf("the worker survived: %v", survived)
			}
			if !test.survives {
				awaitExit(t, first)
			}
		})
	}
}

func TestAFaultKeepsItsSentenceAndCause(t *testing.T) {
	_, err := misbehave.Run(t.Context(), newPool(t, worker.Config{}), worker.Call[string, int]{Request: "fault"})
	if got := fmt.Sprint(err, "; ", errors.Unwrap(err)); got != "query line 7: 100% wrong; for the log" {
		t.Error(got)
	}
}

func TestAnUnwantedJobIsKilled(t *testing.T) {
	pool := newPool(t, worker.Config{Size: 1})
	for _, want := range []error{context.Canceled, io.ErrClosedPipe} {
		ctx, cancel := context.WithCancel(t.Context())
		var pid int
		_, err := misbehave.Run(ctx, pool, worker.Call[string, int]{OnProgress: func(reported int) error {
			pid = reported
			if errors.Is(want, context.Canceled) {
				cancel()
				return nil
			}
			return want
		}})
		cancel()
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		awaitExit(t, pid)
		ask(t, pool, "")
	}
}

func TestADeathWhileIdleCostsNoJob(t *testing.T) {
	pool := newPool(t, worker.Config{Size: 1})
	for range 3 {
		pid := ask(t, pool, "").PID
		if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		awaitExit(t, pid)
	}
}

func TestADeathDuringDeliveryIsNeverInternal(t *testing.T) {
	pool := newPool(t, worker.Config{Size: 1})
	handle := must(os.Open(os.DevNull))
	defer handle.Close()
	call := worker.Call[none, none]{Files: slices.Repeat([]input.File{{Handle: handle}}, 1000)}
	for i := range 40 {
		victim := must(os.FindProcess(ask(t, pool, "").PID))
		var killer sync.WaitGroup
		killer.Go(func() {
			time.Sleep(time.Duration(i) * 20 * time.Microsecond)
			_ = victim.Kill()
		})
		if _, err := identify.Run(t.Context(), pool, call); err != nil && fault.ReasonOf(err) != fault.WorkerDied {
			t.Error(err)
		}
		killer.Wait()
		awaitExit(t, victim.Pid)
	}
}

func TestCloseEndsWorkersAndRefusesJobs(t *testing.T) {
	pool := newPool(t, worker.Config{})
	pid := ask(t, pool, "").PID
	pool.Close()
	awaitExit(t, pid)
	if pool.Check(t.Context()) == nil {
		t.Error("a closed pool ran a job")
	}
}

// collections allocates so many megabytes of garbage and counts the collections.
var collections = worker.Define("collections", worker.GC{}, func(job worker.Job[int, none]) (uint32, error) {
	for range job.Request {
		runtime.KeepAlive(make([]byte, 1<<20))
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.NumGC, nil
})

func TestOnlyALargeJobCollectsGarbage(t *testing.T) {
	pool := newPool(t, worker.Config{Size: 1})
	if n := must(collections.Run(t.Context(), pool, worker.Call[int, none]{Request: 40})); n != 0 {
		t.Errorf("%d collections in 40 MB", n)
	}
	if n := must(collections.Run(t.Context(), pool, worker.Call[int, none]{Request: 300})); n == 0 || n > 10 {
		t.Errorf("%d collections in 340 MB", n)
	}
}

func BenchmarkColdJob(b *testing.B) {
	for b.Loop() {
		pool := newPool(b, worker.Config{})
		must(identify.Run(b.Context(), pool, worker.Call[none, none]{}))
		pool.Close()
	}
}

func BenchmarkWarmJob(b *testing.B) {
	pool := newPool(b, worker.Config{})
	for b.Loop() {
		must(identify.Run(b.Context(), pool, worker.Call[none, none]{}))
	}
}
