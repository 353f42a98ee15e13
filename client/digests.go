package client

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/truthscore/truthscore/internal/files/digest"
)

const (
	maxDigestsInMemory = 16_384
	noteLifetime       = 30 * 24 * time.Hour
)

// digestMemo remembers digests by the identity of their files. On disk, each is
// a note that is named by the identity and holds the digest. A note that cannot
// be written or read costs only a hash, so such errors are ignored.
type digestMemo struct {
	dir string // empty for memory alone

	mu    sync.Mutex
	known map[string]string
}

func newDigestMemo(dir string) *digestMemo {
	if dir != "" {
		// Device and inode numbers mean nothing to other hosts that share the folder.
		host, _ := os.Hostname()
		dir = filepath.Join(dir, "v1", host)
	}
	return &digestMemo{dir: dir, known: map[string]string{}}
}

// recall returns the digest of the file with the given identity, or "".
func (m *digestMemo) recall(identity string) string {
	m.mu.Lock()
	sum := m.known[identity]
	m.mu.Unlock()
	if sum != "" || identity == "" || m.dir == "" {
		return sum
	}
	if note, _ := os.ReadFile(filepath.Join(m.dir, identity)); digest.Valid(string(note)) {
		return string(note)
	}
	return ""
}

func (m *digestMemo) remember(identity, sum string) {
	if identity == "" {
		return
	}
	m.mu.Lock()
	if len(m.known) >= maxDigestsInMemory {
		clear(m.known)
	}
	m.known[identity] = sum
	m.mu.Unlock()

	if m.dir == "" {
		return
	}
	m.expire()
	if os.MkdirAll(m.dir, 0o700) == nil {
		// A note that is cut short is no valid digest, so this need not be atomic.
		_ = os.WriteFile(filepath.Join(m.dir, identity), []byte(sum), 0o600)
	}
}

func (m *digestMemo) expire() {
	notes, _ := os.ReadDir(m.dir)
	for _, note := range notes {
		if info, err := note.Info(); err == nil && time.Since(info.ModTime()) > noteLifetime {
			_ = os.Remove(filepath.Join(m.dir, note.Name()))
		}
	}
}
