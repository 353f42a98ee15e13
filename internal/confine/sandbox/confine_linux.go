//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"golang.org/x/net/bpf"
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
	if err := install(rules(os.Getpid())); err != nil {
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

// install loads the filter. The library's own loader takes one policy, and does not
// notice a thread that was left out.
func install(rules []seccomp.SyscallGroup) error {
	instructions, err := assemble(rules)
	if err != nil {
		return err
	}
	filter, err := bpf.Assemble(instructions)
	if err != nil {
		return err
	}
	// Both calls must come from one thread; TSYNC then carries both to the rest.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := seccomp.SetNoNewPrivs(); err != nil {
		return fmt.Errorf("give up new privileges: %w", err)
	}
	// A raw instruction has the layout of the kernel's sock_filter.
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: (*unix.SockFilter)(unsafe.Pointer(&filter[0]))}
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
