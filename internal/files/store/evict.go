package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/files/digest"
)

// markUsed puts a stored file last in the order of eviction. A failure only makes
// it go sooner.
func (s *Store) markUsed(file *os.File) {
	now := time.Now()
	use := filepath.Join(s.uses, filepath.Base(file.Name()))
	if os.Chtimes(use, now, now) != nil {
		_ = os.WriteFile(use, nil, 0o600)
	}
}

// count learns what the folder holds, which other processes may have changed, and
// clears what has lost its owner. The caller holds s.mu.
func (s *Store) count() ([]fs.FileInfo, error) {
	s.clearAbandoned()
	files, err := list(s.files)
	if err != nil {
		return nil, storeError(err)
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
	uses, _ := os.ReadDir(s.uses)
	for _, use := range uses {
		if !present[use.Name()] {
			_ = os.Remove(filepath.Join(s.uses, use.Name()))
		}
	}
	return files, nil
}

// trim evicts the least recently used of the files that were just counted, if they
// are more than room bytes or too many. The caller holds s.mu.
func (s *Store) trim(files []fs.FileInfo, room int64) {
	if s.stored.bytes <= room && s.stored.files < maxFiles {
		return
	}
	s.sortByLastUse(files)
	before := s.stored
	for _, file := range files {
		if s.stored.bytes <= room-room/slackDivisor && s.stored.files <= maxFiles-maxFiles/slackDivisor {
			break
		}
		if ifIdle(filepath.Join(s.files, file.Name()), s.remove) {
			s.stored.bytes -= file.Size()
			s.stored.files--
		}
	}
	if s.stored != before {
		s.config.Log.Info("evicted uploads to make room", "files", before.files-s.stored.files,
			"freed", bytesText(before.bytes-s.stored.bytes), "kept", bytesText(s.stored.bytes))
	}
}

// sortByLastUse puts the least recently used file first.
func (s *Store) sortByLastUse(files []fs.FileInfo) {
	uses, _ := list(s.uses)
	lastUse := make(map[string]time.Time, len(files))
	for _, file := range slices.Concat(files, uses) {
		if file.ModTime().After(lastUse[file.Name()]) {
			lastUse[file.Name()] = file.ModTime()
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return lastUse[a.Name()].Compare(lastUse[b.Name()]) })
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

// remove deletes a stored file, with its sketch and its last use.
func (s *Store) remove(file *os.File) {
	// Another call may have removed it already, and an upload put a sound copy there.
	opened, _ := file.Stat()
	if named, err := os.Stat(file.Name()); err != nil || !os.SameFile(opened, named) {
		return
	}
	sum := filepath.Base(file.Name())
	// Damage may have changed the sketch, so the one that is remembered comes first.
	if known, ok := s.sound.LoadAndDelete(sum); ok {
		_ = os.Remove(filepath.Join(s.sketches, known.(soundFile).sketch))
	} else if sketch, err := digest.Sketch(file); err == nil {
		_ = os.Remove(filepath.Join(s.sketches, sketch))
	}
	_ = os.Remove(filepath.Join(s.uses, sum))
	_ = os.Remove(file.Name())
}

// ifIdle calls do with the file at path locked. It returns false if the file is in
// use, and true also if another process has removed it.
func ifIdle(path string, do func(*os.File)) bool {
	// NFS grants an exclusive lock only on a file that is open for writing.
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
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
