package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/digest"
)

const (
	// maxFiles bounds the time and memory that counting the folder takes.
	maxFiles = 100_000
	// The folder is counted anew each time this fraction of the quota was added,
	// which bounds how far processes that share it can overshoot together.
	// Eviction frees as much again, so that it does not run for every upload.
	slackDivisor = 16
)

type usage struct {
	bytes int64
	files int
}

// reserve makes room for size more bytes of an upload.
func (s *Store) reserve(size int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	room := s.quota - s.reserved - size
	if s.stored.bytes > room || s.stored.files >= maxFiles || s.unseen > s.quota/slackDivisor {
		if err := s.trim(room); err != nil {
			return err
		}
	}
	if s.stored.bytes > room {
		return fault.New(fault.StoreFull, "the server's store is full of files that are in use")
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

// writeError is storeError for a failed write. If the disk filled up before the
// quota did, it evicts half of the store so that a retry can succeed.
func (s *Store) writeError(err error) error {
	err = storeError(err)
	if fault.ReasonOf(err) == fault.StoreFull {
		s.mu.Lock()
		defer s.mu.Unlock()
		_ = s.trim(s.stored.bytes / 2)
	}
	return err
}

// trim counts the folder and, if it holds more than room bytes or too many
// files, evicts the least recently used ones. The caller holds s.mu.
func (s *Store) trim(room int64) error {
	s.clearAbandoned()
	files, err := list(s.files)
	if err != nil {
		return storeError(err)
	}
	s.stored, s.unseen = usage{files: len(files)}, 0
	present := make(map[any]bool, len(files))
	for _, file := range files {
		s.stored.bytes += file.Size()
		present[file.Name()] = true
	}
	for sum := range s.sound.Range {
		if !present[sum] {
			s.sound.Delete(sum)
		}
	}
	if s.stored.bytes <= room && s.stored.files < maxFiles {
		return nil
	}

	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files {
		if s.stored.bytes <= room-room/slackDivisor && s.stored.files <= maxFiles-maxFiles/slackDivisor {
			break
		}
		if ifIdle(filepath.Join(s.files, file.Name()), s.remove) {
			s.stored.bytes -= file.Size()
			s.stored.files--
		}
	}
	return nil
}

// clearAbandoned removes the uploads of processes that died.
func (s *Store) clearAbandoned() {
	files, _ := list(s.partial)
	for _, file := range files {
		// A new, empty file may be about to be locked.
		if file.Size() > 0 || time.Since(file.ModTime()) > time.Minute {
			ifIdle(filepath.Join(s.partial, file.Name()), func(f *os.File) { _ = os.Remove(f.Name()) })
		}
	}
}

// remove deletes a stored file and its sketch.
func (s *Store) remove(file *os.File) {
	if sketch, err := digest.Sketch(file); err == nil {
		_ = os.Remove(filepath.Join(s.sketches, sketch))
	}
	s.sound.Delete(filepath.Base(file.Name()))
	_ = os.Remove(file.Name())
}

// ifIdle calls do with the file at path locked, unless it is in use.
func ifIdle(path string, do func(*os.File)) bool {
	// NFS grants an exclusive lock only on a file that is open for writing.
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return false
	}
	defer Lease{File: file}.Release()
	if flock(file, unix.LOCK_EX|unix.LOCK_NB) != nil {
		return false
	}
	do(file)
	return true
}

// list describes the files in dir, leaving out any that vanish meanwhile.
func list(dir string) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(dir)
	files := make([]fs.FileInfo, 0, len(entries))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	return files, err
}

func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }
