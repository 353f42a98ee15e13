package classifier

import (
	"bytes"
	"errors"
	"regexp"
	"testing"
)

func TestParseName(t *testing.T) {
	for name, want := range map[string]Output{
		"1_reads.kraken2.out":        {"1", "kraken2", kraken2},
		"s.1_R1_x.krakenu.out.gz":    {"s.1", "krakenuniq", kraken},
		"s_x.kraken1.out":            {"s", "kraken1", kraken},
		"s.Kaiju.out":                {"s", "kaiju", kaiju},
		"s_x.mp4.out":                {"s", "metaphlan", metaphlan},
		"s.custom_my_tool.out":       {"s", "my_tool", custom},
		"s_x.centrifuge.out":         {"s", "centrifuge", custom},
		"slurm-123.out":              {},
		"s_x.kraken2.report":         {},
		"s_x.kraken2.out.annotation": {},
	} {
		if got, ok := ParseName(name); got != want || ok != (want.Tool != "") {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, ok, want)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		layout              layout
		line, taxid, length string
		err                 error
	}{
		{kraken2, "C\tr\tE. coli (K-12) (taxid 83333)\t126|125\t0:92", "83333", "126", nil},
		{kraken2, "C\tr\t562\t126\t0:92", "562", "126", nil},
		{kraken2, "U\tr\tunclassified (taxid\u00a00)", "0", "", nil},
		{kraken, "C\tr\t9606\t253\t0:30", "9606", "253", nil},
		{kaiju, "C\tr\t9606\t41\t9606,", "9606", "", nil},
		{custom, "r\t562\t150", "562", "150", nil},
		{custom, "r\t", "", "", nil},
		{kaiju, "U\tr", "", "", ErrTooFewFields},
		{custom, "r 562", "", "", ErrTooFewFields},
		{kraken2, " 12.5\t100\t100\tU\t0\tunclassified", "", "", errNoStatus},
		{custom, "C\tr\t562", "", "", errStatus},
		{metaphlan, "r/1__1.9\tVDB|0046-01F9-0-0000|M367", "", "", errMarker},
	} {
		o := Output{layout: c.layout}
		call, err := o.Parse([]byte(c.line))
		if !errors.Is(err, c.err) || string(call.Taxid) != c.taxid || string(o.Length(call)) != c.length || err == nil && string(call.Read) != "r" {
			t.Errorf("%q: got %q, %v", c.line, call, err)
		}
	}
}

func TestTruth(t *testing.T) {
	for read, want := range map[string]string{
		"Hsap.fna|taxid:9606|-NC_000001.11_0_0": "9606",
		"Ecoli.fna|TaxID:|x:1|taxid:83333_7":    "83333",
		"scer.FNA-NC_001224.1_5_4":              "4932",
		"run|Phix.fna-1":                        "2886930",
		"xEcoli.fna":                            "",
		"A00123:8:H7:1:1101":                    "",
	} {
		if got := Truth([]byte(read)); string(got) != want {
			t.Errorf("%s: got %q, want %q", read, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("s_x.kraken2.out", []byte("C\tg|taxid:562|_1\tE. coli (taxid 562)\t126|126\t0:92"))
	f.Add("s.mpa.out", []byte("Scer.fna_1\t4932"))
	tagged := regexp.MustCompile(`(?i)taxid:([0-9]+)`)
	f.Fuzz(func(t *testing.T, name string, line []byte) {
		o, _ := ParseName(name)
		call, err := o.Parse(line)
		if err != nil {
			return
		}
		if len(call.Read) == 0 || bytes.ContainsRune(call.Read, '\t') || !bytes.Contains(line, o.Length(call)) {
			t.Errorf("got %q", call)
		}
		if match := tagged.FindSubmatch(call.Read); match != nil && !bytes.Equal(Truth(call.Read), match[1]) {
			t.Errorf("the truth of %q is %q, want %q", call.Read, Truth(call.Read), match[1])
		}
	})
}
