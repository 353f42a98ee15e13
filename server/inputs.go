package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/digest"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/files/localfile"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// maxNameBytes bounds names and paths, which are repeated in messages and logs.
const maxNameBytes = 4096

var errNotRegular = errors.New("not a regular file")

func errTooManyFiles() error {
	return fault.New(fault.LimitExceeded, "a request may name at most %d files; split the batch", MaxFiles)
}

// inputs opens the files of one request and holds them until it is released.
type inputs struct {
	server *Server
	place  *place

	mu             sync.Mutex
	held, detached []*heldFile
}

func (s *Server) newInputs() *inputs { return &inputs{server: s} }

// release closes every file that was opened, and gives up the place in the queue.
func (in *inputs) release() {
	for _, h := range slices.Concat(in.held, in.detached) {
		h.release()
		in.server.files.open.Add(-1)
	}
	if in.place != nil {
		in.place.leave()
	}
	in.held, in.detached, in.place = nil, nil, nil
}

// open opens a file that the request must have. Messages call it by its role,
// such as "truth", which is also its name if it has no other.
func (in *inputs) open(ctx context.Context, role string, file *pb.File) (*input.File, error) {
	if len(in.held) >= MaxFiles {
		return nil, errTooManyFiles()
	}
	if err := in.server.files.checkRoom(len(in.held)); err != nil {
		return nil, err
	}
	if max(len(file.GetName()), len(file.GetPath()), len(file.GetUnreadable()), len(file.GetTooLarge())) > maxNameBytes {
		return nil, fault.New(fault.InvalidRequest, "%s: its name or path is longer than %d bytes", role, maxNameBytes)
	}
	name := cmp.Or(file.GetName(), role)
	switch source := file.GetSource().(type) {
	case *pb.File_Content:
		handle, err := localfile.Spool(bytes.NewReader(source.Content))
		if err != nil {
			return nil, err
		}
		return in.add(name, heldPrivately(handle, digest.OfBytes(source.Content))), nil
	case *pb.File_Sha256:
		return in.lease(ctx, name, source.Sha256)
	case *pb.File_Path:
		handle, err := in.openPath(ctx, source.Path)
		if err != nil {
			return nil, in.server.roots.pathFault(role, source.Path, err)
		}
		return in.addPath(cmp.Or(file.GetName(), filepath.Base(source.Path)), handle), nil
	case *pb.File_Unreadable:
		return nil, fault.New(fault.FileNotFound, "%s %s: %s", role, file.GetName(), source.Unreadable)
	case *pb.File_TooLarge:
		return nil, fault.New(fault.LimitExceeded, "%s %s: %s", role, file.GetName(), source.TooLarge)
	default:
		return nil, fault.New(fault.InvalidRequest, "%s is missing: give its content, sha256 or path", role)
	}
}

// optional is open for a file that the request may leave out, which gives nil.
func (in *inputs) optional(ctx context.Context, role string, file *pb.File) (*input.File, error) {
	if file == nil {
		return nil, nil
	}
	return in.open(ctx, role, file)
}

// sibling opens the file whose path is that of file plus suffix, such as a
// reference's ".fai". It returns nil if file is no path or has no such sibling.
func (in *inputs) sibling(ctx context.Context, file *pb.File, suffix string) *input.File {
	if file.GetPath() == "" {
		return nil
	}
	path := file.GetPath() + suffix
	handle, err := in.openPath(ctx, path)
	if err != nil {
		return nil
	}
	return in.addPath(cmp.Or(file.GetName(), filepath.Base(file.GetPath()))+suffix, handle)
}

// folder returns the real path of a folder that a request names. That path is
// the host's, and must not reach the caller.
func (in *inputs) folder(role, path string) (string, error) {
	open := in.server.roots.open
	if in.server.cfg.AnyPath {
		open = func(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) }
	}
	handle, err := open(path)
	if err == nil {
		defer handle.Close()
		err = expect(handle, fs.ModeDir, syscall.ENOTDIR)
	}
	if err != nil {
		return "", in.server.roots.pathFault(role, path, err)
	}
	return filepath.Abs(handle.Name())
}

func (in *inputs) openPath(ctx context.Context, path string) (*os.File, error) {
	if in.server.cfg.AnyPath {
		return localfile.Open(ctx, path)
	}
	handle, err := in.server.roots.open(path)
	if err != nil {
		return nil, err
	}
	if err := expect(handle, 0, errNotRegular); err != nil {
		_ = handle.Close()
		return nil, err
	}
	return handle, nil
}

// expect returns mismatch unless file is of the given type.
func expect(file *os.File, fileType fs.FileMode, mismatch error) error {
	info, err := file.Stat()
	if err == nil && info.Mode().Type() != fileType {
		return mismatch
	}
	return err
}

func (in *inputs) lease(ctx context.Context, name, sum string) (*input.File, error) {
	if !digest.Valid(sum) {
		return nil, fault.New(fault.InvalidRequest, "%s: sha256 must be 64 lower-case hexadecimal digits", name)
	}
	lease, err := in.server.cfg.Store.Lease(ctx, sum)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.FileNotStored, "%s is not stored on the server; upload it and try again", name)
	}
	if err != nil {
		return nil, err
	}
	return in.add(name, heldByLease(name, sum, lease)), nil
}

// addPath takes over a file that was opened by its path.
func (in *inputs) addPath(name string, handle *os.File) *input.File {
	return in.add(name, heldByPath(name, handle))
}

func (in *inputs) add(name string, h *heldFile) *input.File {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.held = append(in.held, h)
	in.server.files.open.Add(1)
	return &input.File{Name: name, ID: h.id, Handle: h.handle}
}
