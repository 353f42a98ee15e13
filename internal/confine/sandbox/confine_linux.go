//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Confine restricts every thread of the calling process, for good, to computing
// and to using the descriptors that it has or is sent. It can then open, connect
// to, execute, signal and trace nothing; such calls fail with EPERM.
//
// Once the process has taken another memory bytes, the kernel refuses it more;
// files mapped read-only do not count. The one request that crosses the
// line is still granted if it fills address space reserved before, as the Go
// heap's do, so the parent should also watch [PrivateMemory].
func Confine(memory int64) error {
	_, mapped := memoryOf("self") // Mostly untouched: stacks, and the race detector's tables.
	if err := lowerLimit(unix.RLIMIT_DATA, uint64(mapped+memory)); err != nil {
		return fmt.Errorf("limit memory: %w", err)
	}
	// A core file would put a round's secret truth on disk.
	if err := lowerLimit(unix.RLIMIT_CORE, 0); err != nil {
		return fmt.Errorf("forbid core files: %w", err)
	}
	if err := install(assemble(allowed(uint32(os.Getpid())))); err != nil {
		return fmt.Errorf("%w: %w", ErrUnsupported, err)
	}
	return nil
}

func lowerLimit(resource int, to uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	to = min(to, limit.Cur)
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: to, Max: to})
}

// allowed lists what the Go runtime, the C library's threads (under cgo and the
// race detector) and work on open files need.
func allowed(pid uint32) []rule {
	rules := []rule{
		// Shared anonymous memory and stacks escape RLIMIT_DATA, and so does memory
		// that is made read-only after it was filled.
		{unix.SYS_MMAP, []condition{{3, unix.MAP_SHARED | unix.MAP_GROWSDOWN, 0}, {2, unix.PROT_EXEC, 0}}},
		{unix.SYS_MMAP, []condition{{3, unix.MAP_ANONYMOUS | unix.MAP_GROWSDOWN, 0}, {2, unix.PROT_EXEC, 0}}},
		{unix.SYS_MPROTECT, []condition{equal(2, unix.PROT_READ|unix.PROT_WRITE)}},
		// Advice from 32 up includes poisoning physical pages, which root may do.
		{unix.SYS_MADVISE, []condition{{2, ^uint32(31), 0}}},
		// Threads, but no processes.
		{unix.SYS_CLONE, []condition{{0, unix.CLONE_THREAD, unix.CLONE_THREAD}}},
		{unix.SYS_TGKILL, []condition{equal(0, pid)}},
		// Other commands can aim SIGIO at another process, or lock a shared file.
		{unix.SYS_FCNTL, []condition{equal(1, unix.F_GETFL)}},
	}
	for _, call := range []uint32{
		unix.SYS_FUTEX, unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_SCHED_YIELD,
		unix.SYS_READ, unix.SYS_PREAD64, unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_WRITEV,
		unix.SYS_RECVMSG, unix.SYS_LSEEK, unix.SYS_FSTAT, unix.SYS_CLOSE,
		unix.SYS_MUNMAP, unix.SYS_BRK,
		unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EVENTFD2,
		unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK,
		unix.SYS_RESTART_SYSCALL, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ,
		unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_SCHED_GETAFFINITY,
		unix.SYS_CLOCK_GETTIME, unix.SYS_GETTIMEOFDAY, unix.SYS_GETRANDOM,
		unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
	} {
		rules = append(rules, rule{call: call})
	}
	return rules
}

func install(filter []unix.SockFilter) error {
	// Both calls must come from one thread; TSYNC then carries both to the rest.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("give up new privileges: %w", err)
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	thread, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	switch {
	case errno != 0:
		return fmt.Errorf("install the filter: %w", errno)
	case thread != 0:
		return fmt.Errorf("thread %d did not take the filter", thread)
	}
	return nil
}
