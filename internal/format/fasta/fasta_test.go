package fasta_test

import (
	"bytes"
	"compress/gzip"
	"slices"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/fasta"
)

const (
	clean = ">one\nACGTA\nCGTAC\nGTN\n>skipped\nTT\n>two\nGGGGG\nCCCCC\n"
	index = "one\t13\t5\t5\t6\nskipped\t2\t30\t2\t3\ntwo\t10\t38\t5\t6\n"
)

func open(content, fai string) (*fasta.Reference, error) {
	return fasta.Open("ref.fa", []byte(content), []byte(fai), func(name string) bool { return name != "skipped" })
}

func gzipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return out.String()
}

// bgzipped puts so many bytes in each block.
func bgzipped(content string, blockBytes int) string {
	var out bytes.Buffer
	w := bgzf.NewWriter(&out)
	for block := range slices.Chunk([]byte(content), blockBytes) {
		_, _ = w.Write(block)
		_ = w.Flush()
	}
	return out.String() + bgzf.EOF
}

// Every file is read with the clean file's index too, which is then stale.
func TestUntidyFilesReadAsTheCleanOne(t *testing.T) {
	for name, content := range map[string]string{
		"clean":              clean,
		"gzip":               gzipped(clean),
		"BGZF":               bgzipped(clean, 7),
		"BGZF, wrapped anew": bgzipped(strings.Replace(clean, "A\nC", "AC\n", 1), 7),
		"BOM":                "\uFEFF" + clean,
		"lower case":         strings.ToLower(clean),
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"descriptions":       strings.Replace(clean, ">one", ">one a > b", 1),
		"gzip, descriptions": gzipped(strings.Replace(clean, ">skipped", ">skipped a > b", 1)),
		"unwrapped":          ">one\nACGTACGTACGTN\n>skipped\nTT\n>two\nGGGGGCCCCC",
		"wrapped anew":       ">one\nACGTAC\nGTACGT\nN\n>skipped\nTT\n>two\nGGGGG\nCCCCC\n",
		"ragged":             ">one\nACG\nTACGTAC \n\nGTN\n>skipped\nTT\n\n>two\nG\nGGGG\nCCCCC\n\n",
		"a base a line":      ">one\n" + strings.Join(strings.Split("ACGTACGTACGTN", ""), "\n") + "\n>skipped\nTT\n>two\nGGGGGCCCCC",
	} {
		for _, fai := range []string{"", index, "junk", "one\t13\t5\t5\t6\n"} {
			ref, err := open(content, fai)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			one, two := ref.Sequences["one"], ref.Sequences["two"]
			if !slices.Equal(ref.Names, []string{"one", "skipped", "two"}) || len(ref.Sequences) != 2 ||
				one.Slice(0, one.Len()) != "ACGTACGTACGTN" || two.Slice(-1, two.Len()+1) != "\x00GGGGGCCCCC\x00" {
				t.Errorf("%s with index %q: got %q, %q", name, fai, ref.Names, one.Slice(0, one.Len()))
			}
		}
	}
}

func TestAFittingIndexSparesTheScan(t *testing.T) {
	unseen := strings.Replace(clean, "CGTAC", "CG7AC", 1)
	if _, err := open(unseen, index); err != nil {
		t.Errorf("the middle of a contig was read: %v", err)
	}
	if _, err := open(unseen, ""); err == nil {
		t.Error("the scan let a digit pass")
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for says, content := range map[string]string{
		"ref.fa is not FASTA":                  "",
		`not "@read`:                           "@read\nACGT\n",
		"line 10: a second contig":             clean + ">one\nA\n",
		`line 3: "1" is not a base`:            ">one\nACGT\n10 ACGT\n",
		"line 1: lines end in a lone carriage": strings.ReplaceAll(clean, "\n", "\r"),
		"truncated":                            gzipped(clean),
	} {
		for _, content := range []string{content, gzipped(content)} {
			if says == "truncated" {
				content = content[:30]
			}
			if _, err := open(content, ""); fault.ReasonOf(err) != fault.MalformedFile || !strings.Contains(err.Error(), says) {
				t.Errorf("want %s, got %v", says, err)
			}
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(clean, index)
	f.Add(gzipped(clean), "")
	f.Add(bgzipped(clean, 7), index)
	f.Add(">a\r\nAC\r\nG\r\n", "a\t3\t4\t2\t4\n")
	f.Fuzz(func(t *testing.T, content, fai string) {
		for _, fai := range []string{fai, ""} {
			ref, err := open(content, fai)
			if err != nil {
				if fault.ReasonOf(err) == fault.Internal {
					t.Fatal(err)
				}
				continue
			}
			for name, seq := range ref.Sequences {
				if bases := seq.Slice(0, seq.Len()); fai == "" && strings.ContainsAny(bases, "\r\n >") {
					t.Errorf("%s has %q", name, bases)
				}
			}
		}
	})
}
