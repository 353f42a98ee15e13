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

// scoreRows deals rows of labels, truth first, to several tallies and merges them.
func scoreRows(annotators []string, rows [][]string, tallies int) Result {
	book := NewCodebook(nil, NoRank)
	var all []*Tally
	for part := range slices.Chunk(rows, (len(rows)+tallies-1)/tallies) {
		var codes []Code
		for _, label := range slices.Concat(part...) {
			code, _ := book.Code(label)
			codes = append(codes, code)
		}
		tally := NewTally(annotators)
		_ = tally.Add(codes)
		all = append(all, tally)
	}
	total, _ := Finish(all...)
	return total.Score(book, true)
}

func TestScoresOfOneAnnotator(t *testing.T) {
	var rows [][]string
	for read := range strings.FieldsSeq("AA AA AA AX BB B0 0A") {
		rows = append(rows, strings.Split(read, ""))
	}
	want := Result{Reads: 7, Kept: 6, Taxa: []string{"A", "B"}, Annotators: []Scores{{
		Name: "tool", Reads: 6, Taxa: 2,
		Metrics: &Metrics{
			Accuracy: 4. / 6, PrecisionMacro: 2. / 4, RecallMacro: (3./4 + 1./2) / 4, F1Macro: (6./7 + 2./3) / 4,
			F1Weighted: (4*6./7 + 2*2./3) / 6, R2: 0, AccuracyPurity: 4. / 6, F1Purity: (4*6./7 + 2*2./3) / 6,
			TPR: 5. / 8, TNR: 1, FNR: 3. / 8, TaxaFound: 2, Completeness: 1, ProfilePurity: 1, ProfileF1: 1, Jaccard: 1,
			L1Norm: 1. / 6, BrayCurtis: 1. / 12,
		},
		Purity:    []Purity{{"A", "A", 4, 3, 3, 3. / 4, 1, 6. / 7}, {"B", "B", 2, 1, 1, 1. / 2, 1, 2. / 3}},
		Confusion: []Cell{{"A", "A", 3}, {"A", Other, 1}, {"B", Unclassified, 1}, {"B", "B", 1}},
	}}}
	if diff := cmp.Diff(want, scoreRows([]string{"tool"}, rows, 1), cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Error(diff)
	}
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

// There are far more kinds of read here than a tally holds back, so most are evicted.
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
