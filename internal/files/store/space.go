package store

import (
	"cmp"
	"errors"

	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/fault"
)

const (
	// MaxDefaultKeepFree is the free space that a store leaves on a large disk.
	MaxDefaultKeepFree = 4 << 30
	// maxFiles bounds the time and memory that counting the folder takes.
	maxFiles = 100_000
	// The folder is counted anew each time this fraction of the capacity was added,
	// which bounds how far processes that share it can overshoot together.
	// Eviction frees as much again, so that it does not run for every upload.
	slackDivisor = 16
)

type usage struct {
	bytes int64
	files int
}

// disk is a file system's space, in bytes.
type disk struct{ size, free int64 }

func measureDisk(dir string) (disk, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	block := int64(stat.Bsize) //nolint:unconvert // Its type differs between systems.
	return disk{size: int64(stat.Blocks) * block, free: int64(stat.Bavail) * block}, err
}

func diskFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }

// share returns how much of so many available bytes the store may take. The default
// is a fraction so that a disk which others have nearly filled is still of use.
func (s *Store) share(available int64) int64 {
	return min(s.config.Quota, available-cmp.Or(s.config.KeepFree, min(available/4, MaxDefaultKeepFree)))
}

// largestFile returns what the store could hold if it had the disk to itself.
func (s *Store) largestFile() int64 {
	d, err := s.measure(s.files)
	if err != nil || d.size == 0 {
		return s.config.Quota
	}
	return max(0, s.share(d.size))
}

// capacity returns what the store may hold now, uploads in progress included. The
// caller holds s.mu.
func (s *Store) capacity() int64 {
	d, err := s.measure(s.files)
	if err != nil || d.size == 0 { // Some network file systems tell no size.
		return s.config.Quota
	}
	return s.share(s.stored.bytes + s.reserved + d.free)
}

// reserve makes room for size more bytes of an upload.
func (s *Store) reserve(size int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	capacity := s.capacity()
	if s.stored.bytes+s.reserved+size > capacity || s.stored.files >= maxFiles || s.unseen > capacity/slackDivisor {
		files, err := s.count()
		if err != nil {
			return err
		}
		capacity = s.capacity()
		s.trim(files, capacity-s.reserved-size)
	}
	if s.stored.bytes+s.reserved+size > capacity {
		cause := "its quota is taken by files that are in use"
		if capacity < s.config.Quota {
			cause = "its disk has no more room, and what is stored is in use"
		}
		s.config.Log.Warn("refusing an upload: "+cause, "reason", fault.StoreFull, "capacity", bytesText(capacity))
		return fault.New(fault.StoreFull, "the server's store is full: %s", cause)
	}
	s.reserved += size
	return nil
}

func (s *Store) unreserve(size int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reserved -= size
}

func (s *Store) add(size int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stored.bytes += size
	s.stored.files++
	s.unseen += size
}

// withRoom calls write, and again after evicting for as long as the disk proves
// full. The free space that it reports cannot foretell that: another program may
// take the space first, and a user's quota or the inodes may run out.
func (s *Store) withRoom(write func() error) error {
	for {
		err := write()
		if !diskFull(err) {
			return err
		}
		if !s.evictHalf() {
			s.config.Log.Warn("refusing an upload: the disk is full, and what is stored is in use", "reason", fault.StoreFull)
			return err
		}
	}
}

// evictHalf reports whether any file went.
func (s *Store) evictHalf() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	files, _ := s.count()
	s.trim(files, s.stored.bytes/2)
	return s.stored.files < len(files)
}

func bytesText(size int64) string { return humanize.IBytes(uint64(max(size, 0))) }
