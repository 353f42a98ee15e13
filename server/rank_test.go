package server

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/truthscore/truthscore/demo"
	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// demoRounds makes a round of each of some regions of the demo.
func demoRounds(regions ...string) *pb.RankRequest {
	req := &pb.RankRequest{ScoringVersion: pb.ScoringVersion_SCORING_VERSION_V2}
	for _, region := range regions {
		d := demo.Round()
		req.Rounds = append(req.Rounds, &pb.RankRound{
			Reference: d.GetReference(), Truth: d.GetTruth(), Mutations: d.GetMutations(), Region: region, Queries: d.GetQueries(),
		})
	}
	return req
}

// rank returns the results by round, and the ranking.
func (s *testServer) rank(t *testing.T, req *pb.RankRequest) (results [][]*pb.Result, ranking *pb.Ranking, err error) {
	results = make([][]*pb.Result, len(req.GetRounds()))
	err = s.client.Rank(t.Context(), req, func(event *pb.RankResponse) error {
		if result := event.GetResult(); result != nil {
			results[event.GetRoundIndex()] = append(results[event.GetRoundIndex()], result)
		}
		ranking = event.GetRanking()
		return nil
	})
	return results, ranking, err
}

func TestALeaderboardHasTheIntervalsOfARankingOfItsRound(t *testing.T) {
	s, req := start(t, Config{}), demo.Round()
	req.Rank, req.ScoringVersion = true, pb.ScoringVersion_SCORING_VERSION_V2
	var got *pb.Ranking
	if err := s.client.ScoreVCF(t.Context(), req, func(event *pb.ScoreVCFResponse) error { got = event.GetRanking(); return nil }); err != nil {
		t.Fatal(err)
	}
	_, want, err := s.rank(t, demoRounds(req.GetRegion()))
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" || err != nil {
		t.Fatalf("%v\n%s", err, diff)
	}
	if gap := got.GetStandings()[1].GetGap(); gap.GetWithinNoise() || gap.GetLow() >= gap.GetPoints() || gap.GetHigh() <= gap.GetPoints() {
		t.Errorf("got %v", gap)
	}
}

func TestConfigsAreComparedOnTheRoundsThatTheyShare(t *testing.T) {
	req := demoRounds("chr20:1-70000", "chr20:70001-140000", "chr20:140001-200000")
	req.Rounds[1].Queries[1].Vcf = inlineFile("broken.vcf", "<html>")
	req.Rounds[2].Queries = req.Rounds[2].Queries[:1]
	results, ranking, err := start(t, Config{}).rank(t, req)
	if err != nil {
		t.Fatal(err)
	}
	careful, hasty := ranking.GetStandings()[0], ranking.GetStandings()[1]
	if gap := hasty.GetGap(); gap.GetRounds() != 1 || gap.GetPoints() != results[0][0].GetScore()-results[0][1].GetScore() ||
		hasty.GetMean() != results[0][1].GetScore() || hasty.Sd != nil || careful.GetWins() != 3 {
		t.Errorf("got %v", ranking)
	}
	if scores := hasty.GetScores(); len(scores) != 2 || scores[1].Score != nil || scores[1].GetNoScoreReason() != string(fault.MalformedFile) {
		t.Errorf("got %v", scores)
	}
}

func TestASweepOverRoundsAveragesEachConfigsOwnThresholds(t *testing.T) {
	req := demoRounds("chr20:1-100000", "chr20:100001-200000")
	req.Sweep = &pb.SweepOptions{Field: "QUAL"}
	// Each config's second callset has other values than its first.
	second := req.Rounds[1].GetQueries()
	second[0].Vcf, second[1].Vcf = second[1].GetVcf(), second[0].GetVcf()
	results, ranking, err := start(t, Config{}).rank(t, req)
	if err != nil {
		t.Fatal(err)
	}
	for _, standing := range ranking.GetStandings() {
		query, highest, best := standing.GetScores()[0].GetQueryIndex(), 0.0, math.NaN()
		for i, mean := range standing.GetSweep().GetCutoffs() {
			a, b := results[0][query].GetSweep().GetCutoffs()[i], results[1][query].GetSweep().GetCutoffs()[i]
			if a.GetThreshold() != mean.GetThreshold() || b.GetThreshold() != mean.GetThreshold() || mean.GetMean() != (a.GetScore()+b.GetScore())/2 {
				t.Fatalf("%s: %v is not the mean of %v and %v", standing.GetConfig(), mean, a, b)
			}
			if mean.GetMean() > highest {
				highest, best = mean.GetMean(), mean.GetThreshold()
			}
		}
		if sweep := standing.GetSweep(); len(sweep.GetCutoffs()) != 100 || sweep.GetBestThreshold() != best {
			t.Errorf("%s: the best of %d is %v, want %v", standing.GetConfig(), len(sweep.GetCutoffs()), sweep.GetBestThreshold(), best)
		}
		if lowest := standing.GetSweep().GetCutoffs()[0]; lowest.GetMean() != standing.GetMean() {
			t.Errorf("%s: the lowest cut-off, %v, does not keep every call of every round", standing.GetConfig(), lowest)
		}
	}
}

func TestARankingTellsWhenTheOtherRulesWouldChangeItsOrder(t *testing.T) {
	var truth []string
	for pos := 100; pos <= 2000; pos += 100 {
		truth = append(truth, snp(pos, []string{"0/1", "1/1"}[pos/100%2]))
	}
	// Two false homozygous calls are cheap as published, and dearer than one
	// heterozygous call on the network.
	req := smallRound()
	req.Truth, req.Region, req.Targets = vcfOf("truth.vcf", truth...), "chr20:1-5000", 1000
	req.Rank, req.ScoringVersion = true, pb.ScoringVersion_SCORING_VERSION_V2
	req.Queries = []*pb.Query{
		{Label: "hom", Vcf: vcfOf("hom.vcf", append(truth[:20:20], snp(3000, "1/1"), snp(3100, "1/1"))...)},
		{Label: "het", Vcf: vcfOf("het.vcf", append(truth[:20:20], snp(3000, "0/1"))...)},
	}
	var got *pb.Ranking
	err := start(t, Config{}).client.ScoreVCF(t.Context(), req, func(event *pb.ScoreVCFResponse) error { got = event.GetRanking(); return nil })
	if err != nil || got.GetStandings()[0].GetConfig() != "hom" || strings.Join(got.GetOrderUnderOtherRules(), " ") != "het hom" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAFaultInARankingNamesItsRound(t *testing.T) {
	s := start(t, Config{})
	for says, spoil := range map[string]func(*pb.RankRound){
		`round 2: the config "careful" has two`: func(r *pb.RankRound) { r.Queries[1].Label = "careful" },
		"round 2: a query has no label":         func(r *pb.RankRound) { r.Queries[1].Label = "" },
		"round 2: with mutations and no region": func(r *pb.RankRound) { r.Region = "" },
		"round late: the region starts at":      func(r *pb.RankRound) { r.Name, r.Region = "late", "chr20:900000-999999" },
	} {
		req := demoRounds("chr20:1-100000", "chr20:1-200000")
		spoil(req.GetRounds()[1])
		if _, _, err := s.rank(t, req); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("want %q, got %v", says, err)
		}
	}
	_, _, err := s.rank(t, &pb.RankRequest{})
	wantReason(t, err, fault.InvalidRequest)
}
