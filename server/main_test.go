package server

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"os"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func TestMain(m *testing.M) {
	RunIfWorker()
	os.Exit(m.Run())
}

// testServer is a server on loopback, with the two ways to call it.
type testServer struct {
	*Server
	address string
	conn    *grpc.ClientConn
	rpc     pb.ScoringServiceClient // It calls as a stock client would.
	client  *client.Client
	logged  *logBuffer
}

// start serves cfg until the test ends, with a state folder of its own unless cfg has one.
func start(t *testing.T, cfg Config) *testServer {
	t.Helper()
	logged := &logBuffer{}
	cfg.Log = slog.New(slog.NewTextHandler(logged, nil))
	cfg.Unconfined = true
	if cfg.StateDir == "" {
		cfg.StateDir = t.TempDir()
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	s := &testServer{Server: must(New(cfg)), address: listener.Addr().String(), logged: logged}
	go func() { _ = s.Serve(listener) }()
	s.conn = must(grpc.NewClient(s.address, grpc.WithTransportCredentials(insecure.NewCredentials())))
	s.rpc = pb.NewScoringServiceClient(s.conn)
	s.client = must(client.New([]string{s.address}, client.Options{}))
	t.Cleanup(func() {
		_ = s.client.Close()
		_ = s.conn.Close()
		s.Stop()
	})
	return s
}

// upload stores content in one chunk and returns its digest.
func (s *testServer) upload(ctx context.Context, content string) (string, error) {
	stream, err := s.rpc.Upload(ctx)
	if err != nil {
		return "", err
	}
	_ = stream.Send(&pb.UploadRequest{Data: []byte(content)})
	stored, err := stream.CloseAndRecv()
	return stored.GetSha256(), err
}

// wantReason checks the reason of a status or of a plain error.
func wantReason(t *testing.T, err error, want fault.Reason) {
	t.Helper()
	got := fault.Reason(client.Reason(err))
	if got == "" && err != nil {
		got = fault.ReasonOf(err)
	}
	if got != want {
		t.Errorf("got reason %q (%v), want %q", got, err, want)
	}
}

// must is for set-up that only a broken machine fails.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
