package localfile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func fifo(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOpenSpoolsAPipe(t *testing.T) {
	path, temp := fifo(t), t.TempDir()
	t.Setenv("TMPDIR", temp)
	go func() { _ = os.WriteFile(path, []byte("piped"), 0) }()
	file, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if got, _ := io.ReadAll(io.NewSectionReader(file, 1, 9)); string(got) != "iped" {
		t.Errorf("got %q", got)
	}
	if _, err := file.WriteString("x"); err == nil {
		t.Error("the copy can be written to")
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestOpenGivesUpOnASilentPipe(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := Open(ctx, fifo(t)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestOpenRefusesAFolder(t *testing.T) {
	if _, err := Open(t.Context(), t.TempDir()); !errors.Is(err, syscall.EISDIR) {
		t.Errorf("got %v", err)
	}
}

func TestIdentity(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "file"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	// write keeps the size and the modification time, as `cp -p` would.
	write := func(content string) time.Time {
		now := time.Now()
		if _, err := file.WriteAt([]byte(content), 0); err != nil || os.Chtimes(file.Name(), time.Time{}, time.Unix(1e9, 0)) != nil {
			t.Fatal("cannot write", err)
		}
		return now
	}
	if got := Identity(file, write("one")); got != "" {
		t.Errorf("a file that has just changed has the identity %q", got)
	}
	later := time.Now().Add(time.Hour)
	first := Identity(file, later)
	if first == "" || first != Identity(file, later) {
		t.Errorf("the identity %q is not stable", first)
	}
	time.Sleep(20 * time.Millisecond) // a tick of the kernel's clock
	write("two")
	if Identity(file, later) == first {
		t.Error("the identity outlived the content")
	}
}
