package happy

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
)

// workspace is the folder of jobs and prepared references, which servers may share:
//
//	lock            held briefly, to add, take or remove a folder below
//	jobs/NAME/      one run's files; its own lock is held while its server lives
//	references/     see [cache]
type workspace struct {
	dir       string
	temporary bool
	launcher  sandbox.Launcher
	log       *slog.Logger
}

func openWorkspace(stateDir string, log *slog.Logger) (*workspace, error) {
	dir, err := filepath.Abs(filepath.Join(stateDir, "happy"))
	w := &workspace{dir: dir, log: log}
	if err == nil && stateDir != "" {
		if err = w.makeFolders(); err == nil {
			return w, nil
		}
		log.Warn("cannot write to the state folder; references are prepared for hap.py anew after each start", "error", err)
	}
	if w.dir, err = os.MkdirTemp("", "truthscore-happy-"); err != nil {
		return nil, err
	}
	w.temporary = true
	return w, w.makeFolders()
}

func (w *workspace) jobs() string       { return filepath.Join(w.dir, "jobs") }
func (w *workspace) references() string { return filepath.Join(w.dir, "references") }

func (w *workspace) makeFolders() error {
	return cmp.Or(os.MkdirAll(w.jobs(), 0o700), os.MkdirAll(w.references(), 0o700), unix.Access(w.jobs(), unix.W_OK))
}

func (w *workspace) close() error {
	if !w.temporary {
		return nil
	}
	return os.RemoveAll(w.dir)
}

// lockOf returns a folder's lock. NFS locks a file only if it is open for writing.
func lockOf(dir string) *flock.Flock {
	return flock.New(filepath.Join(dir, "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
}

// withLock runs do while it alone holds dir's lock.
func withLock(ctx context.Context, dir string, do func() error) error {
	lock := lockOf(dir)
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return do()
}

// inUse reports whether anyone holds dir's lock. The caller holds the workspace's.
func inUse(dir string) bool {
	lock := lockOf(dir)
	defer lock.Close()
	free, err := lock.TryLock()
	return !free && err == nil
}

// job is a fresh folder for one run of a program.
type job struct {
	name, dir string
	lock      *flock.Flock
	janitor   *janitor
}

func (j *job) in() string      { return filepath.Join(j.dir, "in") }
func (j *job) out() string     { return filepath.Join(j.dir, "out") }
func (j *job) scratch() string { return filepath.Join(j.dir, "scratch") }

func newJobName() string { return "truthscore-" + rand.Text() }

func (w *workspace) newJob(ctx context.Context) (*job, error) {
	j := &job{name: newJobName()}
	j.dir = filepath.Join(w.jobs(), j.name)
	j.lock = lockOf(j.dir)
	var err error
	if j.janitor, err = w.hireJanitor(j.name); err != nil {
		return nil, err
	}
	if err := withLock(ctx, w.dir, func() error {
		return errors.Join(os.MkdirAll(j.in(), 0o700), os.Mkdir(j.out(), 0o700), os.Mkdir(j.scratch(), 0o700), j.lock.Lock())
	}); err != nil {
		j.close()
		return nil, fmt.Errorf("make a job folder: %w", err)
	}
	return j, nil
}

// close ends whatever the job still runs, and removes its folder.
func (j *job) close() {
	_ = j.lock.Close() // First, because NFS cannot remove a file that is open.
	j.janitor.finish()
}

// sweep clears away jobs whose janitor died with their server, as in a power cut.
func (w *workspace) sweep(ctx context.Context) error {
	var abandoned []string
	err := withLock(ctx, w.dir, func() error {
		entries, err := os.ReadDir(w.jobs())
		for _, entry := range entries {
			if !inUse(filepath.Join(w.jobs(), entry.Name())) {
				abandoned = append(abandoned, entry.Name())
			}
		}
		return err
	})
	for _, name := range abandoned {
		janitor, err := w.hireJanitor(name)
		if err != nil {
			return err
		}
		janitor.finish()
	}
	return err
}
