package cli

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// These are paths from the root of the source tree.
const (
	careful    = "demo/careful.vcf.gz"
	eager      = "demo/eager.vcf.gz"
	hasty      = "demo/hasty.vcf.gz"
	generated  = "testdata/vcf/generated/"
	degenerate = generated + "degenerate/"
)

func atRoot(t *testing.T) {
	t.Helper()
	t.Chdir(filepath.Join(testdata, "../../.."))
}

// onDemo returns a vcf command line for the demo's round.
func onDemo(args ...string) []string { return onRound("demo/", "chr20:1-200000", args...) }

func onRound(dir, region string, args ...string) []string {
	line := []string{"vcf", "--reference", dir + "ref.fa.gz", "--truth", dir + "truth.vcf.gz", "--region=" + region}
	for flag, name := range map[string]string{"--mutations": "mutations.vcf.gz", "--confident": "confident.bed"} {
		if _, err := os.Stat(dir + name); err == nil {
			line = append(line, flag, dir+name)
		}
	}
	return append(line, args...)
}

func jsonLines[Line any](t *testing.T, got outcome) (lines []Line) {
	t.Helper()
	for text := range strings.Lines(got.stdout) {
		var line Line
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatalf("%v in %+v", err, got)
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		t.Fatalf("no lines in %+v", got)
	}
	return lines
}

func TestTextOutput(t *testing.T) {
	atRoot(t)
	odd, _ := filepath.Glob(degenerate + "queries/*")
	for name, test := range map[string]struct {
		args []string
		code int
	}{
		"demo.txt":         {args: []string{"demo"}},
		"one.txt":          {args: onDemo(careful)},
		"explain_v1.txt":   {args: onDemo("--explain", hasty)},
		"explain_v2.txt":   {args: onDemo("--explain", "--scoring-version=v2", hasty)},
		"sweep.txt":        {args: onDemo("--sweep=QUAL", "--scoring-version=v2", eager)},
		"side_by_side.txt": {args: onDemo("--side-by-side", "--scoring-version=v2", "--rules=network", eager, careful)},
		"leaderboard.txt": {
			onRound(degenerate, "chr20:1-100000", slices.Concat([]string{"--scoring-version=v2", "absent.vcf"}, odd, odd[3:4])...), 1,
		},
	} {
		got := run(t, test.args...)
		if got.code != test.code || (got.stderr == "") != (test.code == 0) {
			t.Errorf("%s: got %+v", name, got)
		}
		wantGolden(t, name, got.stdout)
	}
}

func TestEveryJSONLineHasTheDocumentedKeys(t *testing.T) {
	atRoot(t)
	always := strings.Fields(`query name version version_source score no_score_reason v1 v2_by_fp_zygosity classes metrics
		unassessed departures warnings made_by`)
	ifUnscored, ifExplained := []string{"no_score_message", "retryable"}, []string{"points_lost", "errors"}
	for flag, keys := range map[string][]string{"--json": always, "--explain": slices.Concat(always, ifExplained)} {
		lines := jsonLines[map[string]any](t, run(t, onDemo("--json", flag, careful, "absent.vcf")...))
		for i, want := range [][]string{keys, slices.Concat(keys, ifUnscored)} {
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(maps.Keys(lines[i]))); diff != "" {
				t.Errorf("%s, line %d (-want +got):\n%s", flag, i+1, diff)
			}
		}
		for _, key := range []string{"score", "v1", "classes", "metrics", "points_lost", "errors"} {
			if lines[1][key] != nil {
				t.Errorf("%s: a query that was not compared has the %s %v", flag, key, lines[1][key])
			}
		}
	}
	docs := contentOf(t, "docs/cli.md")
	for _, key := range slices.Concat(always, ifUnscored, ifExplained) {
		if !strings.Contains(docs, "`"+key+"`") {
			t.Errorf("the documentation lacks %s", key)
		}
	}
}

func TestABadQueryLeavesTheOthersAlone(t *testing.T) {
	atRoot(t)
	bad := put(t, filepath.Join(t.TempDir(), "page.vcf"), "<html>404</html>\n")
	alone := jsonLines[resultJSON](t, run(t, onDemo("--json", careful)...))[0]
	got := run(t, onDemo("--json", hasty, bad, careful)...)
	lines := jsonLines[resultJSON](t, got)
	if got.code != 1 || len(lines) != 3 || !strings.Contains(got.stderr, "no score for "+bad) {
		t.Fatalf("got %+v", got)
	}
	if lines[0].Query != hasty || lines[0].Score == nil || lines[0].NoScoreReason != nil {
		t.Errorf("the first line is %+v", lines[0])
	}
	if l := lines[1]; l.Query != bad || l.Score != nil || *l.NoScoreReason != "MALFORMED_FILE" || *l.Retryable {
		t.Errorf("the bad query's line is %+v", l)
	}
	if diff := cmp.Diff(alone, lines[2]); diff != "" {
		t.Errorf("(-alone +after the bad one):\n%s", diff)
	}
}

func TestWithoutTargetsV2HasNoScoreButAllElse(t *testing.T) {
	atRoot(t)
	out := t.TempDir()
	got := run(t, "vcf", "--reference=demo/ref.fa.gz", "--truth=demo/truth.vcf.gz", "--scoring-version=v2", "--json", "--out", out, careful)
	l := jsonLines[resultJSON](t, got)[0]
	if got.code != 1 || l.Score != nil || *l.NoScoreReason != "NO_TARGETS" || l.V1 == nil || len(l.Classes) != 6 || l.V2ByFpZygosity["call"] != nil {
		t.Errorf("got %+v", got)
	}
	if page := contentOf(t, filepath.Join(out, "report.html")); !strings.Contains(page, "No score (NO_TARGETS)") || !strings.Contains(page, "snp_het") {
		t.Error("the report lacks the reason or the classes")
	}
	if contentOf(t, filepath.Join(out, "careful.summary.csv")) == "" {
		t.Error("the summary is empty")
	}
}

func TestStrictModeComesFromTheEnvironment(t *testing.T) {
	atRoot(t)
	var want struct {
		Lenient float64 `json:"v1"`
		Strict  float64 `json:"v1_strict"`
	}
	if err := json.Unmarshal([]byte(contentOf(t, degenerate+"expected/indel-flood.json")), &want); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		variable, flag string
		want           float64
	}{
		{"", "--json", want.Lenient},
		{" Yes", "--json", want.Strict},
		{"0", "--overcall-strict", want.Strict},
		{"1", "--overcall-strict=false", want.Lenient},
	} {
		t.Setenv("MINOS_OVERCALL_STRICT", test.variable)
		got := run(t, onRound(degenerate, "chr20:1-100000", "--json", test.flag, degenerate+"queries/indel-flood.vcf.gz")...)
		if l := jsonLines[resultJSON](t, got)[0]; math.Abs(*l.Score-test.want) > 1e-9 || l.MadeBy.OvercallStrict != (test.want == want.Strict) {
			t.Errorf("%+v: got %v, made by %+v", test, *l.Score, l.MadeBy)
		}
	}
}

func TestAWarningReachesStderrOnce(t *testing.T) {
	atRoot(t)
	bed := put(t, filepath.Join(t.TempDir(), "giab.bed"), "chr20\t0\t500\n")
	if got := run(t, onDemo("--json", "--confident", bed, careful, hasty)...); got.code != 0 || strings.Count(got.stderr, "giab.bed") != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestForgettingARoundUndoesItsVersion(t *testing.T) {
	atRoot(t)
	state := "--state-dir=" + t.TempDir()
	for i, step := range []struct {
		args []string
		code int
	}{
		{onDemo("--round=r", "--scoring-version=v1", careful), 0},
		{onDemo("--round=r", "--scoring-version=v2", careful), 1},
		{[]string{"round", "--forget", "another"}, 1},
		{[]string{"round", "--forget", "r"}, 0},
		{onDemo("--round=r", "--scoring-version=v2", careful), 0},
	} {
		if got := run(t, append(step.args, state)...); got.code != step.code {
			t.Fatalf("step %d: got %+v", i+1, got)
		}
	}
}

func TestVCFUsageErrorsPrintNoLines(t *testing.T) {
	atRoot(t)
	for says, args := range map[string][]string{
		"<query>":        onDemo("--json"),
		"--truth":        {"vcf", "--json", "--reference=demo/ref.fa.gz", careful},
		"--rules":        onDemo("--json", "--rules=mine", careful),
		"--targets":      onDemo("--json", "--targets=40", careful),
		"needs --sweep":  onDemo("--json", "--thresholds=1,2", careful),
		"FORMAT/key":     onDemo("--json", "--sweep=GQ", careful),
		"exactly two":    onDemo("--json", "--side-by-side", careful),
		"standard input": onDemo("--json", "-", "-"),
		"--fp-zygosity":  onDemo("--json", "--fp-zygosity=hom", careful),
	} {
		if got := run(t, args...); got.code != 2 || got.stdout != "" || !strings.Contains(got.stderr, says) {
			t.Errorf("%s: got %+v", says, got)
		}
	}
}

func TestTheMinersPageShowsWhatItsCommandsPrint(t *testing.T) {
	atRoot(t)
	var printed string
	checked := 0
	for line := range strings.Lines(contentOf(t, "docs/miners.md")) {
		words := strings.Fields(line)
		switch {
		case strings.HasPrefix(line, "export "):
			for _, setting := range words[1:] {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
		case strings.HasPrefix(line, "$ ./truthscore ") && !slices.Contains(words, "|"):
			printed = run(t, words[2:]...).stdout
		case strings.HasPrefix(line, "```"):
			printed = ""
		case printed != "" && line != "...\n":
			if checked++; !strings.Contains(printed, line) {
				t.Errorf("%q is not in\n%s", line, printed)
			}
		}
	}
	if checked == 0 {
		t.Error("the page shows no output")
	}
}

// The server counts the records behind each part, and also names the parts on each record.
func TestExplanationsAddUp(t *testing.T) {
	atRoot(t)
	sets, _ := filepath.Glob(generated + "*")
	if len(sets) == 0 {
		t.Fatal("no rounds")
	}
	for _, dir := range sets {
		var set struct{ Region string }
		if err := json.Unmarshal([]byte(contentOf(t, dir+"/set.json")), &set); err != nil {
			t.Fatal(err)
		}
		queries, _ := filepath.Glob(dir + "/queries/*")
		for _, flags := range []string{"--scoring-version=v1 --overcall-strict", "--scoring-version=v2", "--scoring-version=v2 --fp-zygosity=het"} {
			args := onRound(dir+"/", set.Region, slices.Concat(strings.Fields("--json --explain --around-targets "+flags), queries)...)
			for _, line := range jsonLines[explainedLine](t, run(t, args...)) {
				line.check(t, flags)
			}
		}
	}
}

type explainedLine struct {
	explainedJSON
	Errors []errorJSON
}

func (l explainedLine) check(t *testing.T, flags string) {
	t.Helper()
	var unlisted countsJSON
	for _, c := range l.Classes {
		unlisted.FN, unlisted.FP = unlisted.FN+c.FN, unlisted.FP+c.FP
	}
	listed := make([]uint32, len(l.PointsLost))
	for _, e := range l.Errors {
		if e.Truth.Decision == "FN" {
			unlisted.FN--
		}
		if e.Query.Decision == "FP" {
			unlisted.FP--
		}
		for _, part := range e.Costs {
			listed[part]++
		}
	}
	if unlisted != (countsJSON{}) {
		t.Errorf("%s %s: the classes and the errors differ by %+v", l.Query, flags, unlisted)
	}
	lost := 0.0
	for i, loss := range l.PointsLost {
		if lost += loss.Points; listed[i] != loss.Records {
			t.Errorf("%s %s: %s has %d records, and %d are listed", l.Query, flags, loss.Part, loss.Records, listed[i])
		}
	}
	if (l.Score == nil) != (l.PointsLost == nil) || l.Score != nil && math.Abs(100-*l.Score-lost) > 1e-9 {
		t.Errorf("%s %s: %v points are lost from the score %v", l.Query, flags, lost, l.Score)
	}
}
