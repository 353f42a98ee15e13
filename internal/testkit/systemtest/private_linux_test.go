package systemtest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/truthscore/truthscore/demo"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func TestAPrivateServerReadsInPlaceAndEndsWithItsParent(t *testing.T) {
	for _, end := range []string{"stdin closes", "the parent is killed"} {
		t.Run(end, func(t *testing.T) {
			// Settings that are meant for another server must not reach this one.
			m := newMachine(t, "TRUTHSCORE_TOKEN=other", "TRUTHSCORE_LISTEN=nonsense", "TRUTHSCORE_METRICS_LISTEN=nonsense")
			dir := must(os.MkdirTemp("", "")) //nolint:usetesting // A socket's path must be short.
			defer os.RemoveAll(dir)
			parent := exec.Command("bash", "-c", `exec -a truthscore "$0" serve --private "$1" <&0 & echo $! >&2; wait`, must(os.Executable()), dir)
			parent.Env = m.env
			stdin, stdout, stderr := must(parent.StdinPipe()), must(parent.StdoutPipe()), must(parent.StderrPipe())
			if err := parent.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() { _, _ = stdin.Close(), parent.Wait() }()
			var pid int
			must(fmt.Fscan(stderr, &pid))
			if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
				t.Fatalf("it said %q", line)
			}

			conn := must(grpc.NewClient("unix:"+filepath.Join(dir, "socket"), grpc.WithTransportCredentials(insecure.NewCredentials())))
			defer conn.Close()
			req := demo.Round()
			req.Queries[0].Vcf = &pb.File{Source: &pb.File_Path{Path: demoPath("careful.vcf.gz")}}
			stream := must(pb.NewScoringServiceClient(conn).ScoreVCF(t.Context(), req))
			var result *pb.Result
			for result == nil {
				result = must(stream.Recv()).GetResult()
			}
			workers := childrenOf(pid)
			if result.GetScore() == 0 || len(workers) == 0 || statusField(workers[0], "Seccomp_filters") <= statusField(pid, "Seccomp_filters") {
				t.Errorf("got %v from the workers %v, which must be confined", result, workers)
			}

			if end == "stdin closes" {
				_ = stdin.Close()
			} else {
				_ = parent.Process.Kill()
			}
			eventually(t, "the server and its workers have ended", func() bool { return !slices.ContainsFunc(append(workers, pid), alive) })
			if _, err := os.Stat(dir); err == nil {
				t.Error("its folder is left")
			}
		})
	}
}

func TestAPrivateServerRefusesAFolderThatOthersCanEnter(t *testing.T) {
	m := newMachine(t)
	if err := os.Chmod(m.temp, 0o711); err != nil { //nolint:gosec // That is the point.
		t.Fatal(err)
	}
	if code, output := m.run("serve", "--private", m.temp); code != 1 || !strings.Contains(output, "mode 700") {
		t.Errorf("exit %d: %s", code, output)
	}
}
