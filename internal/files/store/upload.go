package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/digest"
	"github.com/truthscore/truthscore/internal/files/stamp"
)

// Put stores what r holds, evicting other files to make room, and returns its
// digest and size. Nobody can read the file before it is whole. One of more than
// limit bytes is refused as soon as that shows.
func (s *Store) Put(ctx context.Context, r io.Reader, limit int64) (sum string, size int64, err error) {
	u := &upload{store: s, limit: min(limit, s.largestFile())}
	err = s.withRoom(func() (err error) {
		u.file, err = os.CreateTemp(s.partial, "")
		return err
	})
	if err != nil {
		return "", 0, storeError(err)
	}
	defer u.close()
	if err := flock(u.file, unix.LOCK_EX); err != nil {
		return "", 0, storeError(err)
	}
	if sum, err = u.receive(r); err != nil {
		return "", 0, err
	}
	return sum, u.size, u.commit(ctx, sum)
}

// upload is a file on its way into the store.
type upload struct {
	store *Store
	file  *os.File
	limit int64
	size  int64 // Reserved, and written unless that failed.
}

const (
	blockBytes = 256 << 10
	// blocksAhead is how far writing may run ahead of hashing.
	blocksAhead = 4
)

// blocks have the spare room without which a bytes.Buffer grows before its last read.
var blocks = sync.Pool{New: func() any { return bytes.NewBuffer(make([]byte, 0, blockBytes+bytes.MinRead)) }}

// receive writes r to the file, and returns its digest. Hashing takes as long as
// all the rest, so it has a goroutine of its own.
func (u *upload) receive(r io.Reader) (string, error) {
	written, sum := make(chan *bytes.Buffer, blocksAhead), make(chan string)
	go func() {
		hash := sha256.New()
		for block := range written {
			hash.Write(block.Bytes())
			block.Reset()
			blocks.Put(block)
		}
		sum <- hex.EncodeToString(hash.Sum(nil))
	}()
	err := u.write(r, written)
	return <-sum, err
}

// write copies r to the file, passing on each block, and then closes written.
func (u *upload) write(r io.Reader, written chan<- *bytes.Buffer) error {
	defer close(written)
	for {
		block, offset := blocks.Get().(*bytes.Buffer), u.size
		size, err := block.ReadFrom(io.LimitReader(r, blockBytes))
		if err != nil {
			return err
		}
		if err := u.grow(size); err != nil {
			return err
		}
		err = u.store.withRoom(func() error {
			_, err := u.file.WriteAt(block.Bytes(), offset)
			return err
		})
		if err != nil {
			return storeError(err)
		}
		written <- block
		if size < blockBytes {
			return nil
		}
	}
}

func (u *upload) grow(size int64) error {
	if u.size+size > u.limit {
		return fault.New(fault.LimitExceeded, "the file is larger than the server's limit of %s for an upload", bytesText(u.limit))
	}
	if err := u.store.reserve(size); err != nil {
		return err
	}
	u.size += size
	return nil
}

// commit makes the file available under its digest.
func (u *upload) commit(ctx context.Context, sum string) error {
	s := u.store
	sketch, err := digest.Sketch(u.file)
	if err != nil {
		return storeError(err)
	}
	// A network file system reports a failed write only when a descriptor closes.
	spare, err := unix.FcntlInt(u.file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.Close(spare)
	}
	if diskFull(err) {
		s.evictHalf() // The client's next try then finds room.
	}
	if err != nil {
		return storeError(err)
	}
	// The kernel dates writes by a coarse clock. With an exact time here, even a
	// write within the same tick changes the stamp.
	_ = os.Chtimes(u.file.Name(), time.Time{}, time.Now())

	err = u.link(sum, sketch)
	if errors.Is(err, fs.ErrExist) {
		// Leasing the copy that is there removes it if it is damaged.
		var lease Lease
		if lease, err = s.Lease(ctx, sum); err == nil {
			lease.Release()
		} else {
			err = u.link(sum, sketch)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return storeError(err)
	}
	// Without its sketch, a file is at worst uploaded again.
	_ = os.WriteFile(filepath.Join(s.sketches, sketch), nil, 0o600)
	return nil
}

// link moves the file to its place, unless that is taken. A rename would replace a
// copy that someone has leased.
func (u *upload) link(sum, sketch string) error {
	s := u.store
	written, err := stamp.Of(u.file)
	if err != nil {
		return err
	}
	if err := s.withRoom(func() error { return os.Link(u.file.Name(), filepath.Join(s.files, sum)) }); err != nil {
		return err
	}
	s.add(u.size)
	_ = os.Remove(u.file.Name())
	// The move changed the stamp. Damage in that instant must not pass for part of it.
	if moved, err := stamp.Of(u.file); err == nil && moved.SameSizeAndDate(written) {
		s.sound.Store(sum, soundFile{moved, sketch})
	}
	return nil
}

// close discards the file unless it was committed.
func (u *upload) close() {
	_ = os.Remove(u.file.Name())
	Lease{File: u.file}.Release()
	u.store.unreserve(u.size)
}
