package layout

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// inFolder makes the files, of which one ending in "/" is a folder, and works there.
func inFolder(t *testing.T, names string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name := range strings.FieldsSeq(names) {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, nil, 0o644); err != nil && !strings.HasSuffix(name, "/") {
			t.Fatal(err)
		}
	}
}

func TestFolder(t *testing.T) {
	for files, want := range map[string]string{
		"b.csv 10.CSV 2.csv.gz ._b.csv notes.tsv old.csv/ a_x.kaiju.out": "10.CSV 2.csv.gz a_x.kaiju.out b.csv -other_file",
		"large.csv a_x.kaiju.out combined_annotation_table.csv":          "large.csv -combined_table -raw_beside_tables",
		"a_x.kaiju.out a_x.kraken2.report slurm-1.out":                   "a_x.kaiju.out -other_file -other_file",
		"combined_annotation_table.csv":                                  ". holds only a combined table",
		"notes.txt":                                                      ". holds no table",
	} {
		inFolder(t, files)
		_ = os.Truncate("large.csv", surelyHasRows+1) // Only one case has it.
		paths, skipped, err := Folder(".")
		for _, s := range skipped {
			paths = append(paths, "-"+string(s.Reason))
		}
		if got := strings.Join(paths, " "); got != want && (err == nil || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%s: got %q, %v, want %q", files, got, err, want)
		}
	}
}

func TestParseOutput(t *testing.T) {
	for _, c := range []struct {
		name   string
		fields int
		want   Output
	}{
		{"in/gut_1_k.kraken2.out", 0, Output{Sample: "gut_1", Run: "k", Tool: "kraken2"}},
		{"gut_1_k.kraken2.out", 1, Output{Sample: "gut", Run: "1_k", Tool: "kraken2"}},
		{"s.1_x.krakenu.out.gz", 5, Output{Sample: "s.1_x", Tool: "krakenuniq"}},
		{"s.custom_my_tool.out", 0, Output{Sample: "s", Tool: "my_tool", Custom: true}},
		{"slurm-123.out", 0, Output{}},
		{"s_x.kraken2.out.annotation", 0, Output{}},
	} {
		if got, ok := ParseOutput(c.name, c.fields); got != c.want || ok != (c.want.Tool != "") {
			t.Errorf("%s: got %+v, %v, want %+v", c.name, got, ok, c.want)
		}
	}
}

func TestTaxdump(t *testing.T) {
	inFolder(t, "all/nodes.dmp all/names.dmp.gz all/merged.dmp all/taxdump.tar.gz packed/taxdump.tar.gz bare/nodes.dmp none/")
	for path, want := range map[string]string{
		"all":                "all/nodes.dmp all/merged.dmp all/names.dmp.gz",
		"all/nodes.dmp":      "all/nodes.dmp all/merged.dmp all/names.dmp.gz",
		"all/taxdump.tar.gz": "all/taxdump.tar.gz",
		"packed":             "packed/taxdump.tar.gz",
		"bare":               "bare/nodes.dmp",
		"none":               "",
		"absent":             "",
	} {
		if paths, err := Taxdump(path); strings.Join(paths, " ") != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v, want %q", path, paths, err, want)
		}
	}
}
