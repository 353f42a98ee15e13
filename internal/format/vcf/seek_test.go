package vcf_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/tabix"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/testkit/need"
)

// longFile has three contigs of many blocks each, with records that span bins of every size.
func longFile(seed uint64) string {
	rng := rand.New(rand.NewPCG(seed, 0))
	var b strings.Builder
	b.WriteString(strings.Replace(header, "#CHROM", "##contig=<ID=c>\n##contig=<ID=none>\n##contig=<ID=b>\n##contig=<ID=a>\n#CHROM", 1))
	for _, contig := range []string{"a", "b", "c"} {
		for pos := 1; pos < 20_000_000; pos += rng.IntN(1 << rng.IntN(16)) {
			info := fmt.Sprint("DP=", rng.IntN(99))
			if rng.IntN(200) == 0 {
				info += fmt.Sprint(";END=", pos+rng.IntN(1<<rng.IntN(24)))
			}
			fmt.Fprintf(&b, "%s¦%d¦.¦%s¦C¦9¦PASS¦%s¦GT¦0/1\n", contig, pos, strings.Repeat("A", 1+rng.IntN(3)), info)
		}
	}
	return b.String()
}

// bcftools converts a VCF to an output type, and returns the path.
func bcftools(t *testing.T, content, outputType string) string {
	path := filepath.Join(t.TempDir(), "in")
	cmd := exec.Command(need.Tool(t, "bcftools"), "view", "--no-version", "-O", outputType, "-o", path)
	cmd.Stdin = strings.NewReader(strings.ReplaceAll(content, "¦", "\t"))
	if log, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	return path
}

func readFile(t testing.TB, path string) []byte {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func openFile(t *testing.T, path string) *text.File {
	f, err := text.FromBytes("in", readFile(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func indexOf(t *testing.T, path, kind string) []byte {
	if log, err := exec.Command(need.Tool(t, "bcftools"), "index", "--"+kind, path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	return readFile(t, path+"."+kind)
}

func window(contig string, start, end int32) vcf.Options {
	return vcf.Options{Mark: "END", Window: &vcf.Window{OnContig: func(name string) bool { return name == contig }, Start: start, End: end}}
}

// describe leaves out the lines, which seeking cannot count.
func describe(f *vcf.File) (lines []string) {
	for _, c := range f.Contigs {
		lines = append(lines, fmt.Sprint(c.Name, c.Oddities, len(c.Marked)))
		for _, r := range c.Unpack() {
			lines = append(lines, fmt.Sprint(r.Pos, r.End, r.Ref, r.Alt, r.Filter, r.GT, r.Qual))
		}
	}
	return append(lines, fmt.Sprint(f.Oddities, f.Filters, f.NoAlt, f.NoGenotype))
}

func TestSeekingGivesWhatScanningGives(t *testing.T) {
	content := longFile(1)
	packed, bcf := bcftools(t, content, "z"), bcftools(t, content, "b")
	var ours, ourIndex bytes.Buffer
	if err := vcf.Repack(openFile(t, packed), "", func(int) bool { return true }, &ours, &ourIndex); err != nil {
		t.Fatal(err)
	}
	repacked, _ := text.FromBytes("in", ours.Bytes())
	for name, c := range map[string]struct {
		file  *text.File
		index []byte
	}{
		"tbi": {openFile(t, packed), indexOf(t, packed, "tbi")}, "csi": {openFile(t, packed), indexOf(t, packed, "csi")},
		"bcf": {openFile(t, bcf), indexOf(t, bcf, "csi")}, "ours": {repacked, ourIndex.Bytes()},
	} {
		for _, options := range []vcf.Options{
			window("a", 0, 50_000), window("b", 8_388_608, 8_500_000), window("b", 3_000_001, 17_000_000), window("c", 19_900_000, 1<<31-1),
		} {
			scanned, scanErr := vcf.Read(t.Context(), c.file, options)
			sought, err := vcf.Seek(t.Context(), c.file, c.index, options)
			if err != nil || scanErr != nil {
				t.Fatal(name, err, scanErr)
			}
			if diff := cmp.Diff(describe(scanned), describe(sought)); diff != "" {
				t.Errorf("%s from %d:\n%s", name, options.Window.Start, diff)
			}
		}
	}
}

func TestAnIndexOfAnotherFileIsRefused(t *testing.T) {
	content := longFile(2)
	path := bcftools(t, content, "z")
	lastLine := strings.LastIndex(content[:len(content)-1], "\n") + 1
	for _, kind := range []string{"tbi", "csi"} {
		index := indexOf(t, path, kind)
		for name, other := range map[string]string{
			"longer": content + "c¦30000000¦.¦A¦C¦9¦PASS¦.¦GT¦0/1\n", "shorter": content[:lastLine], "edited": strings.Replace(content, "PASS¦", "low¦", 1),
		} {
			if _, err := vcf.Seek(t.Context(), openFile(t, bcftools(t, other, "z")), index, window("b", 0, 1_000_000)); err == nil {
				t.Errorf("the .%s was believed for a file that is %s", kind, name)
			}
		}
	}
	if _, err := vcf.Seek(t.Context(), openFile(t, path), readFile(t, path), window("b", 0, 1_000_000)); err == nil {
		t.Error("a VCF passed for an index")
	}
}

func TestASoughtRecordIsPlacedWithoutItsLine(t *testing.T) {
	path := bcftools(t, longFile(3), "z")
	file, err := vcf.Seek(t.Context(), openFile(t, path), indexOf(t, path, "tbi"), window("b", 0, 10))
	if err != nil {
		t.Fatal(err)
	}
	r := file.Contigs[1].Records[0]
	if got := (&vcf.RecordError{Line: r.Line, Pos: r.Pos, Problem: "bad"}).In("in", "b"); got != "in (b:1): bad" {
		t.Error(got)
	}
}

// An index is fuzzed inflated, since a checksum would stop nearly every change.
func FuzzSeek(f *testing.F) {
	var file, index bytes.Buffer
	in, _ := text.FromBytes("in", []byte(strings.ReplaceAll(clean, "¦", "\t")))
	if err := vcf.Repack(in, "", func(int) bool { return true }, &file, &index); err != nil {
		f.Fatal(err)
	}
	far := &tabix.Contig{Name: "chr1"}
	far.Add(1<<29, 1<<29+1, 1, 2)
	csi, _, _ := tabix.Encode([]*tabix.Contig{far})
	for _, stored := range [][]byte{index.Bytes(), csi} {
		content, _ := bgzf.InflateAll(stored, 1<<20)
		f.Add(content)
	}
	packed, _ := text.FromBytes("in", file.Bytes())
	f.Fuzz(func(t *testing.T, content []byte) {
		var stored bytes.Buffer
		w := bgzf.NewWriter(&stored)
		_, _ = w.Write(content)
		_ = w.Close()
		if got, err := vcf.Seek(t.Context(), packed, stored.Bytes(), window("chr1", 0, 30)); err == nil {
			for _, c := range got.Contigs {
				if len(c.Records) > 0 && c.Name != "chr1" {
					t.Errorf("%s has records", c.Name)
				}
			}
		}
	})
}
