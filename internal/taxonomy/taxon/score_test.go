package taxon

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // unless the command line gives another
	os.Exit(m.Run())
}

// scoreRows splits rows of labels, truth first, among several tallies and merges them.
func scoreRows(annotators []string, rows [][]string, tallies int) Section {
	return scoreWith(NewCodebook(nil, NoRank), nil, annotators, rows, tallies)[0]
}

// scoreWith takes a group at the end of each row, if there are groups.
func scoreWith(book *Codebook, groups *Groups, annotators []string, rows [][]string, tallies int) []Section {
	var all []*Tally
	for part := range slices.Chunk(rows, (len(rows)+tallies-1)/tallies) {
		var codes []Code
		for _, row := range part {
			for _, label := range row[:1+len(annotators)] {
				code, _ := book.Code(label)
				codes = append(codes, code)
			}
			if groups != nil {
				code, _ := groups.Code(row[len(row)-1])
				codes = append(codes, code)
			}
		}
		tally := NewTally(book, groups, annotators)
		_ = tally.Add(codes)
		all = append(all, tally)
	}
	total, _ := Finish(all...)
	return total.Score(true)
}

func cellOf(truth, call string, reads uint64) Cell {
	return Cell{Truth: truth, Call: call, Reads: reads}
}

func TestScoresOfOneAnnotator(t *testing.T) {
	var rows [][]string
	for read := range strings.FieldsSeq("AA AA AA AX BB B0 0A") {
		rows = append(rows, strings.Split(read, ""))
	}
	want := Section{Rank: NoRank, Group: AllReads, TextTruth: true, Reads: 7, Kept: 6, Taxa: []string{"A", "B"}, Annotators: []Scores{{
		Name: "tool", Reads: 6, Taxa: 2,
		Metrics: &Metrics{
			Accuracy: 4. / 6, PrecisionMacro: 2. / 4, RecallMacro: (3./4 + 1./2) / 4, F1Macro: (6./7 + 2./3) / 4,
			F1Weighted: (4*6./7 + 2*2./3) / 6, R2: 0, AccuracyPurity: 4. / 6, F1Purity: (4*6./7 + 2*2./3) / 6,
			TPR: 5. / 8, TNR: 1, FNR: 3. / 8, TaxaFound: 2, Completeness: 1, ProfilePurity: 1, ProfileF1: 1, Jaccard: 1,
			L1Norm: 1. / 6, BrayCurtis: 1. / 12,
		},
		Purity: []Purity{
			{Truth: "A", Majority: "A", Reads: 4, MajorityReads: 3, CalledMajority: 3, Recall: 3. / 4, Precision: 1, F1: 6. / 7},
			{Truth: "B", Majority: "B", Reads: 2, MajorityReads: 1, CalledMajority: 1, Recall: 1. / 2, Precision: 1, F1: 2. / 3},
		},
		Classification: Classification{
			Reads: 6, Correct: 4, Wrong: 1, Unclassified: 1, Sensitivity: 4. / 6, Precision: 4. / 5, F1: 8. / 11, Classified: 5. / 6,
			TrueTaxaFound: 2, FalseTaxa: 1, TaxonPrecision: 2. / 3, TaxonRecall: 1, L1: 3. / 6, BrayCurtis: 3. / 11,
		},
		TextCalls: 5,
		Confusion: []Cell{cellOf("A", "A", 3), cellOf("A", "X", 1), cellOf("B", Unclassified, 1), cellOf("B", "B", 1)},
		FalseTaxa: []FalseTaxon{{Call: "X", Reads: 1, MainTruth: "A"}},
	}}}
	got := scoreRows([]string{"tool"}, rows, 1)
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Error(diff)
	}
	collapsed := []Cell{cellOf("A", "A", 3), cellOf("A", Other, 1), cellOf("B", Unclassified, 1), cellOf("B", "B", 1)}
	if diff := cmp.Diff(collapsed, got.Collapse(got.Annotators[0].Confusion)); diff != "" {
		t.Error(diff)
	}
}

func TestEachRankAndGroupScoresAsIfAlone(t *testing.T) {
	taxonomy, tools, ranks := testTaxonomy(t), []string{"x", "y", "z"}, []Rank{"species", domain, NoRank, Genus}
	rapid.Check(t, func(t *rapid.T) {
		label := rapid.SampledFrom(strings.Fields("0 other 1 10 20 30 31 33 40 41 50 70 71 99"))
		rows := rapid.SliceOfN(rapid.SliceOfN(label, 4, 4), 1, 30).Draw(t, "rows")
		for i := range rows {
			rows[i] = append(rows[i], rapid.SampledFrom([]string{"b", "a"}).Draw(t, "group"))
		}
		var want []Section
		for _, rank := range ranks {
			for _, group := range []string{AllReads, "a", "b"} {
				own := slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return group != AllReads && row[4] != group })
				if len(own) == 0 {
					continue
				}
				if alone := scoreWith(NewCodebook(taxonomy, rank), nil, tools, own, 1)[0]; group == AllReads || alone.Kept > 0 {
					alone.Group = group
					want = append(want, alone)
				}
			}
		}
		if diff := cmp.Diff(want, scoreWith(NewCodebook(taxonomy, ranks...), NewGroups("site"), tools, rows, 2)); diff != "" {
			t.Fatal(diff)
		}
	})
}

// plainVote is the rule as it is stated.
func plainVote(calls []string) string {
	if slices.ContainsFunc(calls, IsTaxon) {
		calls = slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return !IsTaxon(call) })
	}
	votes := map[string]int{}
	for _, call := range calls {
		votes[call]++
	}
	return slices.MaxFunc(calls, func(a, b string) int { return votes[a] - votes[b] }) // the first of equals
}

func drawRows(t *rapid.T, width int) [][]string {
	label := rapid.SampledFrom([]string{"0", "other", "Unclassified", "1280", "562", "B", "a"})
	return rapid.SliceOfN(rapid.SliceOfN(label, width, width), 1, 40).Draw(t, "rows")
}

func TestVoteEqualsTheStatedRule(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tools := strings.Split("gfedcba", "")[:rapid.IntRange(2, 7).Draw(t, "tools")]
		rows := drawRows(t, 2+len(tools))
		var voted [][]string
		for _, row := range rows {
			voted = append(voted, append(slices.Clone(row), plainVote(row[2:])))
		}
		annotators := append([]string{Samovar}, tools...)
		if diff := cmp.Diff(scoreRows(append(annotators, Consensus), voted, 1), scoreRows(annotators, rows, 1)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestOrderAndSplitOfReadsChangeNoBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tools, rows := []string{"x", "y", "z"}, drawRows(t, 4)
		shuffled := rapid.Permutation(rows).Draw(t, "shuffled")
		if diff := cmp.Diff(scoreRows(tools, rows, 1), scoreRows(tools, shuffled, 3)); diff != "" {
			t.Fatal(diff)
		}
	})
}

// There are far more distinct reads here than a tally holds back, so most are evicted.
func TestRepeatedReadsAreAllCounted(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var rows [][]string
	want := map[Cell]uint64{}
	for range 200_000 {
		spread := 1 + rng.IntN(100)
		row := []string{fmt.Sprint(1 + rng.IntN(spread)), fmt.Sprint(rng.IntN(spread/2 + 1)), fmt.Sprint(rng.IntN(spread))}
		rows = append(rows, row)
		want[Cell{Truth: row[0], Call: row[1]}]++
	}
	got := map[Cell]uint64{}
	for _, c := range scoreRows([]string{"a", "b"}, rows, 2).Annotators[0].Confusion {
		got[Cell{Truth: c.Truth, Call: c.Call}] = c.Reads
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
