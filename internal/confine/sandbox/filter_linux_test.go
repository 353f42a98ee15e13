//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

const testPID = 4321

// mayCall states the filter's rules a second time, by number and without BPF.
func mayCall(call uint32, args [6]uint64) bool {
	switch call {
	case unix.SYS_MMAP:
		sharedAnonymous := args[3]&unix.MAP_SHARED != 0 && args[3]&unix.MAP_ANONYMOUS != 0
		return args[2]&unix.PROT_EXEC == 0 && args[3]&unix.MAP_GROWSDOWN == 0 && !sharedAnonymous
	case unix.SYS_MPROTECT:
		return args[2] == unix.PROT_READ|unix.PROT_WRITE
	case unix.SYS_MADVISE:
		return args[2] < 32
	case unix.SYS_CLONE:
		return args[0]&unix.CLONE_THREAD != 0
	case unix.SYS_TGKILL:
		return args[0] == testPID
	case unix.SYS_FCNTL:
		return args[1] == unix.F_GETFL
	}
	return slices.Contains([]uint32{
		unix.SYS_FUTEX, unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_SCHED_YIELD,
		unix.SYS_READ, unix.SYS_PREAD64, unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_WRITEV,
		unix.SYS_RECVMSG, unix.SYS_LSEEK, unix.SYS_FSTAT, unix.SYS_CLOSE, unix.SYS_MUNMAP, unix.SYS_BRK,
		unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EVENTFD2,
		unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK,
		unix.SYS_RESTART_SYSCALL, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ,
		unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_SCHED_GETAFFINITY,
		unix.SYS_CLOCK_GETTIME, unix.SYS_GETTIMEOFDAY, unix.SYS_GETRANDOM, unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
	}, call)
}

// seccompData lays out seccomp(2)'s struct for package bpf's machine, which reads
// each 32-bit word as big-endian.
func seccompData(call uint32, abi arch.AuditArch, args [6]uint64) (data []byte) {
	words := []uint32{call, uint32(abi), 0, 0}
	for _, arg := range args {
		words = append(words, uint32(arg), uint32(arg>>32))
	}
	for _, word := range words {
		data = binary.BigEndian.AppendUint32(data, word)
	}
	return data
}

// The filter runs in an emulator here, so no system call is made.
func TestTheFilterAllowsExactlyItsRules(t *testing.T) {
	program, err := assemble(rules(testPID))
	if err != nil {
		t.Fatal(err)
	}
	machine, err := bpf.NewVM(program)
	if err != nil {
		t.Fatal(err)
	}
	host, _ := arch.GetInfo("")
	guarded := []uint32{unix.SYS_MMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_CLONE, unix.SYS_TGKILL, unix.SYS_FCNTL}
	// Arguments that equal a call's number show a filter that confuses the two.
	values := slices.Concat(guarded, []uint32{
		0, 1, 2, 3, 7, 31, 32, 100, testPID, unix.SYS_CLONE3, unix.CLONE_THREAD, unix.MAP_GROWSDOWN, unix.MAP_SHARED | unix.MAP_ANONYMOUS,
	})
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() uint64 { return uint64(values[random.IntN(len(values))]) }
	for call := range uint32(600) {
		tries := 5
		if slices.Contains(guarded, call) {
			tries = 5000
		}
		for range tries {
			var args [6]uint64
			for i := range args {
				args[i] = pick() | pick()<<32*uint64(random.IntN(2))
			}
			want := unix.SECCOMP_RET_ERRNO | int(unix.EPERM)
			if mayCall(call, args) {
				want = unix.SECCOMP_RET_ALLOW
			} else if call == unix.SYS_CLONE3 {
				want = unix.SECCOMP_RET_ERRNO | int(unix.ENOSYS)
			}
			if got, err := machine.Run(seccompData(call, host.ID, args)); got != want {
				t.Fatalf("call %d with %x: got %#x, want %#x (%v)", call, args, got, want, err)
			}
			// Other ABIs give the same numbers to other calls.
			for _, foreign := range [][]byte{seccompData(call, arch.I386.ID, args), seccompData(call|uint32(arch.X32.SeccompMask), host.ID, args)} {
				if got, _ := machine.Run(foreign); got&unix.SECCOMP_RET_ACTION_FULL != unix.SECCOMP_RET_ERRNO {
					t.Fatalf("call %d of another ABI: got %#x", call, got)
				}
			}
		}
	}
}
