package happy

import (
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
)

// janitor is a process that clears a job away when its input closes, which it
// does also if this process is killed.
type janitor struct {
	process *exec.Cmd
	input   io.Closer
	output  sandbox.Output
	log     *slog.Logger
}

// janitorScript takes the folder, and then the launcher's cleanup command. The
// job may have left folders that cannot be entered, and may still be dying.
const janitorScript = `read -r _
"$@" >/dev/null 2>&1
remove() { chmod -R u+rwX "$0" 2>/dev/null; rm -rf "$0"; }
remove 2>/dev/null || { sleep 1; remove; }`

// janitorPatience is how long a job waits for its janitor, who then goes on alone.
const janitorPatience = 30 * time.Second

func (w *workspace) hireJanitor(name string) (*janitor, error) {
	args := append([]string{"-c", janitorScript, filepath.Join(w.jobs(), name)}, w.launcher.Cleanup(name)...)
	j := &janitor{process: exec.Command("/bin/sh", args...), log: w.log}
	j.process.Stderr, j.process.SysProcAttr = &j.output, &syscall.SysProcAttr{Setsid: true}
	j.process.Env = append(os.Environ(), "PATH="+sandbox.SystemPath+":"+os.Getenv("PATH"))
	var err error
	if j.input, err = j.process.StdinPipe(); err != nil {
		return nil, err
	}
	return j, j.process.Start()
}

func (j *janitor) finish() {
	_ = j.input.Close() // Closing a pipe does not fail.
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := j.process.Wait(); err != nil {
			j.log.Warn("cannot remove a hap.py job folder", "error", err, "output", j.output.String())
		}
	}()
	select {
	case <-done:
	case <-time.After(janitorPatience):
		j.log.Warn("clearing away a hap.py job is taking long", "command", j.process.Args[3:])
	}
}
