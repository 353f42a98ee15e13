package server

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/localfile"
)

// dataRoots are the folders under which requests may name paths.
type dataRoots []dataRoot

type dataRoot struct {
	given string // The absolute path, as the operator spelled it.
	real  string // The same with symbolic links resolved.
}

func newDataRoots(folders []string) (dataRoots, error) {
	roots := make(dataRoots, len(folders))
	for i, folder := range folders {
		given, err := filepath.Abs(folder)
		if err == nil {
			roots[i].given = given
			roots[i].real, err = filepath.EvalSymlinks(given)
		}
		if err == nil {
			_, err = os.Stat(given + "/.") // This fails unless it is a folder that we may enter.
		}
		if err != nil {
			return nil, fmt.Errorf("data root %s: %w", folder, localfile.Cause(err))
		}
	}
	return roots, nil
}

// errOutside is the same whether or not anything exists at the path, so that a
// caller learns nothing of the rest of the machine.
var errOutside = errors.New("outside the data roots")

// open opens path without blocking, whatever it is. The file's name is its real
// path.
func (roots dataRoots) open(path string) (*os.File, error) {
	path = filepath.Clean(path)
	err := errOutside
	for _, root := range roots {
		relative, ok := root.relative(path)
		if !ok {
			continue
		}
		var file *os.File
		if file, err = roots.follow(root, relative); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, err
}

// follow opens a path of root. Its symbolic links may lead anywhere within the
// roots, which os.Root alone would not allow for an absolute one.
func (roots dataRoots) follow(root dataRoot, relative string) (*os.File, error) {
	if target, err := filepath.EvalSymlinks(filepath.Join(root.real, relative)); err == nil {
		for _, owner := range roots {
			if resolved, ok := owner.relative(target); ok {
				return owner.open(resolved)
			}
		}
	}
	return root.open(relative)
}

// relative returns the clean path as seen from the root, if it lies within.
func (root dataRoot) relative(path string) (string, bool) {
	if !filepath.IsAbs(path) {
		return path, filepath.IsLocal(path)
	}
	for _, base := range []string{root.real, root.given} {
		if relative, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(relative) {
			return relative, true
		}
	}
	return "", false
}

// open goes through os.Root, which holds even if links change meanwhile.
func (root dataRoot) open(relative string) (*os.File, error) {
	folder, err := os.OpenRoot(root.real)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	file, err := folder.OpenFile(relative, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if _, fromKernel := errors.AsType[syscall.Errno](err); err != nil && !fromKernel {
		return nil, errOutside
	}
	return file, err
}

// pathFault says why the path that a caller gave could not be opened.
func (roots dataRoots) pathFault(role, path string, err error) error {
	switch {
	case errors.Is(err, errOutside) && len(roots) == 0:
		return fault.New(fault.PathNotAllowed, "%s %s: this server has no --data-root, so upload the file or send it inline", role, path)
	case errors.Is(err, errOutside):
		return fault.New(fault.PathNotAllowed, "%s %s: not under a data root of the server", role, path)
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE):
		return err
	default:
		return fault.New(fault.FileNotFound, "%s %s: %v", role, path, localfile.Cause(err))
	}
}
