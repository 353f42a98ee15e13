// Package store keeps uploaded files under their SHA-256, within a quota.
//
// Several processes may share a folder. They coordinate through flock alone: a
// file that is being read or written holds a lock, which the kernel drops if its
// process dies. A file's modification time is the time of its last use.
//
// Nothing is synced to disk, which would cost more than the upload. Instead, a
// process hashes any file that it did not write itself before first using it,
// so one that a power cut left incomplete is never read.
//
// Errors hold no path, since a path holds a digest and errors are logged.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/digest"
	"github.com/truthscore/truthscore/internal/files/localfile"
)

// layoutVersion names the subfolder that this layout lives in.
const layoutVersion = "v1"

// Store is a folder of uploads. It is safe for concurrent use.
type Store struct {
	files    string // whole files, named by digest
	sketches string // an empty file for each of those, named by sketch
	partial  string // uploads in progress
	quota    int64

	// sound maps the digests of files that were written or checked here to their
	// inodes.
	sound sync.Map

	mu       sync.Mutex
	stored   usage // whole files, as last counted and added to since
	reserved int64 // bytes of this process's uploads in progress
	unseen   int64 // bytes added since the folder was last counted
}

// Open opens or creates the store in dir, and clears what a crash left there.
// The store will hold at most quota bytes.
func Open(dir string, quota int64) (*Store, error) {
	dir = filepath.Join(dir, layoutVersion)
	s := &Store{
		files:    filepath.Join(dir, "sha256"),
		sketches: filepath.Join(dir, "sketches"),
		partial:  filepath.Join(dir, "partial"),
		quota:    quota,
	}
	for _, folder := range []string{s.files, s.sketches, s.partial} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, err
		}
		if err := unix.Access(folder, unix.W_OK); err != nil {
			return nil, fmt.Errorf("%s: %w", folder, err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s, s.trim(quota)
}

// Lease is an open stored file, which is not evicted until it is released.
type Lease struct {
	File *os.File
}

// Release closes the file and lets it be evicted.
func (l Lease) Release() {
	// Closing is not enough: a worker may still have a copy of the descriptor.
	_ = flock(l.File, unix.LOCK_UN)
	_ = l.File.Close()
}

// Lease opens the file with the given digest, which must be valid, and marks it
// as used. If there is none, the error is fs.ErrNotExist.
func (s *Store) Lease(ctx context.Context, sum string) (Lease, error) {
	path := filepath.Join(s.files, sum)
	file, err := os.Open(path)
	if err != nil {
		return Lease{}, storeError(err)
	}
	lease := Lease{File: file}
	err = flock(file, unix.LOCK_SH)
	if err == nil {
		// This also finds out whether the file was evicted before it was locked.
		err = os.Chtimes(path, time.Time{}, time.Now())
	}
	if err == nil {
		err = s.check(ctx, sum, file)
	}
	if err != nil {
		lease.Release()
		return Lease{}, storeError(err)
	}
	return lease, nil
}

// check removes file unless it has the digest that it is named for.
func (s *Store) check(ctx context.Context, sum string, file *os.File) error {
	inode, err := inodeOf(file)
	if err != nil {
		return err
	}
	if known, _ := s.sound.Load(sum); known == inode {
		return nil
	}
	actual, err := digest.Of(ctx, file)
	if err != nil {
		return err
	}
	if actual != sum {
		s.remove(file)
		return fs.ErrNotExist
	}
	s.sound.Store(sum, inode)
	return nil
}

// Has reports whether the file with the given valid digest is stored, and marks
// it as used.
func (s *Store) Has(ctx context.Context, sum string) (bool, error) {
	lease, err := s.Lease(ctx, sum)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	lease.Release()
	return true, nil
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

func inodeOf(file *os.File) (uint64, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	return stat.Ino, err
}

// storeError turns a failure of the file system into what may be shown or logged.
func storeError(err error) error {
	err = localfile.Cause(err)
	if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) {
		return fault.New(fault.StoreFull, "the server's disk is full").Because(err)
	}
	return fmt.Errorf("file store: %w", err)
}
