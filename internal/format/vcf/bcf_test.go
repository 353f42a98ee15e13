package vcf_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/testkit/need"
)

// The BCF is the VCF after "bcftools view --no-version -Ou" (1.16). Between them the
// records have every type of value, and missing, short and long vectors.
const typesVCF, typesBCF = "testdata/types.vcf", "testdata/types.bcf"

func TestBCFReadsAsItsVCF(t *testing.T) {
	for _, options := range []vcf.Options{
		{SitesOnly: true, Mark: "PLANTED"},
		{Sample: "S", Qualities: true, Evidence: true, Value: &vcf.Field{Column: vcf.Info, Key: "MQ"}},
		{Sample: "T", CallsOnly: true, SampleFilters: true, Packed: true, Value: &vcf.Field{Column: vcf.Format, Key: "VF"}},
	} {
		var got [2][]string
		for i, path := range []string{typesVCF, typesBCF} {
			file, err := vcf.Read(t.Context(), openFile(t, path), options)
			if err != nil {
				t.Fatal(err)
			}
			got[i] = append(describe(file), fmt.Sprint(file.Values))
			for _, c := range file.Contigs {
				for _, r := range c.Records {
					got[i] = append(got[i], fmt.Sprint(file.Evidence.At(r.Line)))
				}
			}
		}
		if diff := cmp.Diff(got[0], got[1]); diff != "" {
			t.Errorf("%+v:\n%s", options, diff)
		}
	}
}

func TestALongBCFKeepsItsLines(t *testing.T) {
	content := longFile(4)
	want, _ := vcf.Read(t.Context(), openFile(t, bcftools(t, content, "v")), vcf.Options{})
	for _, outputType := range []string{"b", "u"} {
		got, err := vcf.Read(t.Context(), openFile(t, bcftools(t, content, outputType)), vcf.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for i, c := range want.Contigs {
			if fmt.Sprint(c.Records) != fmt.Sprint(got.Contigs[i].Records) {
				t.Errorf("-O%s: %s differs", outputType, c.Name)
			}
		}
	}
}

func TestRepackSpellsBCFAsBcftoolsDoes(t *testing.T) {
	var out bytes.Buffer
	if err := vcf.Repack(openFile(t, typesBCF), "", func(int) bool { return true }, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	repacked, _ := text.FromBytes("out", out.Bytes())
	got, _ := io.ReadAll(repacked.Reader())
	want, err := exec.Command(need.Tool(t, "bcftools"), "view", "--no-version", typesBCF).Output()
	if diff := cmp.Diff(string(want), string(got)); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestACutBCFIsRefused(t *testing.T) {
	content, _ := os.ReadFile(typesBCF)
	f, _ := text.FromBytes("in.bcf", content[:len(content)-3])
	if _, err := vcf.Read(t.Context(), f, vcf.Options{Sample: "S"}); fault.ReasonOf(err) != fault.MalformedFile || !strings.Contains(err.Error(), "in.bcf line 22: the file ends") {
		t.Errorf("got %v", err)
	}
}

func FuzzBCF(f *testing.F) {
	content, err := os.ReadFile(typesBCF)
	if err != nil {
		f.Fatal(err)
	}
	records := bytes.Index(content, []byte("\tT\n\x00")) + 4
	f.Add(content[:records], content[records:])
	f.Fuzz(func(t *testing.T, header, records []byte) {
		in, err := text.FromBytes("in.bcf", append(bytes.Clone(header), records...))
		if err != nil {
			return
		}
		_, readErr := vcf.Read(t.Context(), in, vcf.Options{Sample: "T", Evidence: true, Mark: "P"})
		for _, err := range []error{readErr, vcf.Repack(in, "T", func(int) bool { return true }, io.Discard, io.Discard)} {
			if err != nil && fault.ReasonOf(err) == fault.Internal {
				t.Fatal(err)
			}
		}
	})
}
