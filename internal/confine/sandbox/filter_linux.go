//go:build amd64 || arm64

package sandbox

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// The filter is assembled here because the seccomp libraries fill tables of
// system call names at start-up, which every run would pay for twice.

// rule allows a system call whose arguments meet all the conditions.
type rule struct {
	call uint32
	when []condition
}

// condition holds if the low half of argument arg, masked, equals want.
type condition struct{ arg, mask, want uint32 }

func equal(arg, want uint32) condition { return condition{arg, ^uint32(0), want} }

// Offsets into struct seccomp_data; see seccomp(2).
const (
	callOffset = 0
	archOffset = 4
	argsOffset = 16
)

// assemble returns a program that fails every call that no rule allows.
func assemble(rules []rule) []unix.SockFilter {
	arch := uint32(unix.AUDIT_ARCH_X86_64)
	if runtime.GOARCH == "arm64" {
		arch = unix.AUDIT_ARCH_AARCH64
	}
	program := []unix.SockFilter{
		// Another ABI gives the same numbers to other calls.
		load(archOffset), branch(arch, 1, 0), verdict(unix.SECCOMP_RET_KILL_PROCESS),
		// A filter cannot read clone3's flags. ENOSYS makes the C library use clone.
		load(callOffset), branch(unix.SYS_CLONE3, 0, 1), verdict(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)),
	}
	for _, r := range rules {
		// Each condition is three instructions; a mismatch skips those left and the verdict.
		program = append(program, branch(r.call, 0, 3*len(r.when)+1))
		for i, c := range r.when {
			program = append(program, load(argsOffset+8*c.arg), mask(c.mask), branch(c.want, 0, 3*(len(r.when)-i-1)+1))
		}
		program = append(program, verdict(unix.SECCOMP_RET_ALLOW))
		if len(r.when) > 0 {
			program = append(program, load(callOffset))
		}
	}
	return append(program, verdict(unix.SECCOMP_RET_ERRNO|uint32(unix.EPERM)))
}

func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

func mask(bits uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: bits}
}

func branch(value uint32, skipIfEqual, skipOtherwise int) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: uint8(skipIfEqual), Jf: uint8(skipOtherwise)}
}

func verdict(action uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
}
