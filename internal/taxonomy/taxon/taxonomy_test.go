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
		{4, 1, "acellular root"}, {5, 4, "realm"}, {6, 5, "kingdom"},
	} {
		if err := taxonomy.Add(n.id, n.parent, []byte(n.rank)); err != nil {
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
		{"strain", "40", Genus, Placement{Label: "20"}},
		{"a node outranks its merge", "30", Genus, Placement{Label: "20"}},
		{"no genus falls back to species, not strain", "41", Genus, Placement{Label: "31"}},
		{"missing parent", "32", Genus, Placement{Label: "32"}},
		{"id past 32 bits", "33", Genus, Placement{Label: "5000000000"}},
		{"domain", "40", domain, Placement{Label: "2"}},
		{"viruses are one domain", "6", domain, Placement{Label: "4"}},
		{"superkingdom as domain", "41", "domain", Placement{Label: "3"}},
		{"minor ranks have no fallback", "40", "subgenus", Placement{Label: "40", High: true}},
		{"above", "10", Genus, Placement{Label: "10", High: true}},
		{"merged", "70", Genus, Placement{Label: "20", Merged: true}},
		{"merged and above keeps the old id", "71", Genus, Placement{Label: "71", Merged: true, High: true}},
		{"merge target missing", "72", Genus, Placement{Label: "72", Unknown: true}},
		{"deleted", "99", Genus, Placement{Label: "99", Unknown: true}},
		{"past 64 bits", "18446744073709551646", Genus, Placement{Label: "18446744073709551646", Unknown: true}},
		{"a name", "sp. 30", Genus, Placement{Label: "sp. 30", Unknown: true}},
		{"taxid 0", "0", Genus, Placement{Label: "0"}},
	} {
		if got, err := taxonomy.Remap(c.label, c.rank); err != nil || got != c.want {
			t.Errorf("%s: got %+v, %v, want %+v", c.name, got, err, c.want)
		}
	}
}

func TestCycleIsAnError(t *testing.T) {
	taxonomy := testTaxonomy(t)
	_, _ = taxonomy.Add(100, 101, []byte("clade")), taxonomy.Add(101, 100, []byte("clade"))
	if _, err := taxonomy.Remap("100", Genus); fault.ReasonOf(err) != fault.MalformedFile {
		t.Errorf("got %v, want a malformed file", err)
	}
}

func TestRanks(t *testing.T) {
	for text, want := range map[string]string{
		"": "genus", "G": "genus", "Sp, fam,OFF": "species,family,none", "superkingdom": "domain", "order,morph": "order,morph",
		"ALL": "domain,family,genus,species", "g,genera": "", "all,g": "", "g,": "", "genuss": "", "tribe": "",
	} {
		ranks, err := ParseRanks(text)
		if err == nil {
			ranks, err = ranks.In(testTaxonomy(t))
		}
		if ranks.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v, want %q", text, ranks, err, want)
		}
	}
}

func TestCommonAncestor(t *testing.T) {
	for pair, want := range map[[2]string]string{{"40", "50"}: "30", {"40", "20"}: "20", {"70", "33"}: "10", {"40", "41"}: "1", {"40", "99"}: "1"} {
		if got := testTaxonomy(t).CommonAncestor(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %s, want %s", pair, got, want)
		}
	}
}

func TestCodebookCountsEachOddIDOnce(t *testing.T) {
	book := NewCodebook(testTaxonomy(t), Genus)
	for _, cell := range []string{"40", "100", "99", "99", "70", "71", "10", "other", "0"} {
		if _, err := book.Code(cell); err != nil {
			t.Fatal(err)
		}
	}
	want := OddIDs{Unknown: []string{"99", "100"}, Merged: []string{"70", "71"}, High: []string{"10", "71"}}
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
