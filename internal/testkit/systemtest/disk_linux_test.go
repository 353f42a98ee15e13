package systemtest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/truthscore/truthscore/internal/testkit/need"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// diskVariable has a command put its home's ".local" on a tmpfs of the given size.
// That mount is in a namespace of the command's own, which needs no privileges.
const diskVariable = "TRUTHSCORE_TEST_DISK"

func init() {
	size, dir := os.Getenv(diskVariable), filepath.Join(os.Getenv("HOME"), ".local")
	if size == "" {
		return
	}
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size="+size); err != nil {
		panic(err)
	}
	remount := make(chan os.Signal, 1)
	signal.Notify(remount, syscall.SIGUSR1)
	go func() {
		<-remount
		// The kernel refuses while a file is open for writing, as the test's own probe may be.
		for range time.Tick(time.Millisecond) {
			err := syscall.Mount("", dir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, "")
			if err == nil {
				return
			}
			if !errors.Is(err, syscall.EBUSY) {
				panic(err)
			}
		}
	}()
}

// withDisk gives each process of the machine an empty state folder on a disk of its
// own, with a size such as "2m". SIGUSR1 makes that disk read-only.
func (m *machine) withDisk(size string) *machine {
	m.t.Helper()
	if err := os.Mkdir(filepath.Join(m.home, ".local"), 0o700); err != nil {
		m.t.Fatal(err)
	}
	m.env = append(m.env, diskVariable+"="+size)
	m.attributes = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	need.Working(m.t, "namespaces", m.command("--version").Run())
	return m
}

// storePath returns a path in the server's store, through the server's own mounts.
func (s *service) storePath(name string) string {
	return filepath.Join(fmt.Sprintf("/proc/%d/root", s.cmd.Process.Pid), s.machine.home, ".local/state/truthscore/files/v1", name)
}

func TestASmallDiskCostsNoScore(t *testing.T) {
	m := newMachine(t).withDisk("1m")
	s, round := m.serve(), newTinyRound(t)
	c := connect(t, s.address)
	var paths []string
	for i := range 60 {
		paths = append(paths, round.write(fmt.Sprint(i), round.callset(i, strings.Repeat("x", 50_000))))
		round.check(t, c, i, paths[i])
	}
	var disk syscall.Statfs_t
	if err := syscall.Statfs(s.storePath(""), &disk); err != nil || disk.Bavail < disk.Blocks/5 {
		t.Errorf("%d of %d blocks are free (%v)", disk.Bavail, disk.Blocks, err)
	}
	if !strings.Contains(s.log(), "evicted uploads") {
		t.Error("nothing was logged")
	}
	round.check(t, c, 0, paths...) // The batch is three times the disk.
}

func TestADiskThatTurnsReadOnlyCostsNoScore(t *testing.T) {
	m := newMachine(t).withDisk("1m")
	s, round := m.serve(), newTinyRound(t)
	c := connect(t, s.address)
	round.check(t, c, 0, round.write("before", round.callset(0, "")))
	_ = s.cmd.Process.Signal(syscall.SIGUSR1)
	eventually(t, "the disk is read-only", func() bool { return os.WriteFile(s.storePath("probe"), nil, 0o600) != nil })
	round.check(t, c, 0, round.write("before", round.callset(0, "")), round.write("after", round.callset(1, "")))
	_, err := c.ResolveRound(t.Context(), &pb.ResolveRoundRequest{RoundId: "new", ScoringVersion: pb.ScoringVersion_SCORING_VERSION_V1})
	s.stop()
	if left := must(os.ReadDir(m.temp)); err != nil || len(left) > 0 || !strings.Contains(s.log(), "temporary folder") {
		t.Errorf("got %v, no warning, or files are left: %v", err, left)
	}
}

func TestAStoredFileThatIsCutShortIsUploadedAgain(t *testing.T) {
	s, round := newMachine(t).serve(), newTinyRound(t)
	c, query := connect(t, s.address), round.write("query", round.callset(0, ""))
	round.check(t, c, 0, query)
	stored := must(filepath.Glob(s.storePath("sha256/*")))
	for _, path := range stored {
		content := must(os.ReadFile(path))
		lastLine := bytes.LastIndexByte(content[:len(content)-1], '\n') + 1
		if err := os.WriteFile(path, content[:lastLine], 0o600); err != nil {
			t.Fatal(err)
		}
		round.check(t, c, 0, query)
	}
	if mended := strings.Count(s.log(), "is damaged"); len(stored) < 3 || mended != len(stored) {
		t.Errorf("%d of %d files were found damaged", mended, len(stored))
	}
}
