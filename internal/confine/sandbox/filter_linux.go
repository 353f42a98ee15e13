//go:build amd64 || arm64

package sandbox

import (
	seccomp "github.com/elastic/go-seccomp-bpf"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// freeCalls are what the Go runtime, the C library's threads (under cgo and the race
// detector) and work on open files need, with any arguments.
var freeCalls = []string{
	"futex", "nanosleep", "clock_nanosleep", "sched_yield",
	"read", "pread64", "write", "pwrite64", "writev", "recvmsg", "lseek", "fstat", "close",
	"munmap", "brk",
	"epoll_create1", "epoll_ctl", "epoll_pwait", "eventfd2",
	"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack",
	"restart_syscall", "set_robust_list", "rseq",
	"getpid", "gettid", "sched_getaffinity",
	"clock_gettime", "gettimeofday", "getrandom",
	"exit", "exit_group",
}

// rules returns what the process with the given id may call.
func rules(pid int) []seccomp.SyscallGroup {
	notExecutable := argument(2, seccomp.BitsNotSet, unix.PROT_EXEC)
	return []seccomp.SyscallGroup{
		{Names: freeCalls, Action: seccomp.ActionAllow},
		// Shared anonymous memory and stacks escape RLIMIT_DATA, and so does memory
		// that is made read-only after it was filled.
		allow("mmap", notExecutable, argument(3, seccomp.BitsNotSet, unix.MAP_SHARED|unix.MAP_GROWSDOWN)),
		allow("mmap", notExecutable, argument(3, seccomp.BitsNotSet, unix.MAP_ANONYMOUS|unix.MAP_GROWSDOWN)),
		allow("mprotect", argument(2, seccomp.Equal, unix.PROT_READ|unix.PROT_WRITE)),
		// Advice from 32 up includes poisoning physical pages, which root may do.
		allow("madvise", argument(2, seccomp.LessThan, 32)),
		// It may start threads, but no processes.
		allow("clone", argument(0, seccomp.BitsSet, unix.CLONE_THREAD)),
		allow("tgkill", argument(0, seccomp.Equal, uint64(pid))),
		// Other commands can aim SIGIO at another process, or lock a shared file.
		allow("fcntl", argument(1, seccomp.Equal, unix.F_GETFL)),
		// A filter cannot read clone3's flags. ENOSYS makes the C library use clone.
		{Names: []string{"clone3"}, Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS)},
	}
}

func allow(call string, conditions ...seccomp.Condition) seccomp.SyscallGroup {
	return seccomp.SyscallGroup{
		NamesWithCondtions: []seccomp.NameWithConditions{{Name: call, Conditions: conditions}}, Action: seccomp.ActionAllow,
	}
}

func argument(index uint32, operation seccomp.Operation, value uint64) seccomp.Condition {
	return seccomp.Condition{Argument: index, Operation: operation, Value: value}
}

// assemble returns a program that fails, with EPERM, every call that no rule covers.
//
// Each rule is a policy of its own. Within one policy, go-seccomp-bpf 1.6 does not load
// the call's number again after a condition has failed: it takes the argument for the
// number, so that a chosen argument passes as any later call. The policies are joined
// by dropping the default action, their last instruction, from all but the last.
func assemble(rules []seccomp.SyscallGroup) (program []bpf.Instruction, _ error) {
	for i := range rules {
		policy := seccomp.Policy{DefaultAction: seccomp.ActionErrno, Syscalls: rules[i : i+1]}
		instructions, err := policy.Assemble()
		if err != nil {
			return nil, err
		}
		program = append(program[:max(len(program)-1, 0)], instructions...)
	}
	return program, nil
}
