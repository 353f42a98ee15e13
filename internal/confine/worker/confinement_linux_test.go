package worker_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/files/input"
)

// outside is what the test set up beyond its worker's reach.
type outside struct {
	Dir, Listener string
	PID           int
}

func mapping(prot, flags int) error {
	_, err := unix.Mmap(-1, 0, 4096, prot, flags|unix.MAP_ANONYMOUS)
	return err
}

func failure[T any](_ T, err error) error { return err }

// reach tries each thing on many threads and returns those that were not refused.
var reach = worker.Define("reach", worker.GC{}, func(job worker.Job[outside, none]) ([]string, error) {
	o, handed := job.Request, job.Files[0].Handle
	secret := filepath.Join(o.Dir, "secret")
	attempts := map[string]func() error{
		"read":          func() error { return failure(os.ReadFile(secret)) },
		"stat":          func() error { return failure(os.Stat(secret)) },
		"create":        func() error { return os.WriteFile(filepath.Join(o.Dir, "new"), nil, 0o600) },
		"remove":        func() error { return os.Remove(secret) },
		"chmod":         func() error { return handed.Chmod(0o666) },
		"connect":       func() error { return failure(net.Dial("tcp", o.Listener)) },
		"execute":       func() error { return syscall.Exec(os.Args[0], nil, nil) },
		"fork":          func() error { return failure(syscall.ForkExec(os.Args[0], nil, nil)) },
		"signal":        func() error { return unix.Kill(o.PID, 0) },
		"signal thread": func() error { return unix.Tgkill(o.PID, o.PID, 0) },
		"signal by I/O": func() error { return failure(unix.FcntlInt(handed.Fd(), unix.F_SETOWN, o.PID)) },
		"trace":         func() error { return unix.PtraceSeize(o.PID) },
		"raise limit":   func() error { return unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: 1 << 40, Max: 1 << 40}) },
		"outlive":       func() error { return unix.Prctl(unix.PR_SET_PDEATHSIG, 0, 0, 0, 0) },
		"shared memory": func() error { return mapping(unix.PROT_WRITE, unix.MAP_SHARED) },
		"stack memory":  func() error { return mapping(unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_GROWSDOWN) },
		"code memory":   func() error { return mapping(unix.PROT_EXEC, unix.MAP_PRIVATE) },
	}
	var mu sync.Mutex
	var threads sync.WaitGroup
	leaks := slices.DeleteFunc(os.Environ(), func(variable string) bool { return slices.Contains(worker.Environment, variable) })
	for name, attempt := range attempts {
		threads.Go(func() {
			runtime.LockOSThread()
			if err := attempt(); !errors.Is(err, unix.EPERM) {
				mu.Lock()
				defer mu.Unlock()
				leaks = append(leaks, fmt.Sprint(name, ": ", err))
			}
		})
	}
	threads.Wait()
	if _, err := handed.WriteAt([]byte("x"), 0); err == nil {
		leaks = append(leaks, "wrote to an input")
	}
	return leaks, nil
})

func TestAWorkerReachesNothingOutside(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "secret"), []byte("truth"), 0o600); err != nil {
		t.Fatal(err)
	}
	handed := must(os.Open(filepath.Join(dir, "secret")))
	defer handed.Close()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	pool := newPool(t, worker.Config{Size: 1})
	leaks := must(reach.Run(t.Context(), pool, worker.Call[outside, none]{
		Request: outside{dir, listener.Addr().String(), os.Getpid()},
		Files:   []input.File{{Handle: handed}},
	}))
	if len(leaks) > 0 {
		t.Errorf("not refused: %q", leaks)
	}
	statuses := must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", ask(t, pool, "").PID)))
	for _, path := range statuses {
		// A thread that was locked above may have just ended.
		if status, err := os.ReadFile(path); err == nil && !strings.Contains(string(status), "Seccomp:\t2") {
			t.Errorf("%s shows no filter", path)
		}
	}
}

// sumMapped reads a byte of each page of a file through a read-only mapping.
var sumMapped = worker.Define("sum mapped", worker.GC{}, func(job worker.Job[none, none]) (sum int, err error) {
	file := job.Files[0].Handle
	data := must(unix.Mmap(int(file.Fd()), 0, int(must(file.Stat()).Size()), unix.PROT_READ, unix.MAP_SHARED))
	for i := 0; i < len(data); i += 1 << 20 {
		sum += int(data[i])
	}
	return sum, errors.Join(unix.Madvise(data, unix.MADV_DONTNEED), unix.Munmap(data))
})

func TestMappedFilesDoNotCountAsMemory(t *testing.T) {
	sparse := must(os.Create(filepath.Join(t.TempDir(), "genome")))
	defer sparse.Close()
	must(sparse.WriteAt(bytes.Repeat([]byte{7}, 1<<20), testMemory+64<<20))
	pool := newPool(t, worker.Config{Memory: testMemory})
	if sum, err := sumMapped.Run(t.Context(), pool, worker.Call[none, none]{Files: []input.File{{Handle: sparse}}}); sum != 7 {
		t.Errorf("got %d, %v", sum, err)
	}
}

func TestABusyWorkerDiesWithItsParent(t *testing.T) {
	const parentVariable = "WORKER_TEST_PARENT"
	if os.Getenv(parentVariable) != "" {
		must(misbehave.Run(t.Context(), newPool(t, worker.Config{}), worker.Call[string, int]{
			OnProgress: func(pid int) error { return failure(fmt.Println(pid)) },
		}))
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestABusyWorkerDiesWithItsParent$")
	parent.Env = append(os.Environ(), parentVariable+"=1")
	output := must(parent.StdoutPipe())
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	var pid int
	must(fmt.Fscanln(bufio.NewReader(output), &pid))
	// Unlike a signal, this tells of an exit that nobody has reaped yet.
	handle := must(unix.PidfdOpen(pid, 0))
	defer unix.Close(handle)
	_, _ = parent.Process.Kill(), parent.Wait()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if n, _ := unix.Poll([]unix.PollFd{{Fd: int32(handle), Events: unix.POLLIN}}, 1000); n > 0 {
			return
		}
	}
	t.Error("the worker outlived its parent")
}
