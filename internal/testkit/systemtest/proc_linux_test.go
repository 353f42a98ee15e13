package systemtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// statusField returns a number from a process's status, or 0 if it is gone.
func statusField(pid int, name string) (value int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if _, rest, ok := strings.Cut(string(status), "\n"+name+":"); ok {
		value, _ = strconv.Atoi(strings.Fields(rest)[0])
	}
	return value
}

// alive is false for a zombie too, which has no memory.
func alive(pid int) bool { return statusField(pid, "VmRSS") > 0 }

// workers returns the server's child processes.
func (s *service) workers() []int { return childrenOf(s.cmd.Process.Pid) }

func childrenOf(parent int) (pids []int) {
	for _, path := range must(filepath.Glob("/proc/[0-9]*")) {
		if pid := must(strconv.Atoi(filepath.Base(path))); statusField(pid, "PPid") == parent {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (s *service) descriptors() int {
	return len(must(os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.cmd.Process.Pid))))
}

// mebibytes returns a figure of the server's memory, such as VmRSS.
func (s *service) mebibytes(field string) int { return statusField(s.cmd.Process.Pid, field) >> 10 }
