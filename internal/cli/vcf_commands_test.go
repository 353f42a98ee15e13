package cli

import (
	"encoding/json"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

// recordedCommand is a command line, and what it must give when it is run in its folder.
type recordedCommand struct {
	Args   []string
	Exit   int
	Stderr []string
	// JSON is a part of what is printed.
	JSON map[string]any
}

// contains reports whether got has all that want has.
func contains(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			if own, present := object[key]; !present || !contains(own, value) {
				return false
			}
		}
		return true
	case float64:
		number, ok := got.(float64)
		return ok && math.Abs(number-want) <= 1e-12
	default:
		return got == want
	}
}

func TestRecordedMinosCommands(t *testing.T) {
	folders, _ := filepath.Glob(corpus.Path(t, "testdata/commands/minos/*"))
	if len(folders) == 0 {
		t.Fatal("no commands")
	}
	remote := realServer(t)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Chdir(folder)
			var want recordedCommand
			corpus.ReadJSON(t, "command.json", &want)
			for _, where := range []string{"--server=", remote} {
				got := run(t, append(want.Args, where)...)
				var printed map[string]any
				_ = json.Unmarshal([]byte(got.stdout), &printed)
				if got.code != want.Exit || !contains(printed, want.JSON) {
					t.Errorf("%s: got %+v, want %+v", where, got, want)
				}
				for _, words := range want.Stderr {
					if !strings.Contains(got.stderr, words) {
						t.Errorf("%s: %q is not in %q", where, words, got.stderr)
					}
				}
			}
		})
	}
}
