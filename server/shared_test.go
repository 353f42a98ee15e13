package server

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// block puts a file where a folder belongs, which unlike a mode also stops root.
func block(folder string) {
	_ = os.RemoveAll(folder)
	writeFile(folder, nil)
}

func TestAServerThatSharesItsStateDoesNotStartWithoutIt(t *testing.T) {
	for _, folder := range []string{"", "files", "rounds"} {
		state := t.TempDir()
		block(filepath.Join(state, folder))
		if _, err := New(Config{StateDir: state, SharedState: true, Unconfined: true}); err == nil || !strings.Contains(err.Error(), state) {
			t.Errorf("without %q: got %v", folder, err)
		}
	}
	if _, err := New(Config{SharedState: true, Unconfined: true}); err == nil {
		t.Error("it started with no state folder")
	}
}

func TestAServerThatSharesItsStateServesOnlyWhileItHasIt(t *testing.T) {
	state := t.TempDir()
	s := start(t, Config{StateDir: state, SharedState: true})
	expect := func(call codes.Code, probe int) {
		t.Helper()
		if _, err := s.rpc.ResolveRound(t.Context(), &pb.ResolveRoundRequest{}); status.Code(err) != call {
			t.Errorf("got %v, want %v", err, call)
		}
		for deadline := time.Now().Add(time.Minute); s.get("/healthz", "") != probe; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("/healthz never gave %d", probe)
			}
		}
	}
	block(filepath.Join(state, "rounds"))
	expect(codes.Unavailable, http.StatusServiceUnavailable)
	_ = os.Remove(filepath.Join(state, "rounds"))
	expect(codes.OK, http.StatusOK)
}

func TestUploadsOutliveTheStateFolder(t *testing.T) {
	state := t.TempDir()
	s := start(t, Config{StateDir: state})
	must(s.upload(t.Context(), "before"))
	block(filepath.Join(state, "files"))
	in := s.newInputs()
	defer in.release()
	file := must(in.open(t.Context(), "truth", byDigest(must(s.upload(t.Context(), "after")))))
	if contentOf(file) != "after" || !strings.Contains(s.logged.String(), "temporary folder") {
		t.Errorf("got %q, and logged:\n%s", contentOf(file), s.logged)
	}
}
