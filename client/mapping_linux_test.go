package client

import (
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/files/digest"
)

func TestAWriteThroughAMappingGivesANewDigest(t *testing.T) {
	for name, dir := range map[string]string{"disk": t.TempDir(), "tmpfs": "/dev/shm"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file, err := os.CreateTemp(dir, "truthscore-test-")
			must(t, err)
			defer os.Remove(file.Name())
			defer file.Close()
			must(t, file.Truncate(minLargeBytes))
			mapped, err := unix.Mmap(int(file.Fd()), 0, minLargeBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
			must(t, err)
			defer func() { must(t, unix.Munmap(mapped)) }()

			c := dial(t, Options{}, (&scriptedServer{t: t}).listen("127.0.0.1:0"))
			mapped[0] = 1
			time.Sleep(3100 * time.Millisecond) // until the timestamps have settled
			score(t, c, file.Name())
			mapped[0] = 2
			if score(t, c, file.Name()) != digest.OfBytes(mapped) {
				t.Error("the old content was scored")
			}
		})
	}
}
