// Package corpus finds the cases that tests share: those in testdata, and public
// data in a folder beside the checkout, if it is there.
package corpus

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Path returns a path within the checkout.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, name)
		}
	}
	t.Fatal("the test does not run inside the checkout")
	return ""
}

// Public returns a path within the public data, or skips the test.
func Public(t testing.TB, name string) string {
	t.Helper()
	path := Path(t, filepath.Join("..", "shared", "conformance", name))
	if _, err := os.Stat(path); err != nil {
		t.Skip("the public data is not beside the checkout")
	}
	return path
}

// Case is one comparison with hap.py's answer. A file that it lacks is "".
type Case struct {
	Name                                          string
	Reference, Truth, Query, Mutations, Confident string
	Region                                        string
	// AnnotatedVCF is "" if the case must be refused.
	AnnotatedVCF, Summary, PreprocessedQuery, Scores string
}

// Edges returns the cases for single rules, which are plain comparisons.
func Edges(t testing.TB) (cases []Case) {
	t.Helper()
	for _, dir := range glob(t, Path(t, "testdata/vcf/edge/*")) {
		c := inputs(dir)
		c.Query, c.PreprocessedQuery = find(dir, "query.vcf"), find(dir, "expected/query.pre.vcf")
		c.AnnotatedVCF, c.Summary = find(dir, "expected/happy.vcf"), find(dir, "expected/summary.csv")
		cases = append(cases, c)
	}
	return cases
}

// Rounds returns a case for each query of each round in a folder.
func Rounds(t testing.TB, folder string) (cases []Case) {
	t.Helper()
	for _, dir := range glob(t, filepath.Join(folder, "*")) {
		var set struct{ Region string }
		ReadJSON(t, filepath.Join(dir, "set.json"), &set)
		for _, query := range glob(t, filepath.Join(dir, "queries", "*")) {
			name, _, _ := strings.Cut(filepath.Base(query), ".vcf")
			c, expected := inputs(dir), "expected/"+name
			c.Name, c.Query, c.Region = c.Name+"/"+name, query, set.Region
			c.AnnotatedVCF, c.Summary, c.Scores = find(dir, expected+".happy.vcf"), find(dir, expected+".summary.csv"), find(dir, expected+".json")
			cases = append(cases, c)
		}
	}
	return cases
}

func inputs(dir string) Case {
	return Case{
		Name: filepath.Base(dir), Reference: find(dir, "ref.fa"), Truth: find(dir, "truth.vcf"),
		Mutations: find(dir, "mutations.vcf"), Confident: find(dir, "confident.bed"),
	}
}

func find(dir, name string) string {
	for _, path := range []string{filepath.Join(dir, name), filepath.Join(dir, name+".gz")} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

// Read returns a file's bytes.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// ReadJSON decodes a file into value.
func ReadJSON(t testing.TB, path string, value any) {
	t.Helper()
	if err := json.Unmarshal(Read(t, path), value); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
}

// Text opens content that must be sound.
func Text(t testing.TB, name string, content []byte) *text.File {
	t.Helper()
	f, err := text.FromBytes(name, content)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// Lines reads an annotated VCF.
func Lines(t testing.TB, content []byte) []ga4gh.Contig {
	t.Helper()
	contigs, err := ga4gh.ReadVCF(Text(t, "annotated.vcf", content))
	if err != nil {
		t.Fatal(err)
	}
	return contigs
}
