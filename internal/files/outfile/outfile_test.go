package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func text(content string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, _ = io.WriteString(w, content)
		return result
	}
}

func TestWriteReplacesWholeOrNotAtAll(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.csv")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken input")
	for _, step := range []struct {
		result error
		want   string
	}{{broken, "old"}, {nil, "new"}} {
		if err := Write(path, text("new", step.result)); !errors.Is(err, step.result) {
			t.Fatalf("got %v, want %v", err, step.result)
		}
		got, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(filepath.Dir(path))
		if string(got) != step.want || len(entries) != 1 {
			t.Errorf("got %q among %d files, want %q alone", got, len(entries), step.want)
		}
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("a private file did not stay private: %v, %v", info, err)
	}
}

func TestWriteNamesTheFileThatWasAskedFor(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{filepath.Join(dir, "absent", "out.csv"), dir} {
		err := Write(path, text("new", nil))
		if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") || strings.Count(err.Error(), filepath.Dir(dir)) != 1 {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestClashSeesThroughLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.WriteFile("in", nil, 0o600), os.WriteFile("other", nil, 0o600), os.Symlink("in", "soft"), os.Link("in", "hard"))
	if err != nil {
		t.Fatal(err)
	}
	for output, want := range map[string]bool{"./in": true, "soft": true, "hard": true, "other": false, "absent": false} {
		if _, got := Clash([]string{output}, []string{"", "absent", "in"}); got != want {
			t.Errorf("%s: got %v, want %v", output, got, want)
		}
	}
}
