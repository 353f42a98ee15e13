package parity

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/cli"
	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

func TestMain(m *testing.M) {
	worker.Main()
	os.Exit(m.Run())
}

// setting returns a number from the environment.
func setting(t *testing.T, name string, fallback int) int {
	number, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(fallback)))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return number
}

func needHappy(t *testing.T) string {
	path := os.Getenv("TRUTHSCORE_TEST_HAPPY")
	if path == "" {
		t.Skip("set TRUTHSCORE_TEST_HAPPY to a hap.py 0.3.15 executable")
	}
	return path
}

// answer is what an engine made of some inputs: two files, or a refusal.
type answer struct {
	vcf, summary []byte
	refusal      string
	// preprocessed is the query as hap.py rewrote it.
	preprocessed []byte
}

// ask runs an engine on hap.py's arguments, in a folder that it then removes.
func ask(t *testing.T, in inputs, engine func(dir string, args []string) (log string, ok bool)) answer {
	dir := t.TempDir()
	defer os.RemoveAll(dir)
	writeFiles(t, dir, indexed(t, in.texts()))
	path := func(name string) string { return filepath.Join(dir, name) }
	args := []string{
		path("truth.vcf.gz"), path("query.vcf.gz"), "-r", path("ref.fa"), "-o", path("out"),
		"--threads", "4", "--engine", "vcfeval", "--scratch-prefix", dir, "--keep-scratch",
	}
	if in.hasBED {
		args = append(args, "-f", path("confident.bed"))
	}
	log, ok := engine(dir, args)
	if !ok {
		return answer{refusal: "refuses: " + log[max(0, len(log)-1500):]}
	}
	a := answer{vcf: corpus.Read(t, path("out.vcf.gz")), summary: corpus.Read(t, path("out.summary.csv"))}
	if found := must(filepath.Glob(path("query.pp*.vcf.gz"))); len(found) > 0 {
		a.preprocessed = corpus.Read(t, found[0])
	}
	return a
}

func askNative(t *testing.T, in inputs) answer {
	return ask(t, in, func(_ string, args []string) (string, bool) {
		var log strings.Builder
		code := cli.Run(t.Context(), append([]string{"compare"}, args...), &log, &log)
		return log.String(), code == 0
	})
}

var warnings = regexp.MustCompile(`.*( WARNING  |\[W\]|File ").*\n`)

func askHappy(t *testing.T, in inputs) answer {
	return ask(t, in, func(dir string, args []string) (string, bool) {
		cmd := exec.CommandContext(t.Context(), needHappy(t), args...)
		cmd.Dir = dir
		cmd.Env = append([]string{"RTG_MEM=4g", "OPENBLAS_NUM_THREADS=1"}, append(os.Environ(), "TMPDIR="+dir)...)
		log, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil {
			t.Fatal(err)
		}
		return warnings.ReplaceAllString(string(log), ""), err == nil
	})
}

// differences returns where two answers disagree, with InFirst for hap.py's lines.
// One that has no place has no Contig.
func differences(t *testing.T, happy, native answer) []ga4gh.Difference {
	if happy.refusal != "" || native.refusal != "" {
		if happy.refusal != "" && native.refusal != "" {
			return nil
		}
		return []ga4gh.Difference{{InFirst: happy.refusal != "", Text: happy.refusal + native.refusal}}
	}
	want, got := corpus.Lines(t, happy.vcf), corpus.Lines(t, native.vcf)
	if found := ga4gh.Diff(want, got); len(found) > 0 {
		return found
	}
	// No score depends on these, but they show a search that went another way.
	for i, c := range want {
		for k := range c.Lines {
			if a, b := layout(&c.Lines[k]), layout(&got[i].Lines[k]); a != b {
				return []ga4gh.Difference{{InFirst: true, Contig: c.Name, Pos: c.Lines[k].Pos, Text: c.Name + " " + a + ", but native has " + b}}
			}
		}
	}
	if string(happy.summary) != string(native.summary) {
		return []ga4gh.Difference{{InFirst: true, Text: string(happy.summary)}, {Text: string(native.summary)}}
	}
	return nil
}

func layout(l *ga4gh.Line) string {
	return fmt.Sprintf("%d %s %s %v %v BS=%d Regions=%03b", l.Pos+1, l.Ref, l.Alt, l.Truth.GT, l.Query.GT, l.Superlocus, l.Region)
}

func describe(found []ga4gh.Difference) string {
	const shown = 40
	lines := []string{fmt.Sprintf("%d differences", len(found))}
	for _, d := range found[:min(len(found), shown)] {
		lines = append(lines, fmt.Sprintf("%s %.1600s", map[bool]string{true: "hap.py", false: "native"}[d.InFirst], d.Text))
	}
	return strings.Join(lines, "\n")
}
