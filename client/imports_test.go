package client

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestTheClientLinksLittleOfTheServer(t *testing.T) {
	allowed := []string{"files/chunk", "files/digest", "files/localfile", "taxonomy/layout"}
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	must(t, err)
	for path := range strings.FieldsSeq(string(listed)) {
		if name, ours := strings.CutPrefix(path, "github.com/truthscore/truthscore/internal/"); ours && !slices.Contains(allowed, name) {
			t.Errorf("the client imports %s", path)
		}
	}
}
