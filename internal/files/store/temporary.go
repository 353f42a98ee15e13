package store

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

const temporaryPattern = "truthscore-files-*"

// openTemporary returns a store in the temporary folder, and a function that
// removes it. It also removes those of processes that died before they could.
func openTemporary(config Config) (s *Store, remove func(), err error) {
	// A store has its subfolder only once its owner holds the lock.
	others, _ := filepath.Glob(filepath.Join(os.TempDir(), temporaryPattern, layoutVersion))
	for _, other := range others {
		if abandoned, err := lockFolder(filepath.Dir(other)); err == nil {
			abandoned()
		}
	}
	dir, err := os.MkdirTemp("", temporaryPattern)
	if err != nil {
		return nil, nil, err
	}
	if remove, err = lockFolder(dir); err != nil {
		return nil, nil, err
	}
	s = newStore(dir, config)
	if err := s.open(); err != nil {
		remove()
		return nil, nil, err
	}
	return s, remove, nil
}

// lockFolder claims dir, unless another process has, until remove is called.
func lockFolder(dir string) (remove func(), err error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := flock(folder, unix.LOCK_EX|unix.LOCK_NB); err != nil {
		_ = folder.Close()
		return nil, err
	}
	return func() {
		_ = os.RemoveAll(dir)
		_ = folder.Close()
	}, nil
}
