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

// Write replaces a file once its new content is whole. An error of content's is
// returned as it is, and leaves the old file alone.
func Write(path string, content func(io.Writer) error) (err error) {
	file, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return cannotWrite(path, err)
	}
	buffer := bufio.NewWriterSize(file, 64<<10)
	err = content(buffer)
	// The buffer remembers a failed write, so this also tells whose error err is.
	if failure := errors.Join(buffer.Flush(), file.Close()); failure != nil {
		err = cannotWrite(path, failure)
	}
	if err == nil {
		err = cannotWrite(path, os.Rename(file.Name(), path))
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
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
