package tabix_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/tabix"
)

func TestHtslibFindsRecordsThroughTheIndex(t *testing.T) {
	if _, err := exec.LookPath("tabix"); err != nil {
		t.Skip("needs htslib's tabix")
	}
	const first, last = 700_000, 740_000
	var file, index, want bytes.Buffer
	var contigs []*tabix.Contig
	for _, name := range []string{"chr1", "chr2"} {
		c := &tabix.Contig{Name: name, Skew: file.Len()}
		w := bgzf.NewWriter(&file)
		for i := range 20_000 {
			start, length, from := 97*i, 1, w.Offset()
			if i%1000 == 0 {
				length = 30_000 // these reach into the query from a larger bin
			}
			line := fmt.Sprintf("%s\t%d\t.\t%s\tC\t.\t.\t.\n", name, start+1, strings.Repeat("A", length))
			_, _ = io.WriteString(w, line)
			c.Add(start, start+length, from, w.Offset())
			if name == "chr2" && start < last && start+length >= first {
				want.WriteString(line)
			}
		}
		_ = w.Flush()
		contigs = append(contigs, c)
	}
	file.WriteString(bgzf.EOF)
	path := filepath.Join(t.TempDir(), "a.vcf.gz")
	if err := errors.Join(tabix.Write(&index, contigs), os.WriteFile(path, file.Bytes(), 0o600), os.WriteFile(path+".tbi", index.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	got, err := exec.Command("tabix", path, fmt.Sprintf("chr2:%d-%d", first, last)).Output()
	if err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("got %d bytes, want %d; %v", len(got), want.Len(), err)
	}
}

func TestPositionsPastTheFormatAreRefused(t *testing.T) {
	c := &tabix.Contig{Name: "wheat"}
	c.Add(1<<29, 1<<29+1, 0, 1)
	if err := tabix.Write(io.Discard, []*tabix.Contig{c}); !errors.Is(err, tabix.ErrTooLong) {
		t.Errorf("got %v", err)
	}
}
