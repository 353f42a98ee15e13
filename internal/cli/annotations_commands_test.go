package cli

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

func TestAnnotationCommands(t *testing.T) {
	checkAnnotationCommands(t, corpus.Path(t, "testdata/annotations/commands/*"))
}

func TestAnnotationCommandsOnRealOutputs(t *testing.T) {
	checkAnnotationCommands(t, corpus.Public(t, "commands/annotations")+"/real-*")
}

// checkAnnotationCommands runs each folder's command.json there, alone and with a server.
func checkAnnotationCommands(t *testing.T, folders string) {
	t.Helper()
	commands, _ := filepath.Glob(filepath.Join(folders, "command.json"))
	if len(commands) == 0 {
		t.Fatalf("%s holds no case", folders)
	}
	for where, address := range map[string]string{"local": "", "server": annotationServer(t, 1<<30)} {
		for _, path := range commands {
			t.Run(where+"/"+filepath.Base(filepath.Dir(path)), func(t *testing.T) {
				var want struct {
					Args, Stderr []string
					Exit         int
					JSON         any
				}
				corpus.ReadJSON(t, path, &want)
				t.Chdir(filepath.Dir(path))
				out := t.TempDir()
				for i, arg := range want.Args {
					want.Args[i] = strings.ReplaceAll(arg, "{out}", out)
				}
				got := run(t, append(want.Args, "--server="+address)...)
				isUnsaid := func(word string) bool { return !strings.Contains(strings.ToLower(got.stderr), strings.ToLower(word)) }
				if got.code != want.Exit || slices.ContainsFunc(want.Stderr, isUnsaid) || got.code != exitOK && got.stdout != "" {
					t.Fatalf("got %+v, want exit %d and %q", got, want.Exit, want.Stderr)
				}
				if want.JSON != nil {
					var printed any
					if err := json.Unmarshal([]byte(got.stdout), &printed); err != nil {
						t.Fatal(err)
					}
					if where, differs := firstDifference(want.JSON, printed); differs {
						t.Errorf("the JSON differs at %s", where)
					}
				}
				tables, _ := filepath.Glob("expected/*")
				for _, table := range tables {
					checkRecordedFile(t, table, out, got.stdout)
				}
			})
		}
	}
}
