package cli

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
)

const cleanManifest = `config,query,reference,truth,mutations,region
a,q/a.vcf,ref.fa,t1.vcf,m1.vcf,chr20:1-5000
b,q/b.vcf,ref.fa,./t1.vcf,m1.vcf,"chr20:1-5,000"
a,/calls/a2.vcf,ref.fa,t2.vcf,,
`

func TestAManifestAsPeopleSaveItGivesTheSameRounds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "manifest")
	want, err := readManifest(put(t, path, cleanManifest))
	if err != nil || len(want) != 2 || len(want[0].GetQueries()) != 2 || want[1].GetMutations() != nil ||
		want[0].GetTruth().GetName() != filepath.Join(path, "../t1.vcf") || want[1].GetQueries()[0].GetVcf().GetName() != "/calls/a2.vcf" {
		t.Fatalf("got %v, %v", want, err)
	}
	plain := strings.Replace(cleanManifest, `"chr20:1-5,000"`, "chr20:1-5000", 1)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(plain))
	_ = w.Close()
	for name, content := range map[string]string{
		"tabs":       strings.ReplaceAll(plain, ",", "\t"),
		"semicolons": strings.ReplaceAll(plain, ",", ";"),
		"spaces":     strings.ReplaceAll(plain, ",", " , "),
		"Windows":    "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"old Mac":    strings.ReplaceAll(plain, "\n", "\r"),
		"capitals":   strings.Replace(plain, "config,query", "Config,QUERY", 1),
		"a title":    "My settings,,\n\n" + plain + ",,,,,\n\n",
		"notes":      strings.Replace(strings.ReplaceAll(plain, "\n", ",x\n"), ",x", ",note", 1),
		"comments":   plain + "#c,q/c.vcf,ref.fa,t1.vcf,m1.vcf,chr20:1-5000\n# The end\n",
		"gzip":       packed.String(),
	} {
		got, err := readManifest(put(t, path, content))
		if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestOneFileSpelledInTwoWaysIsOneRound(t *testing.T) {
	t.Chdir(t.TempDir())
	truth, _ := filepath.Abs(put(t, "t.vcf", ""))
	rounds, err := readManifest(put(t, "m.csv", "config,query,reference,truth,targets,region\na,a.vcf,r.fa,t.vcf,40,chr1:1-9\nb,,r.fa,"+truth+",40.0,chr1:1-9\n"))
	if err != nil || len(rounds) != 1 || rounds[0].GetQueries()[1].GetVcf().GetUnreadable() == "" {
		t.Errorf("got %v, %v; want one round in which b has no callset", rounds, err)
	}
}

func TestThresholdsMayBeNegative(t *testing.T) {
	atRoot(t)
	got := run(t, onDemo("--json", "--sweep", "INFO/none", "--thresholds", "-2, 0", careful)...)
	if got.code != 0 || !strings.Contains(got.stdout, `"threshold":-2`) || !strings.Contains(got.stderr, "no call has a value for INFO/none") {
		t.Errorf("got %+v", got)
	}
}

func TestABadManifestIsRefusedWithItsLine(t *testing.T) {
	for says, content := range map[string]string{
		"has no header":                         "a,b\n1,2\n",
		"lists no callsets":                     "config,query,reference,truth,mutations,region\n",
		"line 1: the column mutations":          strings.Replace(cleanManifest, "mutations", "mutation", 1),
		`line 1: there are two columns "truth"`: strings.Replace(cleanManifest, "region", "region,truth", 1),
		"line 3: the row has more cells":        strings.ReplaceAll(cleanManifest, `"`, ""),
		`line 3: the config "a" has a second`:   strings.Replace(cleanManifest, "b,q", "a,q", 1),
		"line 2: the row has no truth":          strings.Replace(cleanManifest, "t1.vcf", "", 1),
		"line 2: the region":                    strings.Replace(cleanManifest, ":1-5000", "", 1),
		"line 2: targets is":                    "config,query,reference,truth,targets,region\na,q,r,t,1.5,c:1-2\n",
		`line 3: the round "x" has other`:       "round,config,query,reference,truth,targets,region\nx,a,q,r,t,1,c:1-2\nx,b,q,r,t,1,c:1-3\n",
	} {
		if _, err := parseManifest("m.csv", content); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("want %q, got %v", says, err)
		}
	}
}

func FuzzParseManifest(f *testing.F) {
	f.Add(cleanManifest)
	f.Fuzz(func(t *testing.T, content string) {
		rounds, err := parseManifest("m.csv", content)
		if (err == nil) != (len(rounds) > 0) {
			t.Fatalf("got %v and %v", rounds, err)
		}
		for _, r := range rounds {
			if len(r.GetQueries()) == 0 || r.GetTruth() == nil || r.GetReference() == nil {
				t.Errorf("got %v", r)
			}
		}
	})
}

func TestRankShowsAMissingScoreAsMissing(t *testing.T) {
	atRoot(t)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("demo")); err != nil {
		t.Fatal(err)
	}
	rows := strings.Replace(contentOf(t, "demo/manifest.csv"), "r2,hasty,hasty.vcf.gz", "r2,hasty,absent.vcf", 1)
	rows, _, _ = strings.Cut(strings.ReplaceAll(rows, ",eager,", ",<i>,"), "r3,hasty")
	args := []string{"rank", "--scoring-version=v2", "--sweep=QUAL", "--thresholds=0,25,100", put(t, filepath.Join(dir, "m.csv"), rows)}

	got := run(t, append(args, "--out", dir)...)
	if got.code != 1 || !strings.Contains(got.stderr, "no score for "+filepath.Join(dir, "absent.vcf")) {
		t.Errorf("got %+v", got)
	}
	wantGolden(t, "rank.txt", strings.ReplaceAll(got.stdout, dir, "demo"))
	page := contentOf(t, filepath.Join(dir, "report.html"))
	if strings.Contains(page, "<i>") || strings.Contains(page, "Zgotmpl") || !strings.Contains(page, "FILE_NOT_FOUND") || !strings.Contains(page, "<svg") {
		t.Errorf("the page is %s", page)
	}

	local := run(t, append(args, "--json")...)
	configs := jsonLines[rankingJSON](t, local)[0].Configs
	if hasty := configs[2]; hasty.Config != "hasty" || hasty.Scores[1] != nil || hasty.Scores[2] != nil || *hasty.Mean != *hasty.Scores[0] || hasty.SD != nil {
		t.Errorf("got %s", local.stdout)
	}
	if remote := run(t, append(args, "--json", realServer(t))...); remote.stdout != local.stdout {
		t.Errorf("a server gives %+v", remote)
	}
}
