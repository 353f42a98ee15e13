// Package localfile opens files of this machine for reading at any offset, and
// tells whether one has changed without reading it.
package localfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Open opens path for reading. What is not a regular file, such as /dev/stdin,
// is read to its end into a temporary one.
func Open(ctx context.Context, path string) (*os.File, error) {
	type opened struct {
		file *os.File
		err  error
	}
	// Nothing interrupts the opening of a FIFO or a read from a terminal, so on
	// cancellation they are left to finish alone.
	done := make(chan opened)
	go func() {
		file, err := open(path)
		select {
		case done <- opened{file, err}:
		case <-ctx.Done():
			_ = file.Close()
		}
	}()
	select {
	case result := <-done:
		return result.file, result.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func open(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return file, nil
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, syscall.EISDIR
	}
	return Spool(file)
}

// Spool copies r to a file that has no name, and so vanishes with the process,
// and returns it open for reading only.
func Spool(r io.Reader) (*os.File, error) {
	writer, err := os.CreateTemp("", "truthscore-")
	if err != nil {
		return nil, err
	}
	reader, err := os.Open(writer.Name())
	if err = errors.Join(err, os.Remove(writer.Name())); err == nil {
		_, err = io.Copy(writer, r)
	}
	if err = errors.Join(err, writer.Close()); err != nil {
		_ = reader.Close()
		return nil, err
	}
	return reader, nil
}

// Cause returns err without the path that package os puts in it.
func Cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
