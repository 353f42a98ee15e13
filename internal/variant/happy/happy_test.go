package happy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/testkit/need"
)

func TestMain(m *testing.M) {
	// Should the stand-in not be found, a real client must reach no real engine.
	_, _ = os.Setenv("DOCKER_HOST", "unix:///nonexistent/docker.sock"), os.Unsetenv("DOCKER_CONTEXT")
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// local returns the configuration of the stand-in hap.py under bubblewrap.
func local(t *testing.T) Config {
	t.Helper()
	_, err := sandbox.NewBubblewrap(t.Context(), nil, nil)
	need.Working(t, "bwrap", err)
	// A comma would split a mount option that was not quoted.
	return Config{Executable: "testdata/standin/bin/hap.py", StateDir: filepath.Join(t.TempDir(), "state, shared"), Parallel: 4}
}

// eachLauncher runs test under bubblewrap, and under the stand-in for Docker.
func eachLauncher(t *testing.T, test func(*testing.T, Config)) {
	t.Run("bubblewrap", func(t *testing.T) { test(t, local(t)) })
	t.Run("docker", func(t *testing.T) {
		config := local(t)
		config.Executable, config.Image = "", "standin"
		t.Setenv("PATH", must(filepath.Abs("testdata"))+":"+os.Getenv("PATH"))
		t.Setenv("STANDIN_CONTAINERS", t.TempDir())
		test(t, config)
	})
}

func start(t *testing.T, config Config) *Runner {
	t.Helper()
	r, err := New(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// trial is a comparison whose query is a script for the stand-in.
type trial struct {
	script, reference, alias, sdf string
	confident                     bool
	prepared                      *atomic.Int32
}

// run returns the summary.
func (c trial) run(ctx context.Context, r *Runner) (summary string, err error) {
	err = r.Compare(ctx, Comparison{
		ReferenceID: "id of " + c.reference + c.alias, SDF: c.sdf,
		WriteReference: func(fasta, _ *os.File) error {
			if c.prepared != nil {
				c.prepared.Add(1)
			}
			_, err := fasta.WriteString(c.reference)
			return err
		},
		WriteInputs: func(in Inputs) (bool, error) {
			_, err := in.Query.WriteString(c.script)
			return c.confident, err
		},
		ReadOutputs: func(_, file *os.File) error {
			summary = strings.TrimSpace(string(must(io.ReadAll(file))))
			return nil
		},
	})
	return summary, err
}

func (c trial) succeed(t *testing.T, r *Runner) string {
	t.Helper()
	summary, err := c.run(t.Context(), r)
	if err != nil {
		t.Errorf("%v (%v)", err, errors.Unwrap(err))
	}
	return summary
}

func expectReason(t *testing.T, err error, want ...fault.Reason) {
	t.Helper()
	if err == nil || !slices.Contains(want, fault.ReasonOf(err)) {
		t.Errorf("got %v (%v), want %v", err, errors.Unwrap(err), want)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened:", what)
		}
	}
}

// nap is a length of sleep, in seconds, by which a test knows its own processes.
var nap = fmt.Sprintf("300.%d", os.Getpid())

// forkAndSleep leaves one process that has left its session and ignores SIGTERM.
var forkAndSleep = "trap '' TERM; (setsid sleep " + nap + " &); sleep " + nap

func sleepers() (n int) {
	for _, path := range must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		if line, _ := os.ReadFile(path); string(line) == "sleep\x00"+nap+"\x00" {
			n++
		}
	}
	return n
}

func jobFolders(config Config) []string {
	return must(filepath.Glob(filepath.Join(config.StateDir, "happy", "jobs", "*")))
}

// expectRecovery checks that nothing is left of a job and that the next one works.
func expectRecovery(t *testing.T, r *Runner, config Config) {
	t.Helper()
	eventually(t, "the job's processes end", func() bool { return sleepers() == 0 })
	if left := jobFolders(config); len(left) > 0 {
		t.Errorf("left over: %q", left)
	}
	if got := (trial{script: "echo next | succeed"}).succeed(t, r); got != "next" {
		t.Errorf("the next job gave %q", got)
	}
}

func TestTheCallIsTheValidators(t *testing.T) {
	eachLauncher(t, func(t *testing.T, config Config) {
		r := start(t, config)
		const call = "8192m /job/reference/reference.fa /job/in/truth.vcf.gz /job/in/query.vcf.gz -r /job/reference/reference.fa " +
			"-o /job/out/happy --threads 4 --engine vcfeval --engine-vcfeval-template /job/sdf/reference.sdf"
		for confident, want := range map[bool]string{false: call, true: call + " -f /job/in/confident.bed"} {
			got := trial{script: `echo "$RTG_MEM" "$HGREF" "$@" | succeed`, confident: confident}.succeed(t, r)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		}
	})
}

func TestHappyReachesNothingOutside(t *testing.T) {
	eachLauncher(t, func(t *testing.T, config Config) {
		outside := t.TempDir()
		if err := os.WriteFile(filepath.Join(outside, "secret"), []byte("truth"), 0o644); err != nil {
			t.Fatal(err)
		}
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		t.Setenv("SERVER_SECRET", "token")
		script := fmt.Sprintf(`
			try() { if (eval "$1") >/dev/null 2>&1; then echo "$1"; fi; }
			{
				try 'cat %[1]s/secret'
				try 'touch %[1]s/new'
				try 'ls "%[2]s"/*'
				try 'bash -c "exec 3<>/dev/tcp/127.0.0.1/%[3]d"'
				try 'kill -0 %[4]d'
				try 'env | grep SERVER_SECRET'
				try 'echo >>$query'
				try 'touch "$HGREF"'
				try 'touch /job/sdf/new'
				try 'touch "$0"'
				try 'touch /new || touch /dev/new'
				try 'touch /tmp/new /dev/shm/new && head -c 1 /dev/urandom'
			} | succeed`, outside, config.StateDir, listener.Addr().(*net.TCPAddr).Port, os.Getpid())
		if got := (trial{script: script}).succeed(t, start(t, config)); got != "touch /tmp/new /dev/shm/new && head -c 1 /dev/urandom" {
			t.Errorf("these succeeded:\n%s", got)
		}
	})
}

func TestExtraPathsAreReadOnlyAndHideTheState(t *testing.T) {
	config := local(t)
	extra := filepath.Dir(config.StateDir)
	config.ReadOnly = []string{extra}
	if err := os.WriteFile(filepath.Join(extra, "tool"), []byte("#!/bin/sh\necho ran"), 0o755); err != nil {
		t.Fatal(err)
	}
	script := fmt.Sprintf(`{ tool; touch %s/new 2>/dev/null && echo wrote; ls "%s"; } | succeed`, extra, config.StateDir)
	if got := (trial{script: script}).succeed(t, start(t, config)); got != "ran" {
		t.Errorf("got %q", got)
	}
}

func TestEachFailureHasItsReason(t *testing.T) {
	eachLauncher(t, func(t *testing.T, config Config) {
		config.Memory = 64 << 20
		r := start(t, config)
		for name, test := range map[string]struct {
			trial
			want fault.Reason
		}{
			"nothing written":   {trial{script: "exit 0"}, fault.HappyNoSummary},
			"no summary":        {trial{script: `echo >"$prefix.vcf.gz"; exit 1`}, fault.HappyNoSummary},
			"no VCF":            {trial{script: `echo >"$prefix.summary.csv"; exit 1`}, fault.HappyNoVCF},
			"a link as summary": {trial{script: `echo | succeed; ln -sf /etc/passwd "$prefix.summary.csv"`}, fault.HappyNoSummary},
			"a pipe as VCF":     {trial{script: `echo >"$prefix.summary.csv"; mkfifo "$prefix.vcf.gz"`}, fault.HappyNoVCF},
			"a locked folder":   {trial{script: "mkdir -p a/b; chmod 0 a"}, fault.HappyNoSummary},
			"SDF missing":       {trial{sdf: t.TempDir()}, fault.HappyNoSDF},
			"SDF not built":     {trial{reference: "unformattable"}, fault.HappyNoSDF},
			"memory refused":    {trial{script: "perl -e '$x = q(x) x $ARGV[0]' 200000000"}, fault.OutOfMemory},
		} {
			t.Run(name, func(t *testing.T) {
				_, err := test.run(t.Context(), r)
				expectReason(t, err, test.want)
				expectRecovery(t, r, config)
			})
		}
		if got := (trial{script: "echo both | succeed; exit 1"}).succeed(t, r); got != "both" {
			t.Errorf("a failed run that wrote both files gave %q", got)
		}
	})
}

func TestLimitsCoverTheWholeTree(t *testing.T) {
	config := local(t)
	config.Memory = 64 << 20
	r := start(t, config)
	// Each tail keeps its one line, and is alone well within the limit.
	_, err := trial{script: "for i in 1 2 3 4; do head -c 30M /dev/zero | tail | sleep " + nap + " & done; wait"}.run(t.Context(), r)
	expectReason(t, err, fault.OutOfMemory)
	expectRecovery(t, r, config)

	r = start(t, Config{Executable: config.Executable, StateDir: config.StateDir})
	r.limits.Tasks = 20
	_, err = trial{script: "for i in $(seq 40); do sleep " + nap + " & done; wait; echo | succeed"}.run(t.Context(), r)
	// The kernel refuses all users but root the fork, which ends the script.
	expectReason(t, err, fault.LimitExceeded, fault.HappyNoSummary)
	expectRecovery(t, r, config)
}

func TestATimeOutKillsTheWholeTree(t *testing.T) {
	eachLauncher(t, func(t *testing.T, config Config) {
		r := start(t, config)
		expectRecovery(t, r, config) // The SDF is built with time to spare.
		r.limits.Time = 500 * time.Millisecond
		_, err := trial{script: forkAndSleep}.run(t.Context(), r)
		expectReason(t, err, fault.TimedOut)
		r.limits.Time = DefaultTimeout
		expectRecovery(t, r, config)
	})
}

func TestACancelKillsTheWholeTree(t *testing.T) {
	eachLauncher(t, func(t *testing.T, config Config) {
		r := start(t, config)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		done := make(chan error, 1)
		go func() {
			_, err := trial{script: forkAndSleep}.run(ctx, r)
			done <- err
		}()
		eventually(t, "the job starts", func() bool { return sleepers() == 2 })
		start(t, config)
		if len(jobFolders(config)) != 1 || sleepers() != 2 {
			t.Error("another server's start swept a running job away")
		}
		cancel()
		if err := <-done; !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		expectRecovery(t, r, config)
	})
}

// TestTheServersDeathLeavesNothing kills a copy of the test binary in mid-job.
func TestTheServersDeathLeavesNothing(t *testing.T) {
	const serverVariable = "HAPPY_TEST_SERVER"
	if given := strings.Split(os.Getenv(serverVariable), "\n"); len(given) > 1 {
		r := start(t, Config{Executable: given[0], Image: given[1], StateDir: given[2]})
		trial{script: given[3], reference: given[4]}.succeed(t, r)
		return
	}
	eachLauncher(t, func(t *testing.T, config Config) {
		for _, job := range []trial{{script: forkAndSleep}, {reference: "slow " + nap}} {
			server := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestTheServersDeathLeavesNothing$")
			given := []string{config.Executable, config.Image, config.StateDir, job.script, job.reference}
			server.Env = append(os.Environ(), serverVariable+"="+strings.Join(given, "\n"))
			if err := server.Start(); err != nil {
				t.Fatal(err)
			}
			eventually(t, "the job starts", func() bool { return sleepers() > 0 })
			_, _ = server.Process.Kill(), server.Wait()
			eventually(t, "the job and its folder go", func() bool { return sleepers() == 0 && len(jobFolders(config)) == 0 })
		}
		if built := must(filepath.Glob(filepath.Join(config.StateDir, "happy", "references", "sdf-*"))); len(built) != 1 {
			t.Errorf("half an SDF was kept: %q", built)
		}
	})
}

func TestLeftoversGoAtStartUp(t *testing.T) {
	config := local(t)
	if err := os.MkdirAll(filepath.Join(config.StateDir, "happy", "jobs", newJobName(), "in"), 0o700); err != nil {
		t.Fatal(err)
	}
	expectRecovery(t, start(t, config), config)
}

// showSDF gives what tells one build of an SDF from another.
const showSDF = `succeed <"${12}/mainIndex"`

func TestAReferenceIsPreparedOnce(t *testing.T) {
	eachLauncher(t, func(t *testing.T, config Config) {
		servers := []*Runner{start(t, config), start(t, config)}
		job := trial{script: showSDF, reference: "slow 0.1", prepared: new(atomic.Int32)}
		builds := make([]string, 8)
		var jobs sync.WaitGroup
		for i := range 6 {
			jobs.Go(func() { builds[i] = job.succeed(t, servers[i%2]) })
		}
		jobs.Wait()
		builds[6] = job.succeed(t, start(t, config))
		builds[7] = trial{script: showSDF, reference: job.reference, alias: "at another path"}.succeed(t, servers[0])
		if len(slices.Compact(builds)) != 1 || job.prepared.Load() != 1 {
			t.Errorf("%d FASTA files, and the SDFs %q", job.prepared.Load(), builds)
		}
	})
}

func TestTheCallersSDFIsUsed(t *testing.T) {
	sdf := t.TempDir()
	if err := os.WriteFile(filepath.Join(sdf, "mainIndex"), []byte("prebuilt"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := (trial{script: showSDF, reference: "unformattable", sdf: sdf}).succeed(t, start(t, local(t))); got != "prebuilt" {
		t.Errorf("got %q", got)
	}
}

func TestTheCacheEvictsTheLeastRecentlyUsedIdleEntry(t *testing.T) {
	config := local(t)
	config.CacheSize = 5 << 19 // Two idle entries.
	r := start(t, config)
	var built string
	get := func(id string) *entry {
		return must(r.cache.get(t.Context(), "test", id, func(j *job) error {
			built += id
			return os.WriteFile(filepath.Join(j.out(), "file"), make([]byte, 1<<20), 0o600)
		}))
	}
	defer get("held ").release()
	for _, id := range []string{"a", "b", "c", "a", "d", "held ", "a", "c", "b"} {
		time.Sleep(20 * time.Millisecond) // Longer than a tick of file times.
		get(id).release()
	}
	if built != "held abcdb" || len(jobFolders(config)) > 0 {
		t.Errorf("built %q, and left %q", built, jobFolders(config))
	}
}

func TestAnUnwritableStateFolderDoesNotStopHappy(t *testing.T) {
	config := local(t)
	if err := os.WriteFile(config.StateDir, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r := start(t, config)
	expectRecovery(t, r, config)
	if err := r.Close(); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(r.workspace.dir); err == nil {
		t.Error("the temporary folder was left")
	}
}

func TestStartUpSaysWhatIsMissing(t *testing.T) {
	standin := "testdata/standin/bin/hap.py"
	for words, test := range map[string]struct {
		Config
		path string
	}{
		"--happy-image REF":  {},
		"install hap.py":     {Config: Config{Executable: "testdata/absent"}},
		"read-only path":     {Config: Config{Executable: standin, ReadOnly: []string{"testdata/absent"}}},
		"install bubblewrap": {Config: Config{Executable: standin}},
		"install Docker":     {Config: Config{Image: "standin"}},
		"docker pull other":  {Config{Image: "other"}, must(filepath.Abs("testdata")) + ":" + sandbox.SystemPath},
	} {
		t.Setenv("PATH", test.path)
		test.StateDir = t.TempDir()
		_, err := New(t.Context(), test.Config)
		if expectReason(t, err, fault.EngineUnavailable); err != nil && !strings.Contains(err.Error(), words) {
			t.Errorf("%q lacks %q", err, words)
		}
	}
}
