// Package outfile writes the files that commands leave for their users.
//
// A reader never sees half of one, even if the command is killed. They are not
// synced to disk, since they can be made again: state that must survive a power
// cut does not belong here.
package outfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/truthscore/truthscore/internal/files/localfile"
)

// Pending is the new content of a file, which stays out of sight until it is committed.
type Pending struct {
	path      string
	file      *os.File
	buffer    *bufio.Writer
	committed bool
}

// Create begins to replace the file at path. The caller must call Discard.
func Create(path string) (*Pending, error) {
	file, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return &Pending{path: path, file: file.File, buffer: bufio.NewWriterSize(file, 64<<10)}, nil
}

func (p *Pending) Write(content []byte) (int, error) {
	n, err := p.buffer.Write(content)
	return n, cannotWrite(p.path, err)
}

// Commit puts the new content in the file's place.
func (p *Pending) Commit() error {
	err := errors.Join(p.buffer.Flush(), p.file.Close())
	if err == nil {
		err = os.Rename(p.file.Name(), p.path)
	}
	p.committed = err == nil
	return cannotWrite(p.path, err)
}

// Discard drops the new content, unless it was committed.
func (p *Pending) Discard() {
	if !p.committed {
		_ = p.file.Close()
		_ = os.Remove(p.file.Name())
	}
}

// Write replaces a file once its new content is whole. An error of content's is
// returned as it is, and leaves the old file alone.
func Write(path string, content func(io.Writer) error) error {
	pending, err := Create(path)
	if err != nil {
		return err
	}
	defer pending.Discard()
	if err := content(pending); err != nil {
		return err
	}
	return pending.Commit()
}

// cannotWrite names the file that the user asked for, not the temporary one.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, localfile.Cause(err))
}

// Clash returns the first output that is one of the inputs, under whatever name.
func Clash(outputs, inputs []string) (output string, found bool) {
	var read []fs.FileInfo
	for _, path := range inputs {
		if info, err := os.Stat(path); err == nil {
			read = append(read, info)
		}
	}
	for _, path := range outputs {
		written, err := os.Stat(path)
		if err == nil && slices.ContainsFunc(read, func(info fs.FileInfo) bool { return os.SameFile(info, written) }) {
			return path, true
		}
	}
	return "", false
}
