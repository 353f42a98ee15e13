package client_test

import (
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/files/digest"
	"github.com/truthscore/truthscore/server"
)

func TestMain(m *testing.M) {
	server.RunIfWorker()
	os.Exit(m.Run())
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// fileServer is a real server that counts its uploads by reading its own log.
type fileServer struct {
	*server.Server
	address string
	uploads atomic.Int32
}

func (s *fileServer) Write(line []byte) (int, error) {
	s.uploads.Add(int32(strings.Count(string(line), "grpc.method=Upload")))
	return len(line), nil
}

func serveFiles(tb testing.TB, quota int64) *fileServer {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(tb, err)
	s := &fileServer{address: listener.Addr().String()}
	s.Server, err = server.New(server.Config{
		StateDir: tb.TempDir(), Limits: server.Limits{StoreBytes: quota}, Unconfined: true,
		Tokens: []string{"token"}, Log: slog.New(slog.NewTextHandler(s, nil)),
	})
	check(tb, err)
	go func() { _ = s.Serve(listener) }()
	tb.Cleanup(s.Stop)
	return s
}

func connect(tb testing.TB, addresses ...string) *client.Client {
	tb.Helper()
	c, err := client.New(addresses, client.Options{Token: "token"})
	check(tb, err)
	tb.Cleanup(func() { _ = c.Close() })
	return c
}

func TestUploadsOnlyWhatTheServerLacks(t *testing.T) {
	const megabyte = 1 << 20
	s, path := serveFiles(t, 5*megabyte/2), filepath.Join(t.TempDir(), "file")
	body := strings.Repeat("A", megabyte)
	for _, step := range []struct {
		name, content string
		uploads       int32
	}{
		{"new", body + "1", 1},
		{"stored", body + "1", 0},
		{"alike in start and size", body + "2", 1},
		{"evicting", body + body, 1},
		{"evicted", body + "1", 1},
		{"empty", "", 1},
	} {
		check(t, os.WriteFile(path, []byte(step.content), 0o600))
		got, err := connect(t, s.address).Send(t.Context(), path, path)
		check(t, err)
		want := digest.OfBytes([]byte(step.content))
		if uploads := s.uploads.Swap(0); got[0] != want || got[1] != want || uploads != step.uploads {
			t.Errorf("%s: got %v after %d uploads, want %s after %d", step.name, got, uploads, want, step.uploads)
		}
	}
}

func TestUploadsAPipeAndPassesOverAMissingFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	check(t, syscall.Mkfifo(path, 0o600))
	go func() { _ = os.WriteFile(path, []byte("piped"), 0) }()
	got, err := connect(t, serveFiles(t, 1<<20).address).Send(t.Context(), path+".none", path)
	if err != nil || got[0] != "" || got[1] != digest.OfBytes([]byte("piped")) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestServersTakeTurnsAndStandIn(t *testing.T) {
	one, other := serveFiles(t, 1<<20), serveFiles(t, 1<<20)
	c := connect(t, one.address, other.address)
	sendTwice := func(path string) {
		for range 2 {
			_, err := c.Send(t.Context(), path)
			check(t, err)
		}
	}
	sendTwice("upload_test.go")
	if one.uploads.Load() != 1 || other.uploads.Load() != 1 {
		t.Error("each server should have had one upload")
	}
	one.Shutdown(t.Context())
	sendTwice("upload.go")
}
