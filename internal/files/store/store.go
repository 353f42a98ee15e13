// Package store keeps uploaded files under their SHA-256, within a quota and
// without filling the disk.
//
// Several processes may share a folder. They coordinate through flock alone: a
// file that is being read or written holds a lock, which the kernel drops if its
// process dies.
//
// A stored file is never touched again, so any change to its metadata is a sign of
// damage. A process hashes a file before using it unless it wrote or hashed that
// file itself and the metadata is still the same. This also covers a power cut, so
// nothing is synced to disk, which would cost more than the upload.
//
// Errors hold no path, since a path holds a digest and errors are logged.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/digest"
	"github.com/truthscore/truthscore/internal/files/localfile"
	"github.com/truthscore/truthscore/internal/files/stamp"
)

// layoutVersion names the subfolder that this layout lives in.
const layoutVersion = "v1"

// Config sets a store's limits.
type Config struct {
	// Quota is the most that the store holds, in bytes.
	Quota int64
	// KeepFree is how many bytes of the disk the store leaves free. By default that
	// is a quarter of what it could take, up to [MaxDefaultKeepFree].
	KeepFree int64
	// Log gets evictions, refusals and damage. It defaults to none.
	Log *slog.Logger
}

// Store is a folder of uploads. It is safe for concurrent use.
type Store struct {
	files    string // Whole files, named by digest.
	sketches string // An empty file for each of those, named by sketch.
	uses     string // An empty file for each that was used, dated at its last use.
	partial  string // Uploads in progress.
	config   Config
	// measure tells the space of the disk that a folder is on.
	measure func(dir string) (disk, error)

	// sound maps the digests of files that were written or hashed here to a soundFile.
	sound sync.Map

	mu       sync.Mutex
	stored   usage // Whole files, as last counted and added to since.
	reserved int64 // Bytes of this process's uploads in progress.
	unseen   int64 // Bytes added since the folder was last counted.
}

// soundFile is what a stored file was like when it had its digest.
type soundFile struct {
	stamp  stamp.Stamp
	sketch string
}

// newStore returns the store in dir, which it does not yet touch.
func newStore(dir string, config Config) *Store {
	dir = filepath.Join(dir, layoutVersion)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	return &Store{
		files:    filepath.Join(dir, "sha256"),
		sketches: filepath.Join(dir, "sketches"),
		uses:     filepath.Join(dir, "uses"),
		partial:  filepath.Join(dir, "partial"),
		config:   config,
		measure:  measureDisk,
	}
}

// open creates the store's folders, and clears what a crash left there.
func (s *Store) open() error {
	if err := s.writable(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	files, err := s.count()
	s.trim(files, s.config.Quota)
	return err
}

// writable creates the store's folders where they are missing, and fails unless
// files can be added to them.
func (s *Store) writable() error {
	for _, folder := range []string{s.files, s.sketches, s.uses, s.partial} {
		if err := WritableFolder(folder); err != nil {
			return err
		}
	}
	return nil
}

// WritableFolder creates a private folder if it is missing, and fails unless files
// can be added to it.
func WritableFolder(dir string) error {
	err := unix.Access(dir, unix.W_OK|unix.X_OK)
	if errors.Is(err, fs.ErrNotExist) {
		return os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return nil
}

// Lease is an open stored file, which is not evicted until it is released.
type Lease struct {
	File *os.File
	// Stamp is the state in which the file had its digest.
	Stamp stamp.Stamp
}

// Release closes the file and lets it be evicted.
func (l Lease) Release() {
	// Closing is not enough: a worker may still have a copy of the descriptor.
	_ = flock(l.File, unix.LOCK_UN)
	_ = l.File.Close()
}

// Lease opens the file with the given digest, which must be valid, and marks it
// as used. If there is none, or it was damaged, the error is fs.ErrNotExist.
func (s *Store) Lease(ctx context.Context, sum string) (Lease, error) {
	file, err := os.Open(filepath.Join(s.files, sum))
	if err != nil {
		return Lease{}, storeError(err)
	}
	// A file that is evicted before it is locked can still be read, since it is open.
	lease := Lease{File: file}
	err = flock(file, unix.LOCK_SH)
	if err == nil {
		lease.Stamp, err = s.check(ctx, sum, file)
	}
	if err != nil {
		lease.Release()
		return Lease{}, storeError(err)
	}
	s.markUsed(file)
	return lease, nil
}

// check removes file unless it has the digest that it is named for.
func (s *Store) check(ctx context.Context, sum string, file *os.File) (stamp.Stamp, error) {
	state, err := stamp.Of(file)
	if err != nil {
		return state, err
	}
	if known, ok := s.sound.Load(sum); ok && known.(soundFile).stamp == state {
		return state, nil
	}
	actual, err := digest.Of(ctx, file)
	if ctx.Err() != nil {
		return state, ctx.Err()
	}
	if actual != sum {
		s.config.Log.WarnContext(ctx, "a stored file is damaged and must be uploaded again", "error", localfile.Cause(err))
		s.remove(file)
		return state, fs.ErrNotExist
	}
	sketch, err := digest.Sketch(file)
	if err == nil {
		s.sound.Store(sum, soundFile{state, sketch})
	}
	return state, err
}

// HasSketch reports whether a stored file has the given valid sketch.
func (s *Store) HasSketch(sketch string) bool {
	_, err := os.Stat(filepath.Join(s.sketches, sketch))
	return err == nil
}

func flock(file *os.File, how int) error {
	for {
		if err := unix.Flock(int(file.Fd()), how); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// storeError turns a failure of the file system into what may be shown or logged.
func storeError(err error) error {
	err = localfile.Cause(err)
	if diskFull(err) {
		return fault.New(fault.StoreFull, "the server's disk is full").Because(err)
	}
	return fmt.Errorf("file store: %w", err)
}
