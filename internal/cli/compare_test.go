package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const happyInputs = "testdata/commands/happy/inputs/"

// compareTo returns a command line in which "@" stands for the folder of the inputs.
func compareTo(prefix, flags string) []string {
	line := "compare @truth.vcf.gz @query.vcf.gz -r @ref.fa.gz --engine vcfeval -o " + prefix + " " + flags
	return strings.Fields(strings.ReplaceAll(line, "@", happyInputs))
}

// requestOf returns what a command line asks of the service.
func requestOf(t testing.TB, args ...string) (*pb.CompareVCFRequest, error) {
	t.Helper()
	c := &compareCommand{}
	commands := []command{{"compare", "", c}}
	parser := newParser(commands, kong.Writers(t.Output(), t.Output()), kong.Exit(func(int) {}))
	parsed, err := parse(parser, commands, append([]string{"compare"}, args...))
	if err != nil {
		return nil, err
	}
	c.commandLine = c.Files.ReportPrefix // so that it is compared too
	return c.request(parsed)
}

func TestCompareReadsItsFlagsAsArgparseDoes(t *testing.T) {
	for spelled, plain := range map[string]string{
		"--ref=f.fa --false f.bed --pass --thr 3":               "--reference f.fa --false-positives f.bed --pass-only --threads 3",
		"-rf.fa -T=t.bed -VXDl chr1":                            "-r f.fa -T t.bed --no-decompose --location chr1",
		"--target t.bed --restrict r.bed --gen male":            "-T t.bed -R r.bed --gender male",
		"--repo other --no-hap --scmp 7":                        "-o other --unhappy --lose-match-distance 7",
		"--no-leftshift -L -D --decompose":                      "",
		"--leftshift --no-leftshift --fixchr --no-fixchr":       "--no-leftshift --no-fixchr",
		"--no-adjust-conf-regions --adjust-conf-regions":        "",
		"--no-write-counts -X --engine=vcfeval --engine xcmp":   "",
		"--gender none --filters-only= -f= --roc QUAL":          "--gender female",
		"--engine-vcfeval-template s --engine-vcfeval-path rtg": "",
		"--scratch-prefix s --keep-scratch --force-interactive": "",
		"-t ga4gh --roc-regions a --roc-regions b --write-vcf":  "",
		"--preprocessing-window-size 10000":                     "",
		"--roc-filter A;B":                                      "--roc-filter A,B",
	} {
		got, err := requestOf(t, strings.Fields("-r ref.fa truth.vcf -o out query.vcf "+spelled)...)
		if err != nil {
			t.Errorf("%s: %v", spelled, err)
			continue
		}
		want, _ := requestOf(t, strings.Fields("truth.vcf query.vcf -r ref.fa -o out "+plain)...)
		if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", spelled, diff)
		}
	}
}

func TestCompareTakesReportForThePrefixWhereHappyWould(t *testing.T) {
	alone, _ := requestOf(t, "t.vcf", "q.vcf", "-r", "ref.fa", "--report", "out")
	both, _ := requestOf(t, "t.vcf", "q.vcf", "-r", "ref.fa", "--report", "page.html", "-o", "out")
	if alone.GetCommandLine() != "out" || alone.GetReport() || both.GetCommandLine() != "out" || !both.GetReport() {
		t.Errorf("got %v and %v", alone, both)
	}
}

func TestCompareAllowsAGenomeItsTime(t *testing.T) {
	if got := run(t, "compare", "--help"); got.code != 0 || !strings.Contains(got.stdout, "--job-timeout=24h") {
		t.Errorf("got %+v", got)
	}
}

func TestTheBinaryIsHappyUnderThatName(t *testing.T) {
	atRoot(t)
	link := filepath.Join(t.TempDir(), "hap.py")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", link, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	isolate(t)
	args := compareTo(filepath.Join(t.TempDir(), "out"), "")
	got, err := exec.CommandContext(t.Context(), link, args[1:]...).Output()
	if want := run(t, args...); err != nil || string(got) != want.stdout {
		t.Errorf("got %s, %v; want %s", got, err, want.stdout)
	}
}

func FuzzCompareSpellings(f *testing.F) {
	f.Add("t.vcf q.vcf --ref=f.fa -VXDl chr1 --roc-delta -1 -- -o")
	flags := newParser([]command{{"compare", "", &compareCommand{}}}).Model.Children[0].Flags
	f.Fuzz(func(t *testing.T, line string) {
		once, err := newSpellings(flags).respell(strings.Split(line, " "))
		if err != nil {
			return
		}
		if twice, err := newSpellings(flags).respell(once); err != nil || !slices.Equal(once, twice) {
			t.Errorf("%q became %q, and then %q, %v", line, once, twice, err)
		}
	})
}

func TestCompareRefusesWhatItCannotDo(t *testing.T) {
	atRoot(t)
	dir := t.TempDir()
	refused := map[string]string{
		"--set-gt hom": "--set-gt changes", "--preprocessing-window-size 5": "other than 10000", "--som": "--somatic changes",
		"--engine scmp-distance": "xcmp or vcfeval", "--gender m": "male, female", "--ci-alpha 95": "between 0 and 1",
		"--threads=-1": "--threads", "--pas-only": "unknown flag", "--pre": "--preprocess-truth, --preprocessing-window-size",
		"-T --pass-only": "needs a value", "-o " + dir + "/": "start of a file name", "--stratification-region a.bed": "NAME:BED",
		"--quiet --verbose": "--quiet", "--report " + dir + "/out.summary.csv": "another output", "--logfile @query.vcf.gz": "one of the inputs",
	}
	for flag := range strings.FieldsSeq(`--filter-nonref --convert-gvcf-truth --convert-gvcf-query --convert-gvcf-to-vcf
		--bcftools-norm --output-vtc --preserve-info --bcf`) {
		refused[flag] = flag + " changes"
	}
	for flags, says := range refused {
		got := run(t, compareTo(filepath.Join(dir, "out"), flags)...)
		if got.code != 2 || got.stdout != "" || !strings.Contains(got.stderr, says) || len(filesIn(t, dir)) > 0 {
			t.Errorf("%s: got %+v", flags, got)
		}
	}
}

// Each of these could otherwise pass for a callset that found nothing.
func TestCompareRefusesRegionsAndFieldsThatDoNotFit(t *testing.T) {
	atRoot(t)
	dir := t.TempDir()
	empty, nowhere := put(t, filepath.Join(dir, "empty.bed"), ""), put(t, filepath.Join(dir, "nowhere.bed"), "chr1\t0\t1\n")
	for flags, says := range map[string]string{
		"-T @strata/no-chr.bed": "share no contig", "-R @strata/no-chr.bed": "share no contig", "-f @strata/no-chr.bed": "share no contig",
		"-T " + empty: "no intervals", "-T " + nowhere: "no passing record in the selected regions",
		"-l 1": `"chr1"`, "-l chr1:900-100": "ends before it starts", "-l chr1:1,000-2,000": "000-2", "-l chr1:1-2": "nothing to count",
		"--roc GT": "text or a list", "--roc SAMPLE.GQ": "--roc takes",
		"--stratification " + empty: "lists no strata", "--stratification @ref.fa.gz": "line 1",
		"--stratification-region a:@targets.bed --stratification-region a:@regions.bed": `"a"`,
	} {
		out := t.TempDir()
		got := run(t, compareTo(filepath.Join(out, "out"), flags)...)
		if got.code != 1 || got.stdout != "" || !strings.Contains(got.stderr, says) || len(filesIn(t, out)) > 0 {
			t.Errorf("%s: got %+v", flags, got)
		}
	}
}

func TestCompareWarnsOfWhatTheTablesHide(t *testing.T) {
	atRoot(t)
	far := put(t, filepath.Join(t.TempDir(), "far.bed"), "chr1\t0\t9000\nchr1\t900000\t900100\n")
	for flags, says := range map[string]string{
		"--filters-only LowQual,lowqual":   "no call has 1 of the filters",
		"-T " + far:                        "another assembly",
		"--stratification-region a:" + far: "another assembly",
		"--roc VQSLOD":                     "the curves are flat",
		"-l chr1,chr99":                    "no contig for 1 of the locations",
		"":                                 "query contig without truth",
	} {
		got := run(t, compareTo(filepath.Join(t.TempDir(), "out"), flags)...)
		if got.code != 0 || !strings.Contains(got.stderr, says) {
			t.Errorf("%s: got %+v", flags, got)
		}
	}
}

func TestCompareNamesTheFilesOfAnEarlierRun(t *testing.T) {
	atRoot(t)
	prefix := filepath.Join(t.TempDir(), "out")
	first, second := run(t, compareTo(prefix, "")...), run(t, compareTo(prefix, "--no-json")...)
	if strings.Contains(first.stderr, "earlier run") || !strings.HasSuffix(second.stderr, "earlier run: "+prefix+".metrics.json.gz\n") {
		t.Errorf("got %q, and then %q", first.stderr, second.stderr)
	}
}

func TestCompareAsksForTheSexOnlyWhereItMatters(t *testing.T) {
	atRoot(t)
	male := happyInputs + "truth-male.vcf.gz"
	for flags, want := range map[string]outcome{
		"":              {code: 1, stderr: "--gender male"},
		"--gender auto": {code: 0, stderr: "taken for female"},
		"-l chr1":       {code: 0},
	} {
		args := []string{"compare", male, male, "-r", happyInputs + "ref.fa.gz", "--engine=vcfeval", "-o", filepath.Join(t.TempDir(), "out")}
		got := run(t, append(args, strings.Fields(flags)...)...)
		if got.code != want.code || !strings.Contains(got.stderr, want.stderr) {
			t.Errorf("%q: got %+v", flags, got)
		}
	}
}

func TestStrataListIsReadHoweverItWasSaved(t *testing.T) {
	atRoot(t)
	want := []*pb.Stratum{
		{Name: "a", Bed: &pb.File{Name: happyInputs + "targets.bed"}}, {Name: "b c", Bed: &pb.File{Name: happyInputs + "regions.bed"}},
	}
	for _, list := range []string{
		"\uFEFFa\ttargets.bed\r\n\r\nb c \t@regions.bed\t\r\n",
		"# exported\nName\tFile\na\ttargets.bed\tremark\nb c\t@regions.bed",
		"\"a\",\"targets.bed\"\n,\n\"b c\",\"@regions.bed\"\n",
		"a;targets.bed\nb c;@regions.bed\n",
	} {
		strata, err := readStrataList(happyInputs+"list.tsv", []byte(strings.ReplaceAll(list, "@", happyInputs)))
		if diff := cmp.Diff(want, strata, protocmp.Transform()); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got):\n%s", list, err, diff)
		}
	}
}

func FuzzStrataList(f *testing.F) {
	f.Add([]byte("a\tcompare.go\n\nb\tcli.go\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		strata, err := readStrataList("list.tsv", content)
		if err == nil && slices.ContainsFunc(strata, func(s *pb.Stratum) bool { return s.GetName() == "" || !exists(s.GetBed().GetName()) }) {
			t.Errorf("%q gave %v", content, strata)
		}
	})
}

func TestCompareWritesTheSameFilesThroughAServer(t *testing.T) {
	atRoot(t)
	here, there := t.TempDir(), t.TempDir()
	const flags = "-f @confident.bed --stratification @strata-two.tsv --report "
	local := run(t, compareTo(filepath.Join(here, "out"), flags+filepath.Join(here, "page.html"))...)
	remote := run(t, compareTo(filepath.Join(there, "out"), flags+filepath.Join(there, "page.html")+" "+realServer(t))...)
	if local.code != 0 || local != remote || !slices.Equal(filesIn(t, here), filesIn(t, there)) {
		t.Fatalf("got %+v with %v, and %+v with %v", local, filesIn(t, here), remote, filesIn(t, there))
	}
	for _, name := range []string{"out.vcf.gz", "out.vcf.gz.tbi", "out.extended.csv", "out.roc.all.csv.gz"} {
		if contentOf(t, filepath.Join(here, name)) != contentOf(t, filepath.Join(there, name)) {
			t.Errorf("%s differs", name)
		}
	}
	if !strings.Contains(contentOf(t, filepath.Join(there, "page.html")), "<html") {
		t.Error("the report is no page")
	}
}

func TestCompareLosesNothingWhenItFails(t *testing.T) {
	atRoot(t)
	dir := t.TempDir()
	query := put(t, filepath.Join(dir, "calls.vcf.gz"), "not a VCF\n")
	earlier := put(t, filepath.Join(dir, "out.summary.csv"), "earlier\n")
	for prefix, code := range map[string]int{"calls": 2, "out": 1} {
		got := run(t, "compare", "demo/truth.vcf.gz", query, "-r", "demo/ref.fa.gz", "-o", filepath.Join(dir, prefix), "--engine=vcfeval")
		if got.code != code || got.stdout != "" || !strings.Contains(got.stderr, "calls.vcf.gz") {
			t.Errorf("%s: got %+v", prefix, got)
		}
	}
	if contentOf(t, query) != "not a VCF\n" || contentOf(t, earlier) != "earlier\n" || len(filesIn(t, dir)) != 2 {
		t.Errorf("the folder was changed: %v", filesIn(t, dir))
	}
}

func TestCompareCanBeQuietKeepsALogAndReadsHGREF(t *testing.T) {
	atRoot(t)
	t.Setenv("HGREF", happyInputs+"ref.fa.gz")
	t.Setenv("A_SECRET", "swordfish")
	prefix := filepath.Join(t.TempDir(), "out")
	got := run(t, "compare", happyInputs+"truth.vcf.gz", happyInputs+"query.vcf.gz", "-o", prefix, "--engine=vcfeval", "--quiet", "--logfile", prefix+".log")
	if got != (outcome{stdout: "Hap.py v0.3.15\n"}) || !strings.Contains(contentOf(t, prefix+".log"), "not assessed") {
		t.Errorf("got %+v", got)
	}
	host, _ := os.Hostname()
	if info := contentOf(t, prefix+".runinfo.json"); strings.Contains(info, "swordfish") || strings.Contains(info, `"`+host+`"`) {
		t.Errorf("runinfo.json tells of the machine: %s", info)
	}
}

func TestCompareGivesHappysVersion(t *testing.T) {
	for _, flag := range []string{"-v", "--version", "--vers"} {
		if got := run(t, "compare", flag); got.code != 0 || got.stdout != "Hap.py v0.3.15\n" {
			t.Errorf("%s: got %+v", flag, got)
		}
	}
}
