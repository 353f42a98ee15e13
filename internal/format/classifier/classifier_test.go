package classifier

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/text"
)

const truthFile Format = "truth"

const centrifugeHeader = "readID\tseqID\ttaxID\tscore\t2ndBestScore\thitLength\tqueryLength\tnumMatches\n"

// read spells the format and then each line as "id/mate=taxid:length", after "+" if it continues a read.
func read(expected Format, content string) (string, error) {
	stream := text.NewStream(strings.NewReader(content))
	open := func() (*File, error) { return Open("f", stream, expected) }
	if expected == truthFile {
		open = func() (*File, error) { return OpenTruth("f", stream) }
	}
	f, err := open()
	if err != nil {
		return "", err
	}
	var found strings.Builder
	found.WriteString(string(f.Format))
	err = f.Each(context.Background(), 1, func(_ int, l *Lines) error {
		for l.Next() {
			fmt.Fprintf(&found, " %s%s/%d=%s:%d", map[bool]string{true: "+"}[l.Continues], l.ID, l.Mate, l.Taxid, l.Length())
		}
		return l.Err()
	})
	return found.String(), err
}

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		format        Format
		content, want string
	}{
		{"kraken2", "C\tr/1\tE (taxid 5)\t126|125\t0:92\r\n\nU\ts 1:N\t77\t9\t\n", "kraken2 r/1=E (taxid 5):126 s/0=0:9"},
		{"kaiju", "# version 1\nC\tr/3\t9606\t41\t9606,\n", "kaiju r/3/0=9606:0"},
		{"diamond", "r\t562\t1e-30\ns\t0\t0\nt\t7\t2\n", "diamond r/0=562:0 s/0=0:0 t/0=7:0"},
		{Metabuli, "1\tr\t562\t150\t0.9\n0\ts\t0\t150\t\n", "metabuli r/0=562:150 s/0=0:150"},
		{Pairs, "#is_classified\tname\ttaxID\tquery_length\n1\tr\t562\t150\n", "metabuli r/0=562:150"},
		{Pairs, "@M01:2:3\t562\t0\nC\t\t7", "pairs @M01:2:3/0=562:0 C/0=:7"},
		{Pairs, "\"Read_ID\",\"x\",\"tax_mine\",\"tax_conf\"\n\"r\",1,5,0.9\n,,,\n\"Read_ID\",\"x\",\"tax_mine\",\"tax_conf\"\ns,1,6,1", "pairs r/0=5:0 s/0=6:0"},
		{"ganon", "@Version:0.9.1\n@SampleID:a\t\n\n@@BINID\tSEQUENCEID\tTAXID\nb\tr\t5", "bioboxes r/0=5:0"},
		{Centrifuge, "r\t5\n", "pairs r/0=5:0"},
		{
			Pairs, centrifugeHeader + "r\tNC_1.3\t5\t1\t1\t1\t99\t2\nr\tgenus\t6\t1\t1\t1\t99\t2\nr\tNC_1.3\t7\t1\t1\t1\t98\t1\n",
			"centrifuge r/0=5:99 +r/0=6:99 r/0=7:98",
		},
		{truthFile, "#anonymous_read_id\tgenome_id\ttax_id\tread_id\nS0R0/2\tg\t562\tNC-1/2\n", "pairs S0R0/2=562:0"},
		{truthFile, "seq,taxID_a,true\nr,1,2", "pairs r/0=2:0"},
		{truthFile, "\"\",\"true\",\"seq\"\n\"1\",2,\"r\"\nTotal,2,\n", "pairs r/0=2:0"},
		{truthFile, "r\t562\t\n", "pairs r/0=562:0"},
	} {
		if got, err := read(c.format, c.content); got != c.want || err != nil {
			t.Errorf("%q: got %q, %v, want %q", c.content, got, err, c.want)
		}
	}
}

func TestRefusalsNameTheLineAndCause(t *testing.T) {
	for _, c := range []struct {
		format        Format
		content, want string
	}{
		{"kaiju", "\n# nothing\n", "f is empty"},
		{"kaiju", "C\tr\t1\nC\ts\t12", "f line 2: the last line has no newline"},
		{"kaiju", strings.Repeat("C\tr\t1\n", 100_000) + "C\ts", "f line 100001: the last line has no newline"},
		{"kaiju", "C\tr\t1\nU\ts\n", "f line 2: the line has too few fields"},
		{"kraken2", " 12.5\t100\t100\tU\t0\tunclassified\n", `f line 1: the first field is " 12.5", and not C or U`},
		{Metabuli, "C\tr\t1\n", "not 1 or 0"},
		{Pairs, "r 562\n", "too few fields"},
		{Pairs, "\t562\n", "no read id"},
		{Pairs, "seq\tAA\tAC\nr\t1\t2\n", "f line 1: the header has no taxid column, so this is a feature table"},
		{Pairs, "seq,taxid,tax_b\n", `both "taxid" and "tax_b"`},
		{Centrifuge, "r\tNC_000913.3\t562\n", "put the header back"},
		{Centrifuge, centrifugeHeader + "r\tx\t5\n", "f line 2: numMatches"},
		{Bioboxes, "r\t5\n", "no header @@SEQUENCEID"},
		{Bioboxes, "@@SEQUENCEID\tBINID\n", "no column TAXID"},
		{Bioboxes, "@SampleID:a\n@@SEQUENCEID\tTAXID\nr\t5\n@SampleID:b\n", "f line 4: a second SampleID"},
		{truthFile, "r\t5\t6\n", "just a read id and a taxid"},
	} {
		_, err := read(c.format, c.content)
		if _, ok := errors.AsType[*format.Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %q", c.content, err, c.want)
		}
	}
}

func TestAFileAsSpreadsheetsSaveItGivesTheCleanFilesReads(t *testing.T) {
	want, _ := read(Pairs, "seq,length,taxid\nr,150,562\ns,100000,7\n")
	for name, content := range map[string]string{
		"a quoted comma":   "seq,\"name, full\",length,taxid\nr,\"a \"\"b\"\", c\",150,562\ns,,100000,7\n",
		"two files joined": "seq,length,taxid\nr,150,562\n\ufeffseq,length,taxid\n\ufeffs,100000,7\n",
		"floats":           "seq,length,taxid\nr,150.0,562\ns,1e+05,7\n",
		"CAMI's keys":      "seq,length,taxid\n@Ranks:genus,species\nr,150,562\ns,100000,7\n",
	} {
		if got, err := read(Pairs, content); got != want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, want)
		}
	}
	if _, err := read(Bioboxes, "@@SEQUENCEID\tTAXID\n@SampleID:a\nr\t5\n"); err != nil {
		t.Errorf("a SampleID below the header gave %v", err)
	}
}

func TestABlockNeverEndsInsideAReadsMatches(t *testing.T) {
	content, want := []byte(centrifugeHeader), []byte(Centrifuge)
	for i := range 20_000 {
		matches := 1 + i%5
		for match := range matches {
			content = fmt.Appendf(content, "r%d\tx\t7\t1\t1\t1\t9\t%d\n", i/2, matches)
			want = fmt.Appendf(want, " %sr%d/0=7:9", strings.Repeat("+", min(match, 1)), i/2)
		}
	}
	if got, err := read(Centrifuge, string(content)); got != string(want) || err != nil {
		t.Errorf("got %d further matches and %v, want %d", strings.Count(got, "+"), err, bytes.Count(want, []byte("+")))
	}
}

func TestTruthAndReadType(t *testing.T) {
	for id, want := range map[string]string{
		"Hsap.fna|taxid:9606|-NC_000001.11_0_0":  "9606 ",
		"Ecoli.fna|TaxID:|x:1|taxid:83333_7":     "83333 ",
		"kraken:taxid|5|NC_1|read_type:ONT-r9.4": "5 ONT-r9",
		"kraken:taxid|5|taxid:6":                 "6 ",
		"scer.FNA-NC_001224.1_5_4":               "4932 ",
		"run|Phix.fna-1":                         "2886930 ",
		"xEcoli.fna":                             " ",
		"A00123:8:H7:1:1101":                     " ",
	} {
		if got := fmt.Sprintf("%s %s", Truth([]byte(id)), ReadType([]byte(id))); got != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("C\tg|taxid:562|_1/1\tE. coli (taxid 562)\t126|126\t0:92\n")
	f.Add(centrifugeHeader + "r\tx\t5\t1\t1\t1\t99\t2\n")
	f.Add("@SampleID:a\n@@SEQUENCEID\tTAXID\nr\t5")
	tagged := regexp.MustCompile(`(?i)taxid:([0-9]+)`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, expected := range []Format{"kraken2", Pairs, Centrifuge, truthFile} {
			if _, err := read(expected, content); err != nil && !errors.As(err, new(*format.Error)) {
				t.Errorf("%v is no fault of the input", err)
			}
		}
		if match := tagged.FindStringSubmatch(content); match != nil && string(Truth([]byte(content))) != match[1] {
			t.Errorf("the truth of %q is %q, want %q", content, Truth([]byte(content)), match[1])
		}
	})
}
