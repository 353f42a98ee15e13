package cli

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func unpacked(t *testing.T, path string) string {
	t.Helper()
	reader, err := gzip.NewReader(strings.NewReader(contentOf(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestQueryNames(t *testing.T) {
	for paths, want := range map[string]string{
		"a/x.vcf.gz b/y.g.vcf z.txt":    "x y.g z.txt",
		"a/x.vcf b/x.vcf.gz c/X.vcf":    "x x-2 X-3",
		"a/x.vcf b/x.vcf x-2.vcf":       "x x-3 x-2",
		"caf\xe9.vcf caf\xe8.vcf":       "caf_ caf_-2",
		strings.Repeat("é", 120) + ".x": strings.Repeat("é", 100),
	} {
		if got := strings.Join(queryNames(strings.Fields(paths)), " "); got != want {
			t.Errorf("%q: got %q, want %q", paths, got, want)
		}
	}
}

func TestQueriesThatShareANameGetTheirOwnFiles(t *testing.T) {
	atRoot(t)
	dir := t.TempDir()
	out := filepath.Join(dir, "new", "out")
	first := put(t, filepath.Join(dir, "a", "calls.vcf.gz"), contentOf(t, careful))
	second := put(t, filepath.Join(dir, "b", "calls.vcf.gz"), contentOf(t, hasty))
	lines := jsonLines[resultJSON](t, run(t, onDemo("--json", "--out", out, first, "absent.vcf", second)...))
	want := strings.Fields(`calls-2.happy.vcf.gz calls-2.happy.vcf.gz.tbi calls-2.summary.csv
		calls.happy.vcf.gz calls.happy.vcf.gz.tbi calls.summary.csv report.html`)
	if diff := cmp.Diff(want, filesIn(t, out)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, line := range []resultJSON{lines[0], lines[2]} {
		var misses int
		for _, c := range line.Classes {
			misses += int(c.FN)
		}
		if got := strings.Count(unpacked(t, filepath.Join(out, line.Name+".happy.vcf.gz")), ":FN:"); got != misses {
			t.Errorf("%s has %d misses, and the VCF named %s has %d", line.Query, misses, line.Name, got)
		}
	}
	if got := filesIn(t, filepath.Dir(first)); len(got) != 1 {
		t.Errorf("beside the input are %v", got)
	}
}

func TestNoOutputReplacesAnInput(t *testing.T) {
	atRoot(t)
	calls := contentOf(t, careful)
	for _, name := range []string{"report.html", "careful.happy.vcf.gz", "careful.happy.vcf.gz.tbi", "careful.summary.csv"} {
		out := t.TempDir()
		input := put(t, filepath.Join(out, name), calls)
		got := run(t, onDemo("--json", "--out", out+"/.", careful, input)...)
		if got.code != 2 || got.stdout != "" || !strings.Contains(got.stderr, "is one of the inputs") {
			t.Errorf("%s: got %+v", name, got)
		}
		if contentOf(t, input) != calls || !slices.Equal(filesIn(t, out), []string{name}) {
			t.Errorf("%s: the folder was changed", name)
		}
	}
}

func TestMarkupAndControlCodesStayText(t *testing.T) {
	atRoot(t)
	dir := t.TempDir()
	calls := strings.ReplaceAll(unpacked(t, careful), "\tLowQual\t", "\t<script>\x1bc</script>\t")
	query := put(t, filepath.Join(dir, "\"><img src=x>\x1b[2J.vcf"), calls)
	got := run(t, onDemo("--scoring-version=v2", "--explain", "--out", dir, query, hasty)...)
	if got.code != 0 || strings.Contains(got.stdout+got.stderr, "\x1b") || !strings.Contains(got.stdout, `<script>\x1bc</script>`) {
		t.Errorf("got %+v", got)
	}
	page := contentOf(t, filepath.Join(dir, "report.html"))
	for markup, escaped := range map[string]string{"<script": "&lt;script&gt;", "<img": "&#34;&gt;&lt;img src=x&gt;"} {
		if strings.Contains(page, markup) || !strings.Contains(page, escaped) {
			t.Errorf("the page does not have %s as text", markup)
		}
	}
}
