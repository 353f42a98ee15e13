package server

import (
	"cmp"
	"crypto/rand"
	"os"
	"sync"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/localfile"
	"github.com/truthscore/truthscore/internal/files/stamp"
	"github.com/truthscore/truthscore/internal/files/store"
)

// maxChecksumBytes is the size up to which a file is checksummed after each job, since
// a write through a mapping need not move its timestamps, even on a disk. It covers a
// round's truth, for under a millisecond.
const maxChecksumBytes = 4 << 20

// heldFile is a file that a call has open.
type heldFile struct {
	handle *os.File
	// id is that of [input.File].
	id string
	// release may be called more than once.
	release func()

	// opened is the file's state when it was opened, and ifChanged the fault once
	// that no longer holds. A file that nobody else can reach has neither.
	opened    stamp.Stamp
	ifChanged error
}

func (h *heldFile) checkUnchanged() error {
	if h.ifChanged == nil || h.opened.Holds(h.handle) {
		return nil
	}
	return h.ifChanged
}

// heldPrivately is for a temporary file of the server's own.
func heldPrivately(handle *os.File, id string) *heldFile {
	return &heldFile{handle: handle, id: id, release: func() { _ = handle.Close() }}
}

// heldByPath is for a file that its owner may write to at any time.
func heldByPath(name string, handle *os.File) *heldFile {
	h := heldPrivately(handle, "")
	h.ifChanged = fault.New(fault.FileChanged,
		"%s changed while it was in use; send the request again, and replace such a file by renaming another over it", name)
	// A file that cannot be stamped fails its first check.
	h.opened, _ = stamp.Of(handle)
	if h.opened.Size() <= maxChecksumBytes {
		h.opened, _ = stamp.WithChecksum(handle)
		h.id = h.opened.String()
	} else {
		h.id = cmp.Or(localfile.Identity(handle, time.Now()), rand.Text())
	}
	return h
}

// heldByLease is for an upload. Its ID covers more than the digest, so that what a
// worker prepared from a copy while it was being damaged is not used for the next.
func heldByLease(name, sum string, lease store.Lease) *heldFile {
	return &heldFile{
		handle: lease.File, id: sum + "-" + lease.Stamp.String(), release: sync.OnceFunc(lease.Release), opened: lease.Stamp,
		ifChanged: fault.New(fault.FileNotStored, "the server's copy of %s changed while it was in use; upload it and try again", name),
	}
}
