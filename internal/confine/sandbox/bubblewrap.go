package sandbox

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
)

// Bubblewrap is a [Launcher] for programs installed on this machine.
//
// Besides its mounts, a command sees /proc, a few devices and, read-only, the
// system's programs and libraries. Memory and tasks are limited twice, since
// cgroups need privileges: by rlimits, which bind each process alone and do not
// stop root's tasks, and by watching the whole tree's usage.
type Bubblewrap struct {
	bwrap string
	view  []string
}

// systemPaths is what programs need of the system. Most of /etc is left out
// because it holds secrets.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/java*", "/etc/python*",
}

// NewBubblewrap returns a launcher that also shows the readOnly paths that exist,
// in place, less any hidden folders under them. It fails, saying what to do, if
// bubblewrap is missing or cannot work here.
func NewBubblewrap(ctx context.Context, readOnly, hidden []string) (*Bubblewrap, error) {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, fault.New(fault.EngineUnavailable, "bwrap is not on PATH; install bubblewrap (apt install bubblewrap)")
	}
	var shown []string
	for _, pattern := range systemPaths {
		matches, _ := filepath.Glob(pattern) // The patterns are well formed.
		shown = append(shown, matches...)
	}
	shown = append(shown, readOnly...)
	b := &Bubblewrap{bwrap: bwrap}
	for _, path := range shown {
		b.view = append(b.view, "--ro-bind-try", path, path)
	}
	for _, folder := range hidden {
		for _, path := range shown {
			if relative, err := filepath.Rel(path, folder); err == nil && filepath.IsLocal(relative) {
				b.view = append(b.view, "--tmpfs", folder, "--remount-ro", folder)
				break
			}
		}
	}
	trial := Command{Program: "true", Dir: "/", Limits: Limits{time.Minute, 1 << 30, 1 << 12}}
	exit, err := supervise(ctx, b.command(trial), trial.Limits)
	if err == nil && exit.Status != 0 {
		err = fault.New(fault.EngineUnavailable,
			"bubblewrap cannot make a sandbox here (%s); it needs unprivileged user namespaces, and prlimit from util-linux. "+
				"On Ubuntu 24.04 and later, AppArmor withholds those namespaces: as root, write "+
				"`abi <abi/4.0>, profile bwrap %s flags=(unconfined) { userns, }` to /etc/apparmor.d/bwrap "+
				"and run `apparmor_parser -r /etc/apparmor.d/bwrap`", strings.TrimSpace(exit.Output), bwrap)
	}
	return b, err
}

// Run implements [Launcher].
func (b *Bubblewrap) Run(ctx context.Context, c Command) (Exit, error) {
	exit, err := supervise(ctx, b.command(c), c.Limits)
	if exit.Status != 0 && (strings.HasPrefix(exit.Output, "bwrap: ") || strings.HasPrefix(exit.Output, "prlimit: ")) {
		return Exit{}, unavailable(exit.Err())
	}
	return exit, err
}

// Cleanup implements [Launcher]. A PID namespace leaves nothing behind.
func (*Bubblewrap) Cleanup(string) []string { return nil }

func (b *Bubblewrap) command(c Command) *exec.Cmd {
	// There is no --new-session: bwrap has one already, and the namespace's first
	// process must stay in the group that supervise kills.
	args := []string{"--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"}
	// Mounts come first, so that one on /tmp covers no program installed there.
	for _, m := range c.Mounts {
		bind := "--ro-bind"
		if m.Writable {
			bind = "--bind"
		}
		args = append(args, bind, m.Host, m.Inside)
	}
	args = append(args, b.view...)
	// These two are in memory, which files written there would take unseen.
	args = append(args, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", c.Dir, "--",
		"prlimit", fmt.Sprint("--data=", c.Limits.Memory), fmt.Sprint("--nproc=", c.Limits.Tasks), "--core=0", "--", c.Program)
	cmd := exec.Command(b.bwrap, append(args, c.Args...)...)
	cmd.Env = append([]string{"PATH=" + SystemPath}, c.Env...)
	return cmd
}

// SystemPath is the PATH under bubblewrap of a command that sets none.
const SystemPath = "/usr/local/bin:/usr/bin:/bin"
