package round

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/truthscore/truthscore/internal/fault"
)

const (
	// storedFormat is the version of a round's file. Every later release reads it.
	storedFormat = 1
	// retention is how long a round is kept after it last changed. Rounds last hours.
	retention = 90 * 24 * time.Hour
	// sweepInterval spares most new rounds a walk over all the old ones.
	sweepInterval = 24 * time.Hour
	// lockTimeout is how long to wait for a lock that is held for milliseconds.
	lockTimeout = 30 * time.Second
)

// storedRound is a round's file.
type storedRound struct {
	Format int    `json:"format"`
	Round  string `json:"round"`
	record
}

// ledger keeps records in a folder that processes may share, a file for each
// round, and in memory for when the folder fails.
type ledger struct {
	dir string // Empty for memory alone.
	log *slog.Logger

	turn   chan struct{} // A lock for the rest, and one that a context can abandon.
	memory map[string]remembered
	swept  time.Time
}

type remembered struct {
	record
	changed time.Time
	stored  bool
}

// isAheadOf reports whether memory knows more than the folder, which has lost the
// round or missed a change to it.
func (r remembered) isAheadOf(stored record) bool {
	lost := stored == record{}
	return r.settled() && !stored.Scored && (lost || !r.stored) && time.Since(r.changed) < retention
}

func newLedger(stateDir string, log *slog.Logger) *ledger {
	l := &ledger{log: log, turn: make(chan struct{}, 1), memory: map[string]remembered{}}
	if stateDir != "" {
		l.dir = filepath.Join(stateDir, "rounds")
	}
	return l
}

// update replaces a round's record with what change makes of it, as one step for
// all who share the folder.
func (l *ledger) update(ctx context.Context, id string, change func(record) (record, error)) (record, error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return record{}, ctx.Err()
	}
	lock, unwritable := l.lock(ctx)
	if ctx.Err() != nil && unwritable != nil || errors.Is(unwritable, context.DeadlineExceeded) {
		return record{}, l.lockedOut(ctx)
	} else if unwritable == nil {
		defer lock.Close()
	}
	stored, err := l.read(ctx, id)
	if err != nil {
		return record{}, err
	}
	known, before := l.memory[id], stored
	if known.isAheadOf(stored) {
		before = known.record
	}
	after, err := change(before)
	if err != nil || !after.settled() && !after.Forgotten {
		return record{}, err
	}
	if after != stored && unwritable == nil {
		unwritable = l.write(id, after)
	}
	if after.Forgotten && stored.settled() && unwritable != nil {
		return record{}, fmt.Errorf("forgetting the round: %w", unwritable)
	}
	if after != known.record {
		known.record, known.changed = after, time.Now()
		if after != stored && unwritable != nil && l.dir != "" {
			l.log.WarnContext(ctx, "cannot store the round; its version holds only for this process", "round", id, "error", unwritable)
		}
	}
	known.stored = after == stored || unwritable == nil
	l.memory[id] = known
	if time.Since(l.swept) > sweepInterval {
		l.sweep(unwritable == nil)
	}
	return after, nil
}

func (l *ledger) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	// NFS locks a file only if it is open for writing.
	lock := flock.New(filepath.Join(l.dir, "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	_, err := lock.TryLockContext(ctx, 2*time.Millisecond)
	return lock, err
}

func (l *ledger) lockedOut(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(fault.TimedOut, "another process has kept the rounds of the state folder locked for %v", lockTimeout)
}

// path names a round's file by a digest, since its id is a stranger's text.
func (l *ledger) path(id string) string {
	return filepath.Join(l.dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(id))))
}

// read returns the zero record for a file that is missing or damaged: refusing
// would cost the whole round, and settling anew nearly always agrees.
func (l *ledger) read(ctx context.Context, id string) (record, error) {
	if l.dir == "" {
		return record{}, nil
	}
	text, err := os.ReadFile(l.path(id))
	if err != nil {
		if _, absent := os.Lstat(l.path(id)); absent == nil {
			l.log.WarnContext(ctx, "cannot read the stored round", "round", id, "error", err)
		}
		return record{}, nil
	}
	var stored storedRound
	err = json.Unmarshal(text, &stored)
	switch {
	case stored.Format > storedFormat:
		return record{}, fault.New(fault.RoundConflict, "round %q was stored by a later release of truthscore; upgrade this one", id)
	case err != nil || stored.Format != storedFormat || !released(stored.Version) && !stored.Forgotten:
		l.log.WarnContext(ctx, "the stored round is damaged and will be replaced", "round", id, "file", l.path(id))
		return record{}, nil //nolint:nilerr // See above.
	}
	return stored.record, nil
}

func (l *ledger) write(id string, rec record) error {
	text, err := json.Marshal(storedRound{storedFormat, id, rec})
	if err != nil {
		return err
	}
	return replaceFile(l.path(id), append(text, '\n'), 0o600)
}

// replaceFile writes beside path, to a name that begins with a dot, and renames.
func replaceFile(path string, content []byte, perm fs.FileMode) error {
	return renameio.WriteFile(path, content, perm, renameio.WithTempDir(filepath.Dir(path)))
}

// sweep forgets expired rounds and, given the folder's lock, removes their files
// and the temporary ones that a killed writer left. What fails now is tried again
// by the next sweep.
func (l *ledger) sweep(locked bool) {
	l.swept = time.Now()
	maps.DeleteFunc(l.memory, func(_ string, r remembered) bool { return time.Since(r.changed) > retention })
	if !locked {
		return
	}
	marker := filepath.Join(l.dir, "swept")
	last, err := os.Stat(marker)
	due := err != nil || time.Since(last.ModTime()) > sweepInterval
	entries, _ := os.ReadDir(l.dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || due && expired(entry) {
			_ = os.Remove(filepath.Join(l.dir, entry.Name()))
		}
	}
	if due {
		_ = os.WriteFile(marker, nil, 0o600)
	}
}

func expired(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && filepath.Ext(entry.Name()) == ".json" && time.Since(info.ModTime()) > retention
}
