package server

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/truthscore/truthscore/demo"
	"github.com/truthscore/truthscore/internal/confine/worker"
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
	config := round.Config{StateDir: t.TempDir(), PlatformURL: platform.URL}
	req := demo.Round()
	var s *testServer
	for _, id := range []string{"first", "first", "second"} {
		s, req.RoundId = start(t, Config{Rounds: must(round.New(config))}), id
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
	pool, rounds := worker.NewPool(worker.Config{AllowUnconfined: true}), must(round.New(round.Config{}))
	t.Cleanup(pool.Close)
	req := demo.Round()
	req.RoundId, req.ScoringVersion = "raced", pb.ScoringVersion_SCORING_VERSION_V2
	answers, err := start(t, Config{Pool: pool, Rounds: rounds, Engine: stampingEngine{engine.Native{Pool: pool}, rounds}}).scoreVCF(t, req)
	wantReason(t, err, fault.RoundConflict)
	for _, a := range answers {
		if a.Result != nil {
			t.Errorf("sent %v", a.GetOutcome())
		}
	}
}
