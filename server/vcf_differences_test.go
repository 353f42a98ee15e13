package server

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func TestSideBySideListsOwnErrorsAtWhatMendingThemGains(t *testing.T) {
	var truth []string
	for pos := 100; pos <= 1000; pos += 100 {
		truth = append(truth, snp(pos, []string{"0/1", "1/1"}[pos/100%2]))
	}
	shared, own := snp(2000, "0/1"), snp(3000, "0/1")
	// Both miss the first record. Only a misses the second, and only b has a call at 3000.
	a, b := slices.Concat(truth[2:], []string{shared}), slices.Concat(truth[1:], []string{shared, own})
	mended := slices.Concat(truth[1:], []string{shared})
	s := start(t, Config{})
	for name, change := range map[string]*pb.ScoreVCFRequest{
		"v1 without targets": {},
		"v1":                 {Mutations: vcfOf("m.vcf", truth[:5]...), Region: "chr20:1-5000"},
		"v2":                 {Targets: 5, Region: "chr20:1-5000", ScoringVersion: pb.ScoringVersion_SCORING_VERSION_V2},
	} {
		req := smallRound(mended...)
		req.Truth, req.Mutations, req.Region = vcfOf("truth.vcf", truth...), change.GetMutations(), change.GetRegion()
		req.Targets, req.ScoringVersion = change.GetTargets(), change.GetScoringVersion()
		best := must(s.client.Results(t.Context(), req))[0].GetScore()

		req.SideBySide, req.Queries = true, []*pb.Query{{Vcf: vcfOf("a.vcf", a...)}, {Vcf: vcfOf("b.vcf", b...)}}
		var scores []float64
		var got []string
		err := s.client.ScoreVCF(t.Context(), req, func(event *pb.ScoreVCFResponse) error {
			if result := event.GetResult(); result != nil {
				scores = append(scores, result.GetScore())
			}
			for _, d := range event.GetDifferences().GetDifferences() {
				got = append(got, fmt.Sprint(d.GetQueryIndex(), " ", d.GetCause(), " ", d.GetRecord().GetPosition()))
				if gain := best - scores[d.GetQueryIndex()]; math.Abs(d.GetPoints()-gain) > 1e-9 {
					t.Errorf("%s: %v, but the mended file gains %v", name, d, gain)
				}
			}
			return nil
		})
		if diff := cmp.Diff([]string{"0 misses 200", "1 false_calls 3000"}, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestEvidenceIsTheRecordAsItWasWritten(t *testing.T) {
	// A false insertion is written at the right end of a run, and is shifted to its left.
	run := 1000 + strings.Index(smallContig[1000:], "CAAAAG")
	written := fmt.Sprintf("chr20 %d . A AA 12.5 . . GT:AD:DP:GQ 0/1:7,.:9:31", run+5)
	req := smallRound(slices.Insert(smallTruth(), 2, written)...)
	req.Explain = true
	records := must(start(t, Config{}).scoreVCF(t, req))[0].records
	want := &pb.Call{Line: 9, Position: uint32(run + 5), Ref: "A", Alts: []string{"AA"}, Genotype: "0/1", Qual: "12.5", Dp: "9", Gq: "31", Ad: "7,."}
	if len(records) != 1 || int(records[0].GetPosition()) != run+1 {
		t.Fatalf("got %v", records)
	}
	if diff := cmp.Diff([]*pb.Call{want}, records[0].GetCalls(), protocmp.Transform()); diff != "" {
		t.Error(diff)
	}
}
