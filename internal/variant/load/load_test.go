package load_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/load"
)

const header = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"

func saved(t *testing.T, content []byte, age time.Duration) input.File {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
		t.Fatal(err)
	}
	handle, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = handle.Close() })
	return input.File{Name: "file", Handle: handle}
}

func indexed(t *testing.T, records string) (file, index []byte) {
	var out, tbi bytes.Buffer
	in, _ := text.FromBytes("in", []byte(header+records))
	if err := vcf.Repack(in, "", func(int) bool { return true }, &out, &tbi); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), tbi.Bytes()
}

func TestOnlyAFittingIndexIsUsed(t *testing.T) {
	const inside, outside = "c\t50\t.\tA\tC\t.\t.\t.\n", "d\t9\t.\tA\tC\t.\t.\t.\n"
	file, own := indexed(t, inside+outside)
	_, another := indexed(t, outside)
	options := vcf.Options{SitesOnly: true, Window: &vcf.Window{OnContig: func(name string) bool { return name == "c" }, End: 99}}
	for name, index := range map[string]input.File{
		"its own": saved(t, own, 0), "none": {}, "older": saved(t, own, time.Hour), "another's": saved(t, another, 0),
		"empty": saved(t, nil, 0), "cut": saved(t, own[:40], 0), "junk": saved(t, []byte("junk"), 0),
	} {
		got, err := load.VCF(t.Context(), saved(t, file, time.Minute), index, options)
		if err != nil || len(got.Contigs) != 2 || len(got.Contigs[0].Records) != 1 {
			t.Fatalf("%s: %+v, %v", name, got, err)
		}
		// Only a scan can count lines.
		if scanned := got.Contigs[0].Records[0].Line == 3; scanned == (name == "its own") {
			t.Errorf("%s: scanned is %t", name, scanned)
		}
	}
}
