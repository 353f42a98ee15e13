// Package stamp tells whether an open file was written to since an earlier moment.
//
// A file's size and times show nearly every write. They miss one that follows the
// previous write within a tick of the file system's clock, and one that goes through
// a memory mapping. Where those are a risk, a stamp can also hold a checksum.
package stamp

import (
	"fmt"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// Stamp is the state of a file at one moment.
type Stamp struct {
	inode, links uint64
	size         int64
	// Programs set the modification time at will, but never the change time.
	modified, changed int64

	hasChecksum bool
	checksum    uint64
}

// Of returns the stamp that file's metadata gives.
func Of(file *os.File) (Stamp, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(int(file.Fd()), &stat); err != nil {
		return Stamp{}, err
	}
	return Stamp{
		inode: stat.Ino, links: uint64(stat.Nlink), //nolint:unconvert // Its type differs between systems.
		size: stat.Size, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano(),
	}, nil
}

// WithChecksum returns a stamp that also covers the content, which it reads. The
// file's offset is left alone.
func WithChecksum(file *os.File) (Stamp, error) {
	s, err := Of(file)
	if err != nil {
		return s, err
	}
	hash := xxhash.New()
	_, err = io.Copy(hash, io.NewSectionReader(file, 0, s.size))
	s.hasChecksum, s.checksum = true, hash.Sum64()
	return s, err
}

// Size returns the file's size in bytes.
func (s Stamp) Size() int64 { return s.size }

// String differs for any two states of a file that the stamp can tell apart.
func (s Stamp) String() string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", s.inode, s.size, s.modified, s.changed, s.checksum)
}

// SameSizeAndDate compares two stamps of a file that was linked or renamed between
// them, which moves its change time.
func (s Stamp) SameSizeAndDate(other Stamp) bool {
	return s.size == other.size && s.modified == other.modified
}

// Holds reports whether file still has the content that it had when it was stamped.
func (s Stamp) Holds(file *os.File) bool {
	take := Of
	if s.hasChecksum {
		take = WithChecksum
	}
	now, err := take(file)
	if now.links != s.links {
		// Deleting a file, or renaming another over it, moves its change time but
		// leaves its content to those who have it open.
		now.links, now.changed = s.links, s.changed
	}
	return err == nil && now == s
}
