package callsets

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// scoredV2 returns a callset that lost all its points to false SNP calls.
func scoredV2(query string, score float64) Callset {
	return Callset{Query: query, Result: &pb.Result{
		Label: "label", Outcome: &pb.Result_Score{Score: score}, V2: &pb.V2Score{Score: score},
		Classes: []*pb.ClassCounts{{Name: "snp_het", Tp: 10, Fp: 1}, {Name: "indel_1bp"}},
		Losses:  []*pb.Loss{{Part: "snp_het", Cause: minos.FalseCalls, Points: 100 - score, Records: 1}},
	}}
}

func unscored(query string) Callset {
	return Callset{Query: query, Result: &pb.Result{Outcome: &pb.Result_NoScore{NoScore: &pb.NoScore{Reason: "TIMED_OUT"}}}}
}

// record returns a SNP whose sides have the given decisions.
func record(contig string, position int, truth, query string) *pb.Record {
	return &pb.Record{
		Contig: contig, Position: uint32(position), Ref: "A", Alts: []string{"G"}, VariantClass: "snp_het",
		Truth: &pb.RecordSide{Genotype: "0/1", Decision: truth}, Query: &pb.RecordSide{Genotype: "1/1", Decision: query},
	}
}

func TestRank(t *testing.T) {
	for name, test := range map[string]struct {
		callsets []Callset
		want     []string
	}{
		"no score is below 0": {
			[]Callset{unscored("a"), scoredV2("b", 0), unscored("c"), scoredV2("d", 90)},
			[]string{"1 d 90.0000", "2 b 0.0000", "- a no score", "- c no score"},
		},
		"a tie keeps the order given": {
			[]Callset{scoredV2("a", 80), scoredV2("b", 90), scoredV2("c", 90+9e-10)},
			[]string{"1= b 90.0000", "1= c 90.0000", "3 a 80.0000"},
		},
		"ties do not chain": {
			[]Callset{scoredV2("a", 90), scoredV2("b", 90+8e-10), scoredV2("c", 90+16e-10)},
			[]string{"1= b 90.000000001", "1= c 90.000000002", "3 a 90.000000000"},
		},
		"different ranks never look alike": {
			[]Callset{scoredV2("a", 90.000001), scoredV2("b", 90.00002)},
			[]string{"1 b 90.00002", "2 a 90.00000"},
		},
	} {
		var got []string
		for _, s := range Rank(test.callsets) {
			got = append(got, s.Rank+" "+s.Query+" "+s.Score)
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestSharedNotesHaveALineForEachReason(t *testing.T) {
	var all []Callset
	for i := range uint32(5) {
		c := scoredV2(fmt.Sprint("q", i), 90)
		c.Result.Unassessed = []*pb.Tally{{Input: "truth", Reason: "not_confident", Count: 7}, {Input: "query", Reason: "too_complex", Count: i + 1}}
		c.Result.Shadow = &pb.Shadow{Differences: i / 4}
		all = append(all, c)
	}
	all[1].Result.Warnings = []*pb.Tally{{Input: "query", Reason: "ref_mismatch", Count: 3}}
	want := []string{
		"not assessed: query too complex (1 to 5 in 5 callsets, most in q4)",
		"not assessed: truth not confident (7 in each of 5 callsets)",
		"warning: query ref mismatch (3 in q1)",
		"shadow: lines differ between the native engine and hap.py (1 in q4)",
	}
	if diff := cmp.Diff(want, SharedNotes(all)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestExplainGroupsErrorsByWhatTheyCost(t *testing.T) {
	records := []*pb.Record{
		record("c", 1, "FN", "."), record("c", 2, "FN", "FP"), record("c", 3, ".", "FP"), record("c", 4, ".", "FP"), record("c", 5, "TP", "TP"),
	}
	records[1].Truth.Target, records[1].Truth.Match = true, "am"
	records[3].Filters, records[4].Filters = []string{"LowQ"}, []string{"LowQ"}
	losses := func(part string) []*pb.Loss {
		return []*pb.Loss{
			{Part: part, Cause: minos.Misses, Points: 2, Records: 1}, {Part: part, Cause: minos.FalseCalls, Points: 1, Records: 1},
		}
	}
	targets := map[string]float64{"fp_per_target": 1}
	for name, test := range map[string]struct {
		result *pb.Result
		// The records behind the misses and the false calls, as the server names them.
		misses, falseCalls []int
		want               []string
	}{
		"v2": {
			&pb.Result{V2: &pb.V2Score{}, Metrics: targets, Losses: losses("snp_het")}, []int{0, 1}, []int{1, 2, 3},
			[]string{"snp_het misses: c:2 c:1", "snp_het false calls: c:2 c:3 c:4"},
		},
		"v1 with targets": {
			&pb.Result{Metrics: targets, Losses: losses(minos.CorePart)}, []int{1}, nil,
			[]string{"core misses: c:2", "errors away from targets, which cost no core points: c:1 c:3 c:4"},
		},
		"v1 without": {
			&pb.Result{Losses: losses(minos.CorePart)}, []int{0, 1, 4}, []int{1, 2},
			[]string{"core misses: c:2 c:1 c:5", "core false calls: c:2 c:3", "filtered false calls, which cost no core points: c:4"},
		},
		"no score": {unscored("").Result, nil, nil, []string{"errors: c:2 c:1 c:3 c:4"}},
	} {
		for i, r := range records {
			r.Losses = nil
			for k, behind := range [][]int{test.misses, test.falseCalls} {
				if slices.Contains(behind, i) {
					loss := test.result.GetLosses()[k]
					r.Losses = append(r.Losses, &pb.LossName{Part: loss.GetPart(), Cause: loss.GetCause()})
				}
			}
		}
		var got []string
		for _, group := range Explain(test.result, records).Groups {
			places := []string{group.Title + ":"}
			for _, line := range group.Table[1:] {
				places = append(places, strings.Fields(line)[0])
			}
			got = append(got, strings.Join(places, " "))
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAGroupShowsAFewShortLinesAndCountsTheRest(t *testing.T) {
	records := falseCalls(5000, 10)
	last := records[len(records)-1]
	last.Query.Target, last.Ref, last.Alts = true, strings.Repeat("A", 1000), slices.Repeat([]string{"AC"}, 64)
	group := Explain(scoredV2("q", 50).Result, records).Groups[0]
	if len(group.Table) != 1+maxRows || group.More != 5000-maxRows || group.Summary != "false call 5,000; 1 at a target" {
		t.Errorf("got %+v", group)
	}
	if first := group.Table[1]; !strings.HasPrefix(first, "chr1:50000  AAAAAAAAAAAAA...  AC,") || len(first) > 120 {
		t.Errorf("the first line is %q", first)
	}
}

func falseCalls(count, spacing int) (records []*pb.Record) {
	for i := range count {
		records = append(records, record("chr1", (i+1)*spacing, ".", "FP"))
	}
	return records
}
