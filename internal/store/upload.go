package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/digest"
	"github.com/truthscore/truthscore/internal/fault"
)

// Upload is a file on its way into the store. Nobody can read it before Commit.
type Upload struct {
	store *Store
	file  *os.File
	hash  hash.Hash
	size  int64
}

// Begin starts an upload, which the caller must close.
func (s *Store) Begin() (*Upload, error) {
	file, err := os.CreateTemp(s.partial, "")
	if err != nil {
		return nil, s.writeError(err)
	}
	u := &Upload{store: s, file: file, hash: sha256.New()}
	if err := flock(file, unix.LOCK_EX); err != nil {
		u.Close()
		return nil, storeError(err)
	}
	return u, nil
}

// Write adds p to the file, evicting others to make room.
func (u *Upload) Write(p []byte) (int, error) {
	size := int64(len(p))
	if u.size+size > u.store.quota {
		return 0, fault.New(fault.LimitExceeded, "the file is larger than the server's whole store of %s",
			humanize.IBytes(uint64(u.store.quota)))
	}
	if err := u.store.reserve(size); err != nil {
		return 0, err
	}
	u.size += size
	u.hash.Write(p)
	if n, err := u.file.Write(p); err != nil {
		return n, u.store.writeError(err)
	}
	return len(p), nil
}

// Size returns the number of bytes written.
func (u *Upload) Size() int64 { return u.size }

// Commit makes the file available under its digest, which it returns.
func (u *Upload) Commit() (string, error) {
	s, sum := u.store, hex.EncodeToString(u.hash.Sum(nil))
	sketch, err := digest.Sketch(u.file)
	if err != nil {
		return "", storeError(err)
	}
	inode, err := inodeOf(u.file)
	if err != nil {
		return "", storeError(err)
	}
	// A network file system reports a failed write only when a descriptor closes.
	spare, err := unix.FcntlInt(u.file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.Close(spare)
	}
	if err != nil {
		return "", s.writeError(err)
	}

	// Unlike a rename, a link never replaces a copy that someone has leased.
	path := filepath.Join(s.files, sum)
	switch err := os.Link(u.file.Name(), path); {
	case errors.Is(err, fs.ErrExist):
		// The copy is checked like any other when it is first leased.
		touch(path)
	case err != nil:
		return "", s.writeError(err)
	default:
		s.sound.Store(sum, inode)
		s.add(u.size)
	}
	// Without its sketch, a file is at worst uploaded again.
	_ = os.WriteFile(filepath.Join(s.sketches, sketch), nil, 0o600)
	return sum, nil
}

// Close ends the upload, discarding it unless it was committed.
func (u *Upload) Close() {
	_ = os.Remove(u.file.Name())
	Lease{File: u.file}.Release()
	u.store.unreserve(u.size)
}
