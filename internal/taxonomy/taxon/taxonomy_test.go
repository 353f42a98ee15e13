package taxon

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
)

func testTaxonomy(t testing.TB) *Taxonomy {
	t.Helper()
	taxonomy := new(Taxonomy)
	for _, n := range []struct {
		id, parent uint64
		rank       string
	}{
		{1, 1, "no rank"}, {2, 1, "domain"}, {3, 1, "superkingdom"}, {10, 2, "family"}, {20, 10, "genus"},
		{30, 20, "species"}, {40, 30, "strain"}, {31, 3, "species"}, {41, 31, "strain"}, {32, 999, "species"},
		{5_000_000_000, 10, "Genus"}, {33, 5_000_000_000, "species"}, {50, 30, "morph"},
	} {
		code, err := taxonomy.RankCode(n.rank)
		if err != nil || !taxonomy.Add(n.id, n.parent, code) {
			t.Fatalf("adding %d: %v", n.id, err)
		}
	}
	for old, replacement := range map[uint64]uint64{70: 30, 71: 10, 72: 998, 30: 31} {
		taxonomy.Merge(old, replacement)
	}
	return taxonomy
}

func TestRemap(t *testing.T) {
	taxonomy := testTaxonomy(t)
	for _, c := range []struct {
		name, label string
		rank        Rank
		want        Placement
	}{
		{"strain", "40", Genus, Placement{Label: "20", ID: "40"}},
		{"a node outranks its merge", "30", Genus, Placement{Label: "20", ID: "30"}},
		{"no genus falls back to species, not strain", "41", Genus, Placement{Label: "31", ID: "41"}},
		{"missing parent", "32", Genus, Placement{Label: "32", ID: "32"}},
		{"id past 32 bits", "33", Genus, Placement{Label: "5000000000", ID: "33"}},
		{"domain as superkingdom", "40", "superkingdom", Placement{Label: "2", ID: "40"}},
		{"superkingdom as domain", "41", "domain", Placement{Label: "3", ID: "41"}},
		{"minor ranks have no fallback", "40", "subgenus", Placement{Label: "40", ID: "40", AboveRank: true}},
		{"above", "10", Genus, Placement{Label: "10", ID: "10", AboveRank: true}},
		{"merged", "70", Genus, Placement{Label: "20", ID: "70", Merged: true}},
		{"merged and above keeps the old id", "71", Genus, Placement{Label: "71", ID: "71", Merged: true, AboveRank: true}},
		{"merge target missing", "72", Genus, Placement{Label: "72", ID: "72", Unknown: true}},
		{"deleted", "x 99", Genus, Placement{Label: "99", ID: "99", Unknown: true}},
		{"past 64 bits", "18446744073709551646", Genus, Placement{Label: "18446744073709551646", ID: "18446744073709551646", Unknown: true}},
		{"a name", "Homo", Genus, Placement{Label: "Homo", ID: "Homo", Unknown: true}},
		{"taxid 0", "unclassified (taxid 0)", Genus, Placement{Label: "0"}},
	} {
		if got, err := taxonomy.Remap(c.label, c.rank); err != nil || got != c.want {
			t.Errorf("%s: got %+v, %v, want %+v", c.name, got, err, c.want)
		}
	}
}

func TestCycleIsAnError(t *testing.T) {
	taxonomy := testTaxonomy(t)
	code, _ := taxonomy.RankCode("no rank")
	taxonomy.Add(100, 101, code)
	taxonomy.Add(101, 100, code)
	if _, err := taxonomy.Remap("100", Genus); fault.ReasonOf(err) != fault.MalformedFile {
		t.Errorf("got %v, want a malformed file", err)
	}
}

func TestRanks(t *testing.T) {
	for name, want := range map[string]Rank{"": Genus, "G": Genus, "genera": Genus, "Sp": "species", "fam": "family", "OFF": NoRank, "taxid": NoRank} {
		if got := ParseRank(name); got != want {
			t.Errorf("ParseRank(%q) = %q, want %q", name, got, want)
		}
	}
	for rank, want := range map[Rank]bool{"order": true, "domain": true, "tribe": true, "morph": true, "genuss": false} {
		if testTaxonomy(t).HasRank(rank) != want {
			t.Errorf("HasRank(%q) is not %v", rank, want)
		}
	}
}

func TestCodebookCountsEachOddIDOnce(t *testing.T) {
	book := NewCodebook(testTaxonomy(t), Genus)
	for _, cell := range []string{"40", "100", "99", "99.0", "taxid:99", "70", "71", "10", "other", "NA"} {
		if _, err := book.Code(cell); err != nil {
			t.Fatal(err)
		}
	}
	want := OddIDs{Unknown: []string{"99", "100"}, Merged: []string{"70", "71"}, AboveRank: []string{"10", "71"}}
	if diff := cmp.Diff(want, book.OddIDs()); diff != "" {
		t.Error(diff)
	}
}

func TestCodebookLimits(t *testing.T) {
	book := NewCodebook(nil, NoRank)
	if _, err := book.Code(strings.Repeat("x", MaxLabelBytes+1)); fault.ReasonOf(err) != fault.LimitExceeded {
		t.Errorf("a long label: got %v", err)
	}
	for i := range MaxLabels {
		if _, err := book.Code(strconv.Itoa(i)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := book.Code("one more"); fault.ReasonOf(err) != fault.LimitExceeded {
		t.Errorf("one label too many: got %v", err)
	}
}
