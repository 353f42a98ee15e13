package sandbox

import (
	"math"
	"syscall"

	"golang.org/x/sys/unix"
)

// Self returns a path that runs this very program, even after an upgrade has
// replaced its file.
func Self() (string, error) { return "/proc/self/exe", nil }

// ChildAttributes prepares to start a child that gets no stray descriptor, is
// out of reach of the terminal, and is killed when the calling thread ends. The
// caller must therefore stay locked to its thread while the child lives.
func ChildAttributes() *syscall.SysProcAttr {
	// Go marks its own descriptors; this covers those we inherited (Linux 5.11 on).
	_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

// ExitWithParent has nothing to add to [ChildAttributes] on Linux.
func ExitWithParent() {}
