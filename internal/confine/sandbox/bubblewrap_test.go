package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBubblewrapThatIsBlockedComesWithAdvice(t *testing.T) {
	dir := t.TempDir()
	script := "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n"
	if err := os.WriteFile(filepath.Join(dir, "bwrap"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	_, err := NewBubblewrap(t.Context(), nil, nil)
	for _, want := range []string{"uid map: Permission denied", "AppArmor", "apparmor_parser"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}
