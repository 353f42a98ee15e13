package systemtest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/cli"
	"github.com/truthscore/truthscore/internal/confine/worker"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func TestMain(m *testing.M) {
	worker.Main()
	if os.Args[0] == "truthscore" {
		cli.Main()
	}
	os.Exit(m.Run())
}

// must is for set-up that only a broken machine fails.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eventually waits for a condition that another process brings about.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// machine is the home and temporary folders that some processes share.
type machine struct {
	t          *testing.T
	home, temp string
	env        []string
	attributes *syscall.SysProcAttr
}

func newMachine(t *testing.T, env ...string) *machine {
	t.Helper()
	m := &machine{t: t, home: t.TempDir(), temp: t.TempDir()}
	m.env = append([]string{"HOME=" + m.home, "TMPDIR=" + m.temp, "GORACE=atexit_sleep_ms=0"}, env...)
	return m
}

func (m *machine) command(args ...string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), args...)
	cmd.Args[0], cmd.Env, cmd.SysProcAttr = "truthscore", m.env, m.attributes
	return cmd
}

// run runs a command to its end, and returns its exit code and all its output.
func (m *machine) run(args ...string) (int, string) {
	cmd := m.command(args...)
	output, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(output)
}

// write makes a file in the home folder and returns its path.
func (m *machine) write(name string, content []byte) string {
	path := filepath.Join(m.home, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		panic(err)
	}
	return path
}

// stored lists a folder of the file store.
func (m *machine) stored(folder string) []os.DirEntry {
	return must(os.ReadDir(filepath.Join(m.home, ".local/state/truthscore/files/v1", folder)))
}

// service is a running `truthscore serve`.
type service struct {
	t                *testing.T
	machine          *machine
	cmd              *exec.Cmd
	logPath          string
	address, monitor string
}

// serve starts a server that lasts until the test ends, if it is not ended sooner.
func (m *machine) serve(args ...string) *service {
	m.t.Helper()
	log := must(os.CreateTemp(m.home, "log"))
	defer log.Close()
	s := &service{t: m.t, machine: m, logPath: log.Name()}
	s.cmd = m.command(append([]string{"serve", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0", "--unconfined"}, args...)...)
	s.cmd.Stderr = log
	if err := s.cmd.Start(); err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() {
		s.kill()
		if log := s.log(); strings.Contains(log, "DATA RACE") || m.t.Failed() {
			m.t.Errorf("the server's log, less its routine:\n%s", regexp.MustCompile(`.* level=INFO .*\n`).ReplaceAllString(log, ""))
		}
	})
	listening := regexp.MustCompile(`msg=listening address=(\S+) .*metrics=(\S+)\n`)
	eventually(m.t, "the server listens", func() bool { return listening.MatchString(s.log()) })
	match := listening.FindStringSubmatch(s.log())
	s.address, s.monitor = match[1], match[2]
	return s
}

func (s *service) log() string { return string(must(os.ReadFile(s.logPath))) }

func (s *service) kill() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}

// stop ends the server as an init system would.
func (s *service) stop() {
	s.t.Helper()
	if err := errors.Join(s.cmd.Process.Signal(syscall.SIGTERM), s.cmd.Wait()); err != nil {
		s.t.Errorf("the server did not end cleanly: %v", err)
	}
}

// stock returns a client with none of our client's care.
func (s *service) stock() (pb.ScoringServiceClient, *grpc.ClientConn) {
	conn := must(grpc.NewClient(s.address, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithStaticStreamWindowSize(1<<16)))
	s.t.Cleanup(func() { _ = conn.Close() })
	return pb.NewScoringServiceClient(conn), conn
}

func connect(t *testing.T, addresses ...string) *client.Client {
	t.Helper()
	c := must(client.New(addresses, client.Options{RetryFor: time.Minute}))
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// metric scrapes the server with Prometheus's own parser, and adds up the samples
// of the given name whose labels include the given text.
func (s *service) metric(name, labels string) (sum float64) {
	s.t.Helper()
	scraper := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := scraper.Get("http://" + s.monitor + "/metrics")
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	for _, family := range families {
		for _, sample := range must(expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)) {
			if string(sample.Metric[model.MetricNameLabel]) == name && strings.Contains(sample.Metric.String(), labels) {
				sum += float64(sample.Value)
			}
		}
	}
	return sum
}

func demoPath(name string) string { return must(filepath.Abs("../../../demo/" + name)) }

// demoRequest scores the callsets at the given paths against the demo's round.
func demoRequest(queries ...string) *pb.ScoreVCFRequest {
	req := &pb.ScoreVCFRequest{
		Reference: client.File(demoPath("ref.fa.gz")),
		Truth:     client.File(demoPath("truth.vcf.gz")),
		Mutations: client.File(demoPath("mutations.vcf.gz")),
		Region:    "chr20:1-200000",
	}
	for _, path := range queries {
		req.Queries = append(req.Queries, &pb.Query{Label: filepath.Base(path), Vcf: client.File(path)})
	}
	return req
}

// thinnedCallsets returns callsets that score differently: the demo's careful one
// without every second call, without every third, and so on.
func thinnedCallsets(count int) (callsets [][]byte) {
	whole := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(demoPath("careful.vcf.gz"))))))))
	for step := 2; len(callsets) < count; step++ {
		var callset []byte
		for i, line := range bytes.SplitAfter(whole, []byte("\n")) {
			if i%step != 0 || bytes.HasPrefix(line, []byte("#")) {
				callset = append(callset, line...)
			}
		}
		callsets = append(callsets, callset)
	}
	return callsets
}

// lines joins count lines, each made by filling format with its number.
func lines(count int, format string) []byte {
	var text []byte
	for i := range count {
		text = fmt.Appendf(text, format, i+1)
	}
	return text
}
