package happy

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// cacheFormat is part of every entry's name. Entries of another format are never
// read, and are evicted in their turn.
const cacheFormat = 1

// cache keeps what is built from references, in the workspace:
//
//	references/lock        held while an entry is built, so that it is built once
//	references/NAME/lock   shared by the entry's users
//	references/NAME/out/   the files
//
// An entry is built in a job folder and renamed into place, so it is whole or absent.
type cache struct {
	*workspace
	size int64
}

// entry is a folder of the cache, in use.
type entry struct {
	dir  string
	lock *flock.Flock
}

func (e *entry) release() { _ = e.lock.Close() }

// get returns the entry of that kind for a reference. If there is none, it has
// build write one to a job's out folder.
func (c *cache) get(ctx context.Context, kind, referenceID string, build func(*job) error) (*entry, error) {
	if referenceID == "" {
		return nil, errors.New("the reference has no id")
	}
	dir := filepath.Join(c.references(), fmt.Sprintf("%s-%d-%x", kind, cacheFormat, sha256.Sum256([]byte(referenceID))))
	found := &entry{filepath.Join(dir, "out"), lockOf(dir)}
	take := func() error {
		if err := os.Chtimes(dir, time.Time{}, time.Now()); err != nil {
			return err
		}
		return found.lock.RLock()
	}
	if err := withLock(ctx, c.dir, take); !errors.Is(err, fs.ErrNotExist) {
		return found, err
	}
	err := withLock(ctx, c.references(), func() error {
		if err := withLock(ctx, c.dir, take); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		j, err := c.newJob(ctx)
		if err != nil {
			return err
		}
		defer j.close()
		if err := build(j); err != nil {
			return err
		}
		staged := filepath.Join(j.dir, "entry")
		if err := errors.Join(os.Mkdir(staged, 0o700), os.Rename(j.out(), filepath.Join(staged, "out")), syncTree(staged)); err != nil {
			return err
		}
		return withLock(ctx, c.dir, func() error {
			if err := errors.Join(os.Rename(staged, dir), take()); err != nil {
				return err
			}
			c.evict(j.dir)
			return nil
		})
	})
	return found, err
}

// evict moves the least recently used entries into trash, until those not in use
// fit the cache's size. The caller holds the workspace's lock.
func (c *cache) evict(trash string) {
	var idle []fs.FileInfo
	entries, _ := os.ReadDir(c.references()) // We have just written to it.
	for _, e := range entries {
		if info, err := e.Info(); err == nil && e.IsDir() && !inUse(filepath.Join(c.references(), e.Name())) {
			idle = append(idle, info)
		}
	}
	slices.SortFunc(idle, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range idle {
		dir := filepath.Join(c.references(), info.Name())
		total += treeSize(dir)
		if total > c.size {
			if err := os.Rename(dir, filepath.Join(trash, info.Name())); err != nil {
				c.log.Warn("cannot evict a prepared reference", "error", err)
			}
		}
	}
}

func treeSize(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += info.Size()
		}
		return nil
	})
	return size
}

// syncTree keeps a power cut from leaving an entry whose files are cut short.
func syncTree(dir string) error {
	return filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		if err != nil || !e.Type().IsRegular() && !e.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	})
}
