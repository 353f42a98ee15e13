package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
)

// Launcher runs other programs with no network, no environment of ours, a PID
// namespace of their own, and none of our files but those mounted.
type Launcher interface {
	// Run returns once the command has exited. It fails if the sandbox could not be
	// set up, ctx ended or a limit was passed, and not for the command's exit status.
	Run(ctx context.Context, command Command) (Exit, error)
	// Cleanup returns the command line, if one is needed, that ends what a command
	// of this name has left. Run it after Run, and also if this process dies first.
	Cleanup(name string) []string
}

// Command is a program to run in a sandbox. Its paths are those seen from inside.
type Command struct {
	// Name is unique to this run, and made of letters, digits and hyphens.
	Name string
	// Program is looked up on the sandbox's PATH. Empty means an image's entry point.
	Program string
	Args    []string
	// Env holds NAME=value pairs.
	Env    []string
	Dir    string
	Mounts []Mount
	Limits Limits
}

// Mount shows a file or folder of the host inside the sandbox.
type Mount struct {
	Host, Inside string
	Writable     bool
}

// Limits bound a command and all its descendants together.
type Limits struct {
	Time time.Duration
	// Memory is in bytes.
	Memory int64
	// Tasks counts processes and threads.
	Tasks int
}

// Exit is how a command ended by itself.
type Exit struct {
	// Status is 128 plus the signal's number for a command that a signal ended.
	Status int
	// Output is part of stdout and stderr. It is for the log alone.
	Output string
}

// Err returns the exit as an error for the log.
func (e Exit) Err() error { return fmt.Errorf("exit status %d: %s", e.Status, e.Output) }

const (
	usageInterval = 100 * time.Millisecond
	// outputGrace is how long the dying may keep their output open.
	outputGrace = 5 * time.Second
)

// supervise runs a launcher's own process, and kills its process group if ctx
// ends or the tree of processes passes a limit.
func supervise(ctx context.Context, cmd *exec.Cmd, limits Limits) (Exit, error) {
	runtime.LockOSThread() // The child dies with this thread.
	defer runtime.UnlockOSThread()
	var output Output
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr, cmd.WaitDelay = &output, &output, ChildAttributes(), outputGrace
	if err := cmd.Start(); err != nil {
		return Exit{}, unavailable(err)
	}
	pid := cmd.Process.Pid
	limited, release := Limit(ctx, limits.Time, usageInterval, func() error {
		memory, tasks := treeUsage(pid)
		switch {
		case memory > limits.Memory:
			return OutOfMemory(limits.Memory)
		case tasks > limits.Tasks:
			return fault.New(fault.LimitExceeded, "the job started more than its limit of %d processes and threads", limits.Tasks)
		}
		return nil
	})
	defer release()
	spare := context.AfterFunc(limited, func() { _ = syscall.Kill(-pid, syscall.SIGKILL) })
	err := cmd.Wait()
	switch spared := spare(); {
	case ctx.Err() != nil:
		return Exit{}, ctx.Err()
	case !spared:
		return Exit{}, context.Cause(limited)
	case cmd.ProcessState == nil:
		return Exit{}, err
	case !cmd.ProcessState.Exited():
		return Exit{}, fault.New(fault.WorkerDied, "the sandbox was killed during the job").Because(errors.Join(err, errors.New(output.String())))
	}
	return Exit{cmd.ProcessState.ExitCode(), output.String()}, nil
}

func unavailable(cause error) error {
	return fault.New(fault.EngineUnavailable, "the engine's sandbox could not be started; the server's log says why").Because(cause)
}
