package server

import (
	"bytes"
	"compress/gzip"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/demo"
	"github.com/truthscore/truthscore/internal/confine/sandbox"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/telemetry"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/testkit/need"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// engineServer is a server on the happy or shadow engine.
type engineServer struct {
	*testServer
	metrics http.Handler
}

func startEngine(t *testing.T, name string, happy Happy, limits Limits) engineServer {
	t.Helper()
	exporter := must(telemetry.Start(t.Context(), "test", slog.New(slog.DiscardHandler)))
	happy.Shadow = name == "shadow"
	cfg := Config{Happy: &happy, Limits: limits, MeterProvider: exporter.Metrics, DataRoots: []string{t.TempDir()}}
	return engineServer{start(t, cfg), exporter.Prometheus}
}

// shadowCount returns the value of a shadow metric.
func (s engineServer) shadowCount(name string) string {
	page := httptest.NewRecorder()
	s.metrics.ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	line := regexp.MustCompile(`(?m)^truthscore_shadow_` + name + `_total.*`).FindString(page.Body.String())
	return line[strings.LastIndexByte(line, ' ')+1:]
}

// TestRealHappy expects hap.py's recorded results of a real one, and no difference
// from the native engine.
func TestRealHappy(t *testing.T) {
	executable := os.Getenv("TRUTHSCORE_TEST_HAPPY")
	if executable == "" {
		t.Skip("set TRUTHSCORE_TEST_HAPPY to a hap.py executable")
	}
	s := startEngine(t, "shadow", Happy{Executable: executable}, Limits{})
	t.Run("generated", func(t *testing.T) { s.checkCases(t, corpus.Rounds(t, corpus.Path(t, "testdata/vcf/generated"))) })
	t.Run("real", func(t *testing.T) {
		s.checkCases(t, slices.DeleteFunc(corpus.Rounds(t, corpus.Public(t, "vcf/rounds")), func(c corpus.Case) bool {
			return !strings.HasPrefix(c.Name, "round-hg002-chr20-5mb/")
		}))
	})
	if differences := s.shadowCount("differences"); differences != "0" {
		t.Errorf("%q differences:\n%s", differences, s.logged)
	}
}

// replay stands in for hap.py. It gives what a real one gave for a case, or what
// the test puts in its place.
type replay struct {
	dir                   string
	recorded              corpus.Case
	annotatedVCF, summary []byte
}

func newReplay(t *testing.T) *replay {
	t.Helper()
	_, err := sandbox.NewBubblewrap(t.Context(), nil, nil)
	need.Working(t, "bwrap", err)
	cases := corpus.Rounds(t, corpus.Path(t, "testdata/vcf/generated"))
	c := cases[slices.IndexFunc(cases, func(c corpus.Case) bool { return c.Name == "good-callers/q1" })]
	r := &replay{t.TempDir(), c, corpus.Read(t, c.AnnotatedVCF), corpus.Read(t, c.Summary)}
	r.put("rtg", []byte("#!/bin/sh\nmkdir \"$3\""))
	r.give(r.annotatedVCF, r.summary, "")
	return r
}

func (r *replay) put(name string, content []byte) {
	if err := os.WriteFile(filepath.Join(r.dir, name), content, 0o755); err != nil {
		panic(err)
	}
}

// give sets the outputs, and a command to run after writing them.
func (r *replay) give(annotatedVCF, summary []byte, then string) {
	r.put("vcf", annotatedVCF)
	r.put("csv", summary)
	r.put("hap.py", []byte("#!/bin/sh\ncd \"${0%/*}\"; cp vcf \"$6.vcf.gz\"; cp csv \"$6.summary.csv\"\n"+then))
}

func (r *replay) config() Happy {
	return Happy{Executable: filepath.Join(r.dir, "hap.py")}
}

func (r *replay) request() *pb.ScoreVCFRequest {
	req := requestFor(r.recorded)
	req.ScoringVersion = pb.ScoringVersion_SCORING_VERSION_V2
	return req
}

func (r *replay) annotatedText() []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(r.annotatedVCF)))))
}

// firstLines returns the first n lines of text.
func firstLines(text []byte, n int) []byte {
	return bytes.Join(bytes.SplitAfter(text, []byte("\n"))[:n], nil)
}

func TestTheHappyEngineScoresWhatHappyWrote(t *testing.T) {
	r := newReplay(t)
	r.give(r.annotatedVCF, r.summary, "exit 1")
	s := startEngine(t, "happy", r.config(), Limits{})
	s.checkCases(t, []corpus.Case{r.recorded})

	a := must(s.scoreVCF(t, r.request()))[0]
	own := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(a.files[pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF])))))
	if !bytes.Equal(own, r.annotatedText()) || len(a.files[pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF_INDEX]) == 0 {
		t.Error("the annotated VCF is not hap.py's own, with an index")
	}
	if a.GetProvenance().GetEngine() != "happy" || a.GetShadow() != nil {
		t.Errorf("made by %v, with shadow %v", a.GetProvenance(), a.GetShadow())
	}
}

func TestEachFailureOfHappyIsNoScoreAndTheNextRequestIsScored(t *testing.T) {
	r := newReplay(t)
	config := r.config()
	config.MemoryBytes = 64 << 20
	s := startEngine(t, "happy", config, Limits{JobTime: 3 * time.Second})
	whole, summary := r.annotatedVCF, r.summary
	for name, test := range map[string]struct {
		annotatedVCF, summary []byte
		then, sdf             string
		want                  fault.Reason
	}{
		"no summary":              {whole, nil, "", "", fault.HappyNoSummary},
		"a summary cut in a row":  {whole, summary[:len(summary)-60], "", "", fault.HappyNoSummary},
		"a summary lacking rows":  {whole, firstLines(summary, 3), "", "", fault.HappyNoSummary},
		"no VCF":                  {nil, summary, "exit 1", "", fault.HappyNoVCF},
		"half a VCF":              {whole[:len(whole)/2], summary, "", "", fault.HappyNoVCF},
		"a VCF cut between lines": {firstLines(r.annotatedText(), 200), summary, "", "", fault.HappyNoVCF},
		"no SDF":                  {whole, summary, "", "absent.sdf", fault.HappyNoSDF},
		"time":                    {whole, summary, "sleep 600", "", fault.TimedOut},
		"memory":                  {nil, nil, "perl -e '$x = q(x) x $ARGV[0]' 200000000", "", fault.OutOfMemory},
	} {
		t.Run(name, func(t *testing.T) {
			r.give(test.annotatedVCF, test.summary, test.then)
			req := r.request()
			req.ReferenceSdf = test.sdf
			a := must(s.scoreVCF(t, req))[0]
			if why := a.GetNoScore(); why.GetReason() != string(test.want) || a.GetV1() != nil || strings.Contains(why.GetMessage(), os.TempDir()) {
				t.Errorf("got %v and v1 %v, want %s", why, a.GetV1(), test.want)
			}
			r.give(whole, summary, "")
			if next := must(s.scoreVCF(t, r.request()))[0]; next.GetScore() == 0 {
				t.Errorf("the next request got %v", next.GetNoScore())
			}
		})
	}
}

func TestShadowReturnsHappysResultAndReportsDifferences(t *testing.T) {
	r := newReplay(t)
	s := startEngine(t, "shadow", r.config(), Limits{})
	req := r.request()
	req.OutputFiles = false
	agreed := must(s.scoreVCF(t, req))[0]
	if agreed.GetShadow() == nil || agreed.GetShadow().GetDifferences() != 0 || len(agreed.files) > 0 || strings.Contains(s.logged.String(), "differ") {
		t.Errorf("shadow %v, %d files; logged:\n%s", agreed.GetShadow(), len(agreed.files), s.logged)
	}

	// The first TP in the file is a truth's.
	r.give(bytes.Replace(r.annotatedText(), []byte(":TP:"), []byte(":FN:"), 1), r.summary, "")
	a := must(s.scoreVCF(t, req))[0]
	examples := strings.Join(a.GetShadow().GetExamples(), "\n")
	if a.GetShadow().GetDifferences() != 2 || !regexp.MustCompile(`^happy: chr20 .*:FN:.*\nnative: chr20 .*:TP:`).MatchString(examples) {
		t.Errorf("shadow: %v", a.GetShadow())
	}
	if a.GetScore() >= agreed.GetScore() {
		t.Errorf("hap.py's miss left the score at %v, from %v", a.GetScore(), agreed.GetScore())
	}
	got := []any{s.shadowCount("comparisons"), s.shadowCount("differences"), strings.Count(s.logged.String(), "hap.py differ")}
	if diff := cmp.Diff([]any{"2", "2", 1}, got); diff != "" {
		t.Errorf("comparisons, differences and warnings: %s", diff)
	}

	r.give(r.annotatedVCF, bytes.Replace(r.summary, []byte("SNP,PASS,"), []byte("SNP,PASS,1"), 1), "")
	if shadow := must(s.scoreVCF(t, req))[0].GetShadow(); shadow.GetDifferences() != 2 || !strings.HasPrefix(shadow.GetExamples()[0], "happy: SNP,PASS,1") {
		t.Errorf("with another summary: %v", shadow)
	}
}

const queryHeader = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n"

func TestShadowWhenOneEngineRefuses(t *testing.T) {
	r := newReplay(t)
	s := startEngine(t, "shadow", r.config(), Limits{})
	req := r.request()
	req.Queries[0].Vcf = &pb.File{Name: "q.vcf", Source: &pb.File_Content{Content: []byte(queryHeader + "chr20\t5\t.\tA\tG\t.\t.\t.\tGT\tA/G\n")}}
	const refusal = "the native engine gave MALFORMED_FILE: q.vcf line 3"

	a := must(s.scoreVCF(t, req))[0]
	lines := len(corpus.Lines(t, r.annotatedVCF)[0].Lines)
	if shadow := a.GetShadow(); a.GetScore() == 0 || int(shadow.GetDifferences()) != lines || !strings.HasPrefix(shadow.GetExamples()[0], refusal) {
		t.Errorf("got %v, with shadow %v", a.GetOutcome(), shadow)
	}

	r.give(nil, nil, "exit 1")
	if why := must(s.scoreVCF(t, req))[0].GetNoScore(); why.GetReason() != string(fault.HappyNoSummary) || !strings.Contains(why.GetMessage(), refusal) {
		t.Errorf("got %v", why)
	}
}

func TestANativeWorkerThatOutgrowsItsMemoryCostsOneQuery(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is limited on Linux only")
	}
	flood := filepath.Join(t.TempDir(), "flood.vcf")
	if err := os.WriteFile(flood, []byte(queryHeader+strings.Repeat("chr20\t5\t.\tA\tG\t.\t.\t.\tGT\t1\n", 3_000_000)), 0o600); err != nil {
		t.Fatal(err)
	}
	s, req := start(t, Config{Limits: Limits{Jobs: 1, JobMemoryBytes: 256 << 20}}), demo.Round()
	req.ScoringVersion = pb.ScoringVersion_SCORING_VERSION_V2
	req.Queries = []*pb.Query{req.GetQueries()[0], {Vcf: client.File(flood)}, req.GetQueries()[0]}
	a := must(s.scoreVCF(t, req))
	if a[1].GetNoScore().GetReason() != string(fault.OutOfMemory) || a[0].GetScore() == 0 || a[2].GetScore() != a[0].GetScore() {
		t.Errorf("got %v, %v and %v", a[0].GetOutcome(), a[1].GetOutcome(), a[2].GetOutcome())
	}
}
