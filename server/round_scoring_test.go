package server

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/truthscore/truthscore/demo"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/minos"
	"github.com/truthscore/truthscore/internal/variant/round"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func TestScoresKeepTheRoundsVersionAcrossAChangeAndARestart(t *testing.T) {
	var published atomic.Int32
	platform := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"scoring_version": "v%d"}`, published.Add(1))
	}))
	defer platform.Close()
	config := Config{StateDir: t.TempDir(), PlatformURL: platform.URL}
	req := demo.Round()
	var s *testServer
	for _, id := range []string{"first", "first", "second"} {
		s, req.RoundId = start(t, config), id
		for _, a := range must(s.scoreVCF(t, req)) {
			version, score := pb.ScoringVersion_SCORING_VERSION_V1, a.GetV1().GetScore()
			if id == "second" {
				version, score = pb.ScoringVersion_SCORING_VERSION_V2, a.GetV2().GetScore()
			}
			if r := a.GetRound(); r.GetVersion() != version || r.GetSource() != pb.VersionSource_VERSION_SOURCE_NETWORK || a.GetScore() != score {
				t.Errorf("round %s: score %v under %v", id, a.GetScore(), r)
			}
		}
	}
	req.ScoringVersion = pb.ScoringVersion_SCORING_VERSION_V1
	_, err := s.scoreVCF(t, req)
	wantReason(t, err, fault.RoundConflict)
}

// stampingEngine has another request stamp the round v1 during each comparison.
type stampingEngine struct {
	engine.Native
	rounds *round.Resolver
}

func (e stampingEngine) Compare(ctx context.Context, r engine.Round, query *input.File, wants engine.Wants) (*engine.Outcome, error) {
	must(e.rounds.Resolve(context.WithoutCancel(ctx), "raced", minos.V1))
	return e.Native.Compare(ctx, r, query, wants)
}

func TestNoScoreIsSentUnderAVersionThatTheRoundHasLost(t *testing.T) {
	s := start(t, Config{})
	s.cfg.Engine = stampingEngine{s.cfg.Engine.(engine.Native), s.cfg.Rounds}
	req := demo.Round()
	req.RoundId, req.ScoringVersion = "raced", pb.ScoringVersion_SCORING_VERSION_V2
	answers, err := s.scoreVCF(t, req)
	wantReason(t, err, fault.RoundConflict)
	for _, a := range answers {
		if a.Result != nil {
			t.Errorf("sent %v", a.GetOutcome())
		}
	}
}

func TestARoundFixesItsVersionAndNothingElse(t *testing.T) {
	s, req := start(t, Config{}), demo.Round()
	req.RoundId, req.ScoringVersion = "r", pb.ScoringVersion_SCORING_VERSION_V2
	must(s.scoreVCF(t, req))
	req.Rules, req.OvercallStrict = pb.Rules_RULES_NETWORK, new(true)
	if a := must(s.scoreVCF(t, req))[0]; a.GetScore() != a.GetV2().GetScoreHet() || !a.GetProvenance().GetOvercallStrict() {
		t.Errorf("got %v", a.Result)
	}
	req.ScoringVersion = pb.ScoringVersion_SCORING_VERSION_V1
	_, err := s.scoreVCF(t, req)
	wantReason(t, err, fault.RoundConflict)

	had := must(s.client.ForgetRound(t.Context(), &pb.ForgetRoundRequest{RoundId: "r"}))
	if a := must(s.scoreVCF(t, req))[0]; had.GetVersion() != pb.ScoringVersion_SCORING_VERSION_V2 || a.GetScore() != a.GetV1().GetScore() {
		t.Errorf("forgot %v, then got %v", had, a.Result)
	}
}

func TestRulesFollowThePlatformUnlessTheRequestChooses(t *testing.T) {
	const published, network = pb.Rules_RULES_PUBLISHED, pb.Rules_RULES_NETWORK
	const call, het = pb.FpZygosity_FP_ZYGOSITY_CALL, pb.FpZygosity_FP_ZYGOSITY_HET
	platform := httptest.NewServer(http.NotFoundHandler())
	defer platform.Close()
	alone, following := start(t, Config{}), start(t, Config{PlatformURL: platform.URL})
	for i, c := range []struct {
		server               *testServer
		rules, wantRules     pb.Rules
		zygosity, wantClass  pb.FpZygosity
		otherRulesScoreAlike bool
	}{
		{alone, 0, published, 0, call, false},
		{following, 0, network, 0, het, false},
		{following, published, published, 0, call, false},
		{following, 0, network, call, call, true},
	} {
		req := demo.Round()
		req.ScoringVersion, req.Rules, req.FpZygosity = pb.ScoringVersion_SCORING_VERSION_V2, c.rules, c.zygosity
		a := must(c.server.scoreVCF(t, req))[0]
		want := map[pb.FpZygosity]float64{call: a.GetV2().GetScoreCall(), het: a.GetV2().GetScoreHet()}[c.wantClass]
		if p := a.GetProvenance(); p.GetRules() != c.wantRules || p.GetFpZygosity() != c.wantClass || a.GetScore() != want ||
			(a.GetScoreUnderOtherRules() == want) != c.otherRulesScoreAlike {
			t.Errorf("case %d: got %v", i, a.Result)
		}
	}
}
