package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/truthscore/truthscore/server"
)

// parentInterval is how soon a private server notices that its parent has ended
// while another process still holds its stdin open.
const parentInterval = 100 * time.Millisecond

// runPrivate serves the program that started this one, on a Unix socket in a folder
// that only their user can enter. Whoever can reach it could read the same files
// anyway, so it opens any path and asks for no credentials. It says "ready" on
// stdout, and ends without a drain when that program does.
func (c *serveCommand) runPrivate(ctx context.Context, a *app) error {
	parent := os.Getppid()
	signal.Ignore(syscall.SIGPIPE) // A line logged after the parent's end must not prevent the tidying.
	if err := checkPrivateFolder(c.Private); err != nil {
		return fmt.Errorf("--private: %w", err)
	}
	socket := filepath.Join(c.Private, "socket")
	// Each server has a store of its own, so that it removes nothing that it did not make.
	uploads, err := os.MkdirTemp(c.Private, "uploads-")
	if err != nil {
		return err
	}
	a.onExit(func() {
		_ = os.RemoveAll(uploads)
		_ = os.Remove(c.Private) // This fails, rightly, if other files are there.
	})

	cfg := c.config(a.quietLog())
	cfg.AnyPath, cfg.UploadDir, cfg.SharedState = true, uploads, false
	cfg.Limits.Stall = math.MaxInt64 // A notebook may sit on a stream for hours.
	s, err := c.newServer(ctx, a, cfg, c.parts()...)
	if err != nil {
		return err
	}
	if info, err := os.Lstat(socket); err == nil && info.Mode().Type() == os.ModeSocket {
		_ = os.Remove(socket) // A server that was killed left it.
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	defer listener.Close()
	if _, err := fmt.Fprintln(a.stdout, "ready"); err != nil {
		return err
	}
	return serveWhileParentLives(ctx, s, listener, parent)
}

func checkPrivateFolder(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	owner, known := info.Sys().(*syscall.Stat_t)
	if !info.IsDir() || info.Mode().Perm()&0o077 != 0 || !known || int(owner.Uid) != os.Geteuid() {
		return fmt.Errorf("%s must be a folder of your own that is closed to other users (mode 700)", dir)
	}
	return nil
}

// serveWhileParentLives watches the parent in two ways. The end of stdin shows at
// once, and also if the parent ended before this process could note its id. The id
// shows an end that stdin hides, because the parent's forked children hold the pipe.
func serveWhileParentLives(ctx context.Context, s *server.Server, listener net.Listener, parent int) error {
	ended := make(chan error, 2)
	go func() { ended <- s.Serve(listener) }()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // An error ends it too.
		ended <- nil
	}()
	for ticks := time.Tick(parentInterval); os.Getppid() == parent; {
		select {
		case err := <-ended:
			return err
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
	}
	return nil
}
