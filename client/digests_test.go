package client

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/truthscore/truthscore/internal/files/digest"
)

func TestDigestsOfLargeFilesOutliveTheProcess(t *testing.T) {
	dir, sum := t.TempDir(), digest.OfBytes(nil)
	first := newDigestMemo(dir)
	first.remember("large", sum)
	first.remember("cut", sum)
	first.remember("", sum)
	if first.recall("large") != sum || first.recall("") != "" {
		t.Error("memory holds the wrong digests")
	}
	if err := os.Truncate(filepath.Join(first.dir, "cut"), 10); err != nil {
		t.Fatal(err)
	}
	second := newDigestMemo(dir)
	for identity, want := range map[string]string{"large": sum, "cut": "", "": ""} {
		if got := second.recall(identity); got != want {
			t.Errorf("%q: got %q, want %q", identity, got, want)
		}
	}
}
