package taxon

import (
	"math/big"
	"testing"
)

func TestNormalize(t *testing.T) {
	for want, cells := range map[string][]string{
		"0":                       {"", " ", "NA", "nAn", "None", "<NA>", "#N/A N/A", "-1.#IND", "0.0", "-0", "0e5"},
		"562":                     {"562", " 562\t", "562.", "562.000", "562,0", "+562", "0562", "5.62e2", "56200E-2", "５６２"},
		"100000":                  {"1e+05", "1E+05", "1,00E+05"},
		"12345678901234567890123": {"12345678901234567890123.0"},
		"-1":                      {"-1.0"},
		"other":                   {"OTHER"},
	} {
		for _, cell := range cells {
			if got := Normalize(cell); got != want {
				t.Errorf("Normalize(%q) = %q, want %q", cell, got, want)
			}
		}
	}
	for _, kept := range []string{"562.5", "1e-1", "1e999", "1e", "e5", ".0", "-", "Null", "Unclassified", "0x10", "1_000", "A"} {
		if got := Normalize(kept); got != kept {
			t.Errorf("Normalize(%q) = %q, want it kept", kept, got)
		}
	}
}

func TestTaxidOf(t *testing.T) {
	for label, want := range map[string]string{
		"562": "562", "txid1282": "1282", "K-12 (taxid 83333)": "83333", "O157|TaxID:83334": "83334",
		"taxid unknown 7, taxid=9": "9", "sp. 12 taxid": "12", "id007": "7", "Homo": "",
	} {
		if got, ok := taxidOf(label); got != want || ok != (want != "") {
			t.Errorf("taxidOf(%q) = %q, %v, want %q", label, got, ok, want)
		}
	}
}

func FuzzNormalize(f *testing.F) {
	for _, seed := range []string{"562.0", "1e+05", "K-12 (taxid 83333)", " NA ", "-12,50e1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		label := Normalize(cell)
		if again := Normalize(label); again != label {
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
