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
	"github.com/truthscore/truthscore/internal/testkit/need"
)

func TestHtslibFindsRecordsThroughTheIndex(t *testing.T) {
	const records = 20_000
	for suffix, origin := range map[string]int{".tbi": 0, ".csi": 1<<29 - 1_000_000} {
		first, last := origin+700_000, origin+1_140_000
		var file, want bytes.Buffer
		var contigs []*tabix.Contig
		for _, name := range []string{"chr1", "chr2"} {
			c := &tabix.Contig{Name: name, BaseOffset: file.Len()}
			w := bgzf.NewWriter(&file)
			for i := range records {
				start, length, from := origin+97*i, 1, w.Offset()
				if i%1000 == 0 {
					length = 150_000 // these reach into the query from a larger bin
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
		index, gotSuffix, err := tabix.Encode(contigs)
		path := filepath.Join(t.TempDir(), "a.vcf.gz")
		if err := errors.Join(err, os.WriteFile(path, file.Bytes(), 0o600), os.WriteFile(path+suffix, index, 0o600)); err != nil || gotSuffix != suffix {
			t.Fatal(gotSuffix, err)
		}
		got, err := exec.Command(need.Tool(t, "tabix"), path, fmt.Sprintf("chr2:%d-%d", first, last)).Output()
		if err != nil || !bytes.Equal(got, want.Bytes()) {
			t.Errorf("%s: got %d bytes, want %d; %v", suffix, len(got), want.Len(), err)
		}
		count, err := exec.Command(need.Tool(t, "bcftools"), "index", "--nrecords", path+suffix).Output()
		if err != nil || string(count) != fmt.Sprintln(2*records) {
			t.Errorf("%s: counts %q records; %v", suffix, count, err)
		}
	}
}

func TestPositionsPastTheFormatAreRefused(t *testing.T) {
	c := &tabix.Contig{Name: "wheat"}
	c.Add(1<<29, 1<<29+1, 0, 1)
	if err := tabix.Write(io.Discard, []*tabix.Contig{c}); !errors.Is(err, tabix.ErrTooLong) {
		t.Errorf("got %v", err)
	}
}
