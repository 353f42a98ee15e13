package cli

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
	"github.com/truthscore/truthscore/server"
)

// onLoopback serves on a free port until the test ends, and returns the flag for it.
func onLoopback(t *testing.T, serve func(net.Listener) error) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = serve(listener) }()
	t.Cleanup(func() { _ = listener.Close() })
	return "--server=" + listener.Addr().String()
}

func realServer(t *testing.T) string {
	t.Helper()
	s, err := server.New(server.Config{Version: version(), StateDir: t.TempDir(), Unconfined: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	return onLoopback(t, s.Serve)
}

func TestAServerGivesWhatALocalRunDoes(t *testing.T) {
	atRoot(t)
	remote := realServer(t)
	for _, format := range []string{"--json", "--json=false"} {
		here, there := t.TempDir(), t.TempDir()
		args := onDemo("--scoring-version=v2", "--explain", format, hasty, careful)
		want := run(t, append(args, "--out", here)...)
		if got := run(t, append(args, "--out", there, remote)...); got != want || got.code != 0 {
			t.Errorf("got %+v, want %+v", got, want)
		}
		for _, name := range filesIn(t, here) {
			if contentOf(t, filepath.Join(there, name)) != contentOf(t, filepath.Join(here, name)) {
				t.Errorf("%s differs", name)
			}
		}
	}
}

// breakingService scores the first query, and then does what the test says.
type breakingService struct {
	pb.UnimplementedScoringServiceServer
	then func(context.Context) error
}

func (breakingService) FindMissingFiles(context.Context, *pb.FindMissingFilesRequest) (*pb.FindMissingFilesResponse, error) {
	return &pb.FindMissingFilesResponse{}, nil
}

func (s breakingService) ScoreVCF(req *pb.ScoreVCFRequest, stream pb.ScoringService_ScoreVCFServer) error {
	if resumed := len(req.GetQueries()) == 1; resumed {
		return s.then(stream.Context())
	}
	result := &pb.Result{Outcome: &pb.Result_Score{Score: 50}}
	if err := stream.Send(&pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Result{Result: result}}); err != nil {
		return err
	}
	return s.then(stream.Context())
}

func breakingServer(t *testing.T, then func(context.Context) error) string {
	t.Helper()
	s := grpc.NewServer()
	pb.RegisterScoringServiceServer(s, breakingService{then: then})
	t.Cleanup(s.Stop)
	return onLoopback(t, s.Serve)
}

func hangUp(listener net.Listener) error {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		_ = conn.Close()
	}
}

func TestAFailedCallGivesEachQueryItsTrueReason(t *testing.T) {
	atRoot(t)
	fails := func(code codes.Code) string {
		return breakingServer(t, func(context.Context) error { return status.Error(code, "sorry") })
	}
	blocked := t.TempDir()
	put(t, filepath.Join(blocked, "hasty.summary.csv", "in the way"), "")
	for name, test := range map[string]struct {
		flag      string
		scored    int
		reason    string
		retryable bool
	}{
		"a bad request":      {"--truth=absent.vcf", 0, "FILE_NOT_FOUND", false},
		"no server":          {onLoopback(t, hangUp), 0, "SERVER_UNREACHABLE", true},
		"a server that goes": {fails(codes.Unavailable), 1, "SERVER_UNREACHABLE", true},
		"a time-out":         {fails(codes.DeadlineExceeded), 1, "TIMED_OUT", true},
		"a proxy's refusal":  {fails(codes.PermissionDenied), 1, "CALL_FAILED", false},
		"too few results":    {fails(codes.OK), 1, "INTERNAL", true},
		"a file for --out":   {"--out=" + careful, 0, "OUTPUT_FAILED", false},
		"a folder in --out":  {"--out=" + blocked, 1, "OUTPUT_FAILED", false},
	} {
		got := run(t, onDemo("--json", "--retry-for=1ms", test.flag, careful, hasty)...)
		lines := jsonLines[resultJSON](t, got)
		if got.code != 1 || len(lines) != 2 || lines[1].Query != hasty {
			t.Fatalf("%s: got %+v", name, got)
		}
		for i, l := range lines {
			if (l.Score != nil) != (i < test.scored) ||
				l.Score == nil && (*l.NoScoreReason != test.reason || *l.Retryable != test.retryable || !strings.Contains(got.stderr, l.NoScoreMessage)) {
				t.Errorf("%s, line %d: got %+v", name, i+1, got)
			}
		}
	}
}

func TestTheTimeoutFlagEndsASlowCall(t *testing.T) {
	atRoot(t)
	slow := breakingServer(t, func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
	got := run(t, onDemo("--json", "--timeout=100ms", slow, careful, hasty)...)
	if l := jsonLines[resultJSON](t, got)[1]; got.code != 1 || *l.NoScoreReason != "TIMED_OUT" {
		t.Errorf("got %+v", got)
	}
}

func TestAnInterruptedCallSaysSo(t *testing.T) {
	atRoot(t)
	isolate(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	slow := breakingServer(t, func(ctx context.Context) error { interrupt(); <-ctx.Done(); return ctx.Err() })
	var stdout strings.Builder
	code := Run(ctx, onDemo("--json", slow, careful, hasty), &stdout, io.Discard)
	if l := jsonLines[resultJSON](t, outcome{stdout: stdout.String()})[1]; code != 1 || *l.NoScoreReason != "INTERRUPTED" {
		t.Errorf("got %d and %s", code, &stdout)
	}
}

func TestABrokenBatchStillHasItsLeaderboardAndReport(t *testing.T) {
	atRoot(t)
	out := t.TempDir()
	got := run(t, onDemo("--out", out, breakingServer(t, func(context.Context) error { return context.DeadlineExceeded }), careful, hasty)...)
	for _, text := range []string{got.stdout, contentOf(t, filepath.Join(out, "report.html"))} {
		if got.code != 1 || !strings.Contains(text, "50.0000") || !strings.Contains(text, "TIMED_OUT") {
			t.Errorf("got %d and %s", got.code, text)
		}
	}
}

func TestTheBarMovesWhileOneQueryIsSlow(t *testing.T) {
	screen, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	synctest.Test(t, func(*testing.T) {
		bar := startBatchProgress(&progress{terminal: screen, start: time.Now()}, 2)
		defer bar.stop()
		time.Sleep(2500 * time.Millisecond)
		_ = bar.advance(func() error {
			_, err := screen.WriteString("<result>")
			return err
		})
		time.Sleep(time.Second)
	})
	shown := contentOf(t, screen.Name())
	for _, want := range []string{"| 0 of 2 done in 0s", "/ 0 of 2 done in 1s", "0 of 2 done in 2s", " \r<result>", "1 of 2 done in 3s"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%q is not in %q", want, shown)
		}
	}
	if !strings.HasSuffix(shown, " \r") {
		t.Errorf("the bar was left on the screen: %q", shown)
	}
}
