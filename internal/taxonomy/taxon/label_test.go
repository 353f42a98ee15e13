package taxon

import (
	"math/big"
	"strings"
	"testing"
)

func TestParseLabel(t *testing.T) {
	for want, cells := range map[string][]string{
		"0":                       {"", " ", "NA", "nAn", "None", "<NA>", "#N/A N/A", "-1.#IND", "0.0", "-0", "0e5"},
		"562":                     {"562", " 562\t", "562.", "562.000", "+562", "0562", "5.62e2", "56200E-2", "５６２", "2|1224||562|", "txid562[Organism]", "K-12 (taxid 562)", "taxid unknown 7, kraken:TaxID|562"},
		"100000":                  {"1e+05", "1E+05", "1,00E+05"},
		"12345678901234567890123": {"12345678901234567890123.0"},
		"-1":                      {"-1.0"},
		"other":                   {"OTHER"},
	} {
		for _, cell := range cells {
			if got, _ := ParseLabel(cell); got != want {
				t.Errorf("ParseLabel(%q) = %q, want %q", cell, got, want)
			}
		}
	}
	for _, kept := range []string{"562.5", "1e-1", "1e999", "1e", "e5", ".0", "-", "Null", "Unclassified", "0x10", "1_000", "A", "Bacillus sp. 157", "sp. 12 taxid", "|", "a|1"} {
		if got, _ := ParseLabel(kept); got != kept {
			t.Errorf("ParseLabel(%q) = %q, want it kept", kept, got)
		}
	}
}

func TestJoinedNumbersAreRefused(t *testing.T) {
	for _, cell := range []string{"562;623", "2; 1224;", "562,623", "29,000", "562,0"} {
		if label, err := ParseLabel(cell); err == nil || !strings.Contains(err.Error(), cell) {
			t.Errorf("%s: got %q, %v", cell, label, err)
		}
	}
}

func TestParseTaxid(t *testing.T) {
	for field, want := range map[string]string{
		"562": "562", "E. coli (K-12) (taxid 83333)": "83333", "unclassified (taxid 0)": "0", "2|1224|": "1224", "NA": "0", "Other": Other,
		"NC_000913.3": "", "g|taxid:562|_1": "", "Homo": "", "-1": "", "1e-30": "", "(taxid 5": "", "562__A0A|1__4": "",
	} {
		if got, err := ParseTaxid(field); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v, want %q", field, got, err, want)
		}
	}
}

func FuzzParseLabel(f *testing.F) {
	for _, seed := range []string{"562.0", "1e+05", "K-12 (taxid 83333)", " NA ", "-12,50e1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		label, err := ParseLabel(cell)
		if err != nil {
			return
		}
		if again, _ := ParseLabel(label); again != label {
			t.Errorf("%q becomes %q and then %q", cell, label, again)
		}
		if integer, ok := wholeNumber(cell); ok {
			if exact, parsed := new(big.Rat).SetString(cell); parsed && exact.RatString() != integer {
				t.Errorf("%q is read as %s, but is %s", cell, integer, exact.RatString())
			}
		}
		if _, err := testTaxonomy(t).Remap(label, Genus); err != nil {
			t.Error(err)
		}
	})
}
