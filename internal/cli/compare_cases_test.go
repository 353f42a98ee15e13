package cli

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

// Each case is a command line, with the files that hap.py 0.3.15 wrote for it.
func TestCompareWritesWhatHappyWrote(t *testing.T) {
	runRecordedCommands(t, corpus.Path(t, "testdata/commands/happy/*"))
	runRecordedCommands(t, corpus.Path(t, "testdata/commands/xcmp/*"))
}

func TestCompareWritesWhatHappyWroteOnPublicData(t *testing.T) {
	runRecordedCommands(t, corpus.Public(t, "commands/happy")+"/real-*")
	runRecordedCommands(t, corpus.Public(t, "commands/xcmp")+"/real-*")
}

func runRecordedCommands(t *testing.T, folders string) {
	t.Helper()
	commands, _ := filepath.Glob(filepath.Join(folders, "command.json"))
	if len(commands) == 0 {
		t.Fatalf("%s holds no case", folders)
	}
	for _, path := range commands {
		folder := filepath.Dir(path)
		t.Run(filepath.Base(filepath.Dir(folder))+"/"+filepath.Base(folder), func(t *testing.T) {
			var command struct {
				Args, Stderr []string
				Exit         int
			}
			corpus.ReadJSON(t, path, &command)
			t.Chdir(folder)
			out := t.TempDir()
			for i, arg := range command.Args {
				command.Args[i] = strings.ReplaceAll(arg, "{out}", out)
			}
			got := run(t, command.Args...)
			if got.code != command.Exit || slices.ContainsFunc(command.Stderr, func(word string) bool { return !strings.Contains(got.stderr, word) }) {
				t.Fatalf("got %+v, want exit %d and %q", got, command.Exit, command.Stderr)
			}
			expected, _ := filepath.Glob("expected/*")
			if command.Exit == 0 && len(expected) == 0 {
				t.Fatal("the case expects no file")
			}
			for _, want := range expected {
				checkRecordedFile(t, want, out, got.stdout)
			}
		})
	}
}

func checkRecordedFile(t *testing.T, recorded, out, stdout string) {
	t.Helper()
	name, want, got := filepath.Base(recorded), textOf(t, recorded), stdout
	if name != "stdout.txt" {
		got = textOf(t, filepath.Join(out, name))
	}
	switch {
	case strings.Contains(name, ".vcf"):
		checkRows(t, name, annotatedRows(want), annotatedRows(got))
	case strings.Contains(name, ".csv"):
		checkRows(t, name, csvRows(t, want), csvRows(t, got))
	case strings.Contains(name, ".json"):
		var wantValue, gotValue any
		if json.Unmarshal([]byte(want), &wantValue) != nil || json.Unmarshal([]byte(got), &gotValue) != nil {
			t.Fatalf("%s is not JSON", name)
		}
		if where, differs := firstDifference(wantValue, gotValue); differs {
			t.Errorf("%s differs at %s", name, where)
		}
	default:
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-hap.py +ours):\n%s", name, diff)
		}
	}
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	content, err := io.ReadAll(corpus.Text(t, path, corpus.Read(t, path)).Reader())
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func csvRows(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// annotatedRows returns each line's site, filters and both samples. INFO is left out, as
// the tables show all that it holds. So is the order of contigs, which under xcmp is not
// the reference's in hap.py.
func annotatedRows(text string) (rows [][]string) {
	for line := range strings.Lines(text) {
		columns := strings.Fields(line)
		if line[0] == '#' {
			continue
		}
		filters := slices.Sorted(strings.SplitSeq(columns[6], ";"))
		row := []string{columns[0], columns[1], columns[3], columns[4], strings.Join(filters, ";")}
		keys := strings.Split(columns[8], ":")
		for _, sample := range columns[9:] {
			values := strings.Split(sample, ":")
			for _, key := range []string{"GT", "BD", "BK", "BVT", "BLT", "BI", "QQ"} {
				value := "."
				if i := slices.Index(keys, key); i >= 0 && i < len(values) && values[i] != "nan" {
					value = values[i]
				}
				row = append(row, value)
			}
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	return rows
}

func checkRows(t *testing.T, name string, want, got [][]string) {
	t.Helper()
	for i := range min(len(want), len(got)) {
		if !slices.EqualFunc(want[i], got[i], sameCell) {
			t.Errorf("%s, row %d:\nhap.py %v\nours   %v", name, i+1, want[i], got[i])
			return
		}
	}
	if len(want) != len(got) {
		t.Errorf("%s has %d rows, want %d", name, len(got), len(want))
	}
}

func sameCell(a, b string) bool {
	x, xErr := strconv.ParseFloat(a, 64)
	y, yErr := strconv.ParseFloat(b, 64)
	return a == b || xErr == nil && yErr == nil && math.Abs(x-y) < 1e-9
}

// firstDifference compares JSON values. An object may have more keys than were recorded.
func firstDifference(want, got any) (where string, differs bool) {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			if where, differs := firstDifference(value, object[key]); differs {
				return "." + key + where, true
			}
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			return fmt.Sprintf(": %d items, want %d", len(list), len(want)), true
		}
		for i, value := range want {
			if where, differs := firstDifference(value, list[i]); differs {
				return fmt.Sprintf("[%d]%s", i, where), true
			}
		}
	default:
		return fmt.Sprintf(": %v, want %v", got, want), !sameCell(fmt.Sprint(want), fmt.Sprint(got))
	}
	return "", false
}
