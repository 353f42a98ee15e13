package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/confine/worker"
)

func TestMain(m *testing.M) {
	worker.Main()
	// The developer's own settings must not send a test to a real server or platform.
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		for _, prefix := range []string{"TRUTHSCORE_", "MINOS_", "PLATFORM_URL", "OTEL_"} {
			if strings.HasPrefix(name, prefix) && !strings.HasPrefix(name, "TRUTHSCORE_TEST_") {
				_ = os.Unsetenv(name)
			}
		}
	}
	os.Exit(m.Run())
}

// outcome is what a command line did.
type outcome struct {
	code           int
	stdout, stderr string
}

// run runs a command line for a user with no state yet.
func run(t *testing.T, args ...string) outcome {
	t.Helper()
	isolate(t)
	var stdout, stderr strings.Builder
	code := Run(t.Context(), args, &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func isolate(t *testing.T) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("XDG_STATE_HOME", home)
	t.Setenv("MINOS_SCORING_VERSION_STATE", filepath.Join(home, "scoring_version.json"))
}
