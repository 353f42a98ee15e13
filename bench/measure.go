package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// measurement is a median wall time and a peak of resident memory, in bytes.
type measurement struct {
	wall   time.Duration
	memory int64
}

func (m measurement) String() string {
	if m.wall < time.Second {
		return fmt.Sprintf("%s ms | %d MB", rounded(m.wall.Seconds()*1000), m.memory/1e6)
	}
	return fmt.Sprintf("%s s | %d MB", rounded(m.wall.Seconds()), m.memory/1e6)
}

func rounded(x float64) string {
	if x < 100 {
		return fmt.Sprintf("%.3g", x)
	}
	return fmt.Sprintf("%.0f", x)
}

// median runs measure once to warm the page cache and watch memory, which costs
// time, and then for the wall time. A long run is watched so seldom that it serves for both.
func (b *bench) median(measure func(watchMemory bool) (measurement, error)) (measurement, error) {
	first, err := measure(true)
	if first.wall > b.Once {
		return first, err
	}
	runs := b.Runs
	if first.wall < time.Second {
		runs *= 3
	}
	var walls []time.Duration
	for err == nil && len(walls) < runs {
		var m measurement
		m, err = measure(false)
		walls = append(walls, m.wall)
	}
	if err != nil {
		return measurement{}, err
	}
	slices.Sort(walls)
	return measurement{wall: walls[len(walls)/2], memory: first.memory}, nil
}

func (b *bench) timeCommand(command ...string) (measurement, error) {
	return b.median(func(watchMemory bool) (measurement, error) {
		return runOnce(exec.Command(command[0], command[1:]...), watchMemory)
	})
}

// runOnce times a command. The memory is that of its process tree and of the others'.
func runOnce(cmd *exec.Cmd, watchMemory bool, others ...int) (m measurement, err error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return m, err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for watchMemory && len(done) == 0 {
		m.memory = max(m.memory, residentMemory(append(others, cmd.Process.Pid)))
		time.Sleep(min(time.Millisecond+time.Since(start)/100, 20*time.Millisecond))
	}
	if err := <-done; err != nil {
		return m, fmt.Errorf("%v: %w\n%s", cmd, err, &stderr)
	}
	m.wall = time.Since(start)
	return m, nil
}

// residentMemory sums the resident sets of process trees, from Linux's /proc. A
// page that two processes share counts twice.
func residentMemory(pids []int) (total int64) {
	for ; len(pids) > 0; pids = pids[1:] {
		var size, resident int64
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pids[0]))
		if _, err := fmt.Sscan(string(statm), &size, &resident); err == nil {
			total += resident * int64(os.Getpagesize())
		}
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pids[0]))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				pid, _ := strconv.Atoi(child)
				pids = append(pids, pid)
			}
		}
	}
	return total
}
