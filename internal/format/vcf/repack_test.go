package vcf_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// repack takes and gives text with spaces for tabs. It leaves out line 4.
func repack(saved, sample string) (string, error) {
	f, err := text.FromBytes("query", []byte(strings.ReplaceAll(saved, " ", "\t")))
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	if err := vcf.Repack(f, sample, func(line int) bool { return line != 4 }, &out, io.Discard); err != nil {
		return "", err
	}
	if f, err = text.FromBytes("repacked", out.Bytes()); err != nil {
		return "", err
	}
	content, err := io.ReadAll(f.Reader())
	return strings.ReplaceAll(string(content), "\t", " "), err
}

const repackHeader = "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT"

func TestRepack(t *testing.T) {
	const first, second = "\nc 5 x a G . odd K=1;K=2 GT", "\nd 1 . A G . . . GT"
	saved := "\xef\xbb\xbf" + repackHeader + " A B\r" + first + " A/G 1/1\r\nleft out\n\r" + second + " 0/1 ./."
	for sample, want := range map[string]string{
		"":  repackHeader + " A B" + first + " A/G 1/1" + second + " 0/1 ./.\n",
		"B": repackHeader + " B" + first + " 1/1" + second + " ./.\n",
	} {
		got, err := repack(saved, sample)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("sample %q: %v %s", sample, err, diff)
		}
	}
}

func TestRepackRefusesWhatCannotBeIndexed(t *testing.T) {
	for records, words := range map[string]string{
		"c 5\n\nc 4":      "line 5: this record is out of order",
		"c 5\n\nd 1\nc 6": "line 6: this record is out of order",
		"c five":          "line 3: a record opens with CHROM and POS",
		"c 600000000":     "cannot be indexed",
	} {
		_, err := repack(repackHeader+" A\n"+records, "")
		if fault.ReasonOf(err) == fault.Internal || !strings.Contains(err.Error(), words) {
			t.Errorf("%q: got %v", records, err)
		}
	}
}

func FuzzRepack(f *testing.F) {
	f.Add(repackHeader+" A B\nc 5 . A G . . . GT 0/1 1/1\n", "B")
	f.Fuzz(func(t *testing.T, saved, sample string) {
		if _, err := repack(saved, sample); err != nil && fault.ReasonOf(err) == fault.Internal {
			t.Error(err)
		}
	})
}
