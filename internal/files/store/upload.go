package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/digest"
)

// Put stores what r holds, evicting other files to make room, and returns its
// digest and size. Nobody can read the file before it is whole. One of more than
// limit bytes is refused as soon as that shows.
func (s *Store) Put(r io.Reader, limit int64) (sum string, size int64, err error) {
	file, err := os.CreateTemp(s.partial, "")
	if err != nil {
		return "", 0, s.writeError(err)
	}
	u := &upload{store: s, file: file, limit: min(limit, s.quota)}
	defer u.close()
	if err := flock(file, unix.LOCK_EX); err != nil {
		return "", 0, storeError(err)
	}
	if sum, err = u.receive(r); err != nil {
		return "", 0, err
	}
	return sum, u.size, u.commit(sum)
}

// upload is a file on its way into the store.
type upload struct {
	store *Store
	file  *os.File
	limit int64
	size  int64 // reserved, and written unless that failed
}

const (
	blockBytes = 256 << 10
	// blocksAhead is how far writing may run ahead of hashing.
	blocksAhead = 4
)

var blocks = sync.Pool{New: func() any { return new([blockBytes]byte) }}

// receive writes r to the file, and returns its digest. Hashing takes as long as
// all the rest, so it has a goroutine of its own.
func (u *upload) receive(r io.Reader) (string, error) {
	written, sum := make(chan []byte, blocksAhead), make(chan string)
	go func() {
		hash := sha256.New()
		for block := range written {
			hash.Write(block)
			blocks.Put((*[blockBytes]byte)(block[:blockBytes]))
		}
		sum <- hex.EncodeToString(hash.Sum(nil))
	}()
	err := u.write(r, written)
	return <-sum, err
}

// write copies r to the file, passing on each block, and then closes written.
func (u *upload) write(r io.Reader, written chan<- []byte) error {
	defer close(written)
	for ended := false; !ended; {
		block := blocks.Get().(*[blockBytes]byte)[:0]
		// Unlike io.ReadFull, this tells r's own io.ErrUnexpectedEOF from its end.
		for !ended && len(block) < blockBytes {
			n, err := r.Read(block[len(block):blockBytes])
			if ended = errors.Is(err, io.EOF); err != nil && !ended {
				return err
			}
			block = block[:len(block)+n]
		}
		if err := u.grow(int64(len(block))); err != nil {
			return err
		}
		if _, err := u.file.Write(block); err != nil {
			return u.store.writeError(err)
		}
		written <- block
	}
	return nil
}

func (u *upload) grow(size int64) error {
	if u.size+size > u.limit {
		return fault.New(fault.LimitExceeded, "the file is larger than the server's limit of %s for an upload",
			humanize.IBytes(uint64(u.limit)))
	}
	if err := u.store.reserve(size); err != nil {
		return err
	}
	u.size += size
	return nil
}

// commit makes the file available under its digest.
func (u *upload) commit(sum string) error {
	s := u.store
	sketch, err := digest.Sketch(u.file)
	if err != nil {
		return storeError(err)
	}
	inode, err := inodeOf(u.file)
	if err != nil {
		return storeError(err)
	}
	// A network file system reports a failed write only when a descriptor closes.
	spare, err := unix.FcntlInt(u.file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.Close(spare)
	}
	if err != nil {
		return s.writeError(err)
	}

	// Unlike a rename, a link never replaces a copy that someone has leased.
	path := filepath.Join(s.files, sum)
	switch err := os.Link(u.file.Name(), path); {
	case errors.Is(err, fs.ErrExist):
		// That copy is checked like any other when it is first leased.
		touch(path)
	case err != nil:
		return s.writeError(err)
	default:
		s.sound.Store(sum, inode)
		s.add(u.size)
	}
	// Without its sketch, a file is at worst uploaded again.
	_ = os.WriteFile(filepath.Join(s.sketches, sketch), nil, 0o600)
	return nil
}

// close discards the file unless it was committed.
func (u *upload) close() {
	_ = os.Remove(u.file.Name())
	Lease{File: u.file}.Release()
	u.store.unreserve(u.size)
}
