package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Usage is read from Linux's /proc; see proc(5). It is 0 on other systems and for
// a process that has gone.

// PrivateMemory returns the bytes that a process has in memory, mapped files aside.
func PrivateMemory(pid int) int64 {
	resident, _ := memoryOf(strconv.Itoa(pid))
	return resident
}

// memoryOf returns a process's private bytes: those in memory, and all it may write.
func memoryOf(pid string) (resident, writable int64) {
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	var shared, unused int64
	if _, err := fmt.Sscan(string(statm), &unused, &resident, &shared, &unused, &unused, &writable); err != nil {
		return 0, 0
	}
	page := int64(os.Getpagesize())
	return (resident - shared) * page, writable * page
}

// treeUsage sums private memory and threads over a process and its descendants.
func treeUsage(root int) (memory int64, threads int) {
	// Fields of /proc/PID/stat, counted from the one after the command's name.
	const parentField, threadsField = 1, 17
	children, threadsOf := map[string][]string{}, map[string]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid := entry.Name()
		if _, err := strconv.Atoi(pid); err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > threadsField {
			children[fields[parentField]] = append(children[fields[parentField]], pid)
			threadsOf[pid], _ = strconv.Atoi(fields[threadsField])
		}
	}
	for tree := []string{strconv.Itoa(root)}; len(tree) > 0; tree = tree[1:] {
		resident, _ := memoryOf(tree[0])
		memory, threads = memory+resident, threads+threadsOf[tree[0]]
		tree = append(tree, children[tree[0]]...)
		delete(children, tree[0]) // Ids reused during the scan could form a cycle.
	}
	return memory, threads
}
