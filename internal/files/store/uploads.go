package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/fault"
)

// Uploads is a server's [Store] and, for as long as that cannot be written, a
// temporary one that stands in for it. It is safe for concurrent use.
type Uploads struct {
	lasting *Store // Nil if there is no folder for it.
	config  Config
	// shared rules out the temporary store, which other servers would not see.
	shared bool

	mu              sync.Mutex
	temporary       *Store
	removeTemporary func()
}

// NewUploads returns the uploads kept in dir, which may be empty for none. It
// touches no file.
func NewUploads(dir string, config Config, shared bool) *Uploads {
	u := &Uploads{config: config, shared: shared}
	if dir != "" {
		u.lasting = newStore(dir, config)
	}
	return u
}

// Open clears what a crash left, and finds out early whether there is anywhere to
// keep uploads. The other methods work without it.
func (u *Uploads) Open() error {
	s, err := u.forWriting()
	if err != nil {
		return err
	}
	return s.open()
}

// Close removes the temporary store, if there is one.
func (u *Uploads) Close() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.temporary != nil {
		u.removeTemporary()
		u.temporary = nil
	}
}

// Writable fails unless the lasting store can take a file.
func (u *Uploads) Writable() error {
	if u.lasting == nil {
		return errors.New("there is no state folder")
	}
	return u.lasting.writable()
}

// forWriting returns the store that takes new files.
func (u *Uploads) forWriting() (*Store, error) {
	unwritable := u.Writable()
	if unwritable == nil || u.shared {
		return u.lasting, unwritable
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.temporary != nil {
		return u.temporary, u.temporary.writable()
	}
	var err error
	if u.temporary, u.removeTemporary, err = openTemporary(u.config); err != nil {
		return nil, err
	}
	u.temporary.config.Log.Warn("keeping uploads in a temporary folder", "error", unwritable)
	return u.temporary, nil
}

// forReading returns the stores that may have a file.
func (u *Uploads) forReading() (stores []*Store) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, s := range []*Store{u.temporary, u.lasting} {
		if s != nil {
			stores = append(stores, s)
		}
	}
	return stores
}

// Put is [Store.Put].
func (u *Uploads) Put(ctx context.Context, r io.Reader, limit int64) (sum string, size int64, err error) {
	s, err := u.forWriting()
	if err != nil {
		return "", 0, storeError(err)
	}
	sum, size, err = s.Put(ctx, r, limit)
	if fault.ReasonOf(err) == fault.Internal && outOfReach(err) {
		err = fault.New(fault.StoreFull, "the server's store could not be written; send the file again").Because(err)
	}
	return sum, size, err
}

// Lease is [Store.Lease].
func (u *Uploads) Lease(ctx context.Context, sum string) (Lease, error) {
	for _, s := range u.forReading() {
		if lease, err := s.Lease(ctx, sum); !outOfReach(err) {
			return lease, err
		}
	}
	return Lease{}, fs.ErrNotExist
}

// outOfReach reports whether err says that a file or its folder is gone or closed
// to this process, which a new upload cures.
func outOfReach(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) ||
		errors.Is(err, unix.EROFS) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ESTALE)
}

// Has reports whether the file with the given valid digest is stored, and marks
// it as used.
func (u *Uploads) Has(ctx context.Context, sum string) (bool, error) {
	lease, err := u.Lease(ctx, sum)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	lease.Release()
	return true, nil
}

// HasSketch is [Store.HasSketch].
func (u *Uploads) HasSketch(sketch string) bool {
	for _, s := range u.forReading() {
		if s.HasSketch(sketch) {
			return true
		}
	}
	return false
}
