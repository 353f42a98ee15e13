package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/truthscore/truthscore/internal/testkit/synth"
)

// pythonWorkloads time Python with no server to run, each beside what it should keep up with.
func (b *bench) pythonWorkloads() []workload {
	if b.Python == "" {
		return nil
	}
	typical := b.typicalRound()
	return []workload{
		callsets("real, first score in a new Python", b.public("round-hg002-chr20-5mb"), "bcftools-default", b.firstScore,
			func(*round, string) (*peer, error) { return b.timePeer("import grpc", b.Python, "-c", "import grpc") }),
		callsets("round, later scores on Python's private server", typical, "q1", b.laterScores, b.laterScoresOnServer),
		{"10M reads, on Python's private server", b.privateTable},
	}
}

// privatePython returns a Python command whose private server is the binary to time.
func (b *bench) privatePython(arguments ...string) *exec.Cmd {
	cmd := exec.Command(b.Python, arguments...)
	cmd.Env = append(os.Environ(), "PYTHONPATH=client/python/src", "TRUTHSCORE_SERVER=", "TRUTHSCORE_PRIVATE_SERVER=1",
		"TRUTHSCORE_STATE_DIR="+filepath.Join(b.Dir, "python-state"),
		"PATH="+filepath.Dir(b.Binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}

// timeAsPrinted runs a script that prints the time to report.
func timeAsPrinted(cmd *exec.Cmd, watchMemory bool, others ...int) (measurement, error) {
	var printed bytes.Buffer
	cmd.Stdout = &printed
	m, err := runOnce(cmd, watchMemory, others...)
	if err == nil {
		m.wall, err = time.ParseDuration(strings.TrimSpace(printed.String()))
	}
	return m, err
}

// firstScore runs from the interpreter's start to its exit.
func (b *bench) firstScore(r *round, query string) (measurement, error) {
	return b.median(func(watchMemory bool) (measurement, error) {
		return runOnce(b.privatePython("bench/happy_scorer.py", r.dir, r.region, r.query(query)), watchMemory)
	})
}

func laterScoresScript(r *round) []string {
	return append([]string{"bench/happy_scorer.py", "--later", r.dir, r.region}, r.batch()...)
}

func (b *bench) laterScores(r *round, _ string) (measurement, error) {
	return b.median(func(watchMemory bool) (measurement, error) {
		return timeAsPrinted(b.privatePython(laterScoresScript(r)...), watchMemory)
	})
}

func (b *bench) laterScoresOnServer(r *round, _ string) (*peer, error) {
	m, err := b.timeOnServer(func(client func(...string) *exec.Cmd, server int, watchMemory bool) (measurement, error) {
		return timeAsPrinted(client(append([]string{b.Python}, laterScoresScript(r)...)...), watchMemory, server)
	})
	return &peer{"a running server", m}, err
}

// privateTable includes the private server's start, but not Python's or the import.
func (b *bench) privateTable() (*row, error) {
	dir, err := b.reads("reads", synth.TableOptions{Reads: 10_000_000})()
	if err != nil {
		return nil, err
	}
	taxdump, reads := filepath.Join(dir, "taxdump"), filepath.Join(dir, "reads")
	ours, err := b.median(func(watchMemory bool) (measurement, error) {
		return timeAsPrinted(b.privatePython("bench/annotations.py", taxdump, reads), watchMemory)
	})
	if err != nil {
		return nil, err
	}
	theirs, err := b.annotations(b.timeCommand)(taxdump, reads)
	return &row{ours, &peer{"the command", theirs}}, err
}
