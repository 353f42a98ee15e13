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

func TestAnnotations(t *testing.T) {
	for files, want := range map[string]string{
		"b.csv 10.CSV 2.csv.gz ._b.csv notes.tsv old.csv/ quality_scores.csv":        "10.CSV 2.csv.gz b.csv",
		"a.csv a.csv.gz a_x.kaiju.out combined_annotation_table.csv":                 "a.csv -packed_copy -raw_beside_tables -combined_table",
		"a_x.kaiju.out a_x.kraken2.report slurm-1.out combined_annotation_table.csv": "a_x.kaiju.out -combined_table",
		"combined_annotation_table.csv":                                              ". holds only a combined table",
		"notes.txt":                                                                  ". holds no table",
	} {
		inFolder(t, files)
		paths, skipped, err := Annotations(".")
		for _, s := range skipped {
			paths = append(paths, "-"+string(s.Reason))
		}
		if got := strings.Join(paths, " "); got != want && (err == nil || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%s: got %q, %v, want %q", files, got, err, want)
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
