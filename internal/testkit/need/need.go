// Package need skips a test for want of a tool, unless the tool must be there.
//
// TRUTHSCORE_TEST_REQUIRE lists, separated by spaces, the tools that must. .ci/run
// sets it to those that it installs, so that their tests cannot pass by not running.
package need

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Tool returns the path of the named program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	Working(t, name, err)
	return path
}

// Working ends the test if trying the named tool gave an error.
func Working(t testing.TB, name string, err error) {
	t.Helper()
	switch {
	case err == nil:
	case slices.Contains(strings.Fields(os.Getenv("TRUTHSCORE_TEST_REQUIRE")), name):
		t.Fatalf("TRUTHSCORE_TEST_REQUIRE asks for %s: %v", name, err)
	default:
		t.Skipf("needs %s: %v", name, err)
	}
}
