package server

import (
	"cmp"
	"context"
	"fmt"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/round"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// maxMeanCutoffs bounds a ranking's cut-offs over all configs, which are in one message.
const maxMeanCutoffs = 100_000

// tournament is one Rank call. It scores each round as a batch.
type tournament struct {
	*Server
	req    *pb.RankRequest
	stream pb.ScoringService_RankServer

	batches []*batch
	// configs gives each label its index, in order of first appearance.
	configs map[string]int
	// round is the index of the round being scored.
	round       int
	done, total uint32
}

// Rank scores several configs on several rounds, and ranks them.
func (s *Server) Rank(req *pb.RankRequest, stream pb.ScoringService_RankServer) error {
	ctx, t := stream.Context(), &tournament{Server: s, req: req, stream: stream, configs: map[string]int{}}
	if err := t.decode(); err != nil {
		return err
	}
	resolution, err := s.cfg.Rounds.Resolve(ctx, "", t.batches[0].wants.Settings.Version)
	if err != nil {
		return err
	}
	if err := stream.Send(&pb.RankResponse{Event: &pb.RankResponse_Round{Round: encodeRound(resolution)}}); err != nil {
		return err
	}
	entries, err := t.scoreRounds(ctx, resolution)
	if err != nil {
		return err
	}
	ranked := rank(entries, len(t.batches))
	if req.GetSweep() != nil {
		addMeanSweeps(ranked, entries, t.configs)
	}
	return stream.Send(&pb.RankResponse{Event: &pb.RankResponse_Ranking{Ranking: ranked}})
}

// decode checks every round before any is scored.
func (t *tournament) decode() error {
	for i, r := range t.req.GetRounds() {
		b := &batch{Server: t.Server, req: t.requestFor(r), stream: t}
		if err := cmp.Or(b.decode(), t.addConfigs(r)); err != nil {
			return t.inRound(i, err)
		}
		b.wants.Resamples = true
		t.batches = append(t.batches, b)
	}
	switch {
	case len(t.batches) == 0:
		return fault.New(fault.InvalidRequest, "the request has no rounds")
	case t.total > MaxQueries:
		return fault.New(fault.LimitExceeded, "a ranking may have at most %d callsets over all rounds", MaxQueries)
	case t.req.GetSweep() != nil && len(t.configs)*cmp.Or(len(t.req.GetSweep().GetThresholds()), engine.DefaultCutoffs) > maxMeanCutoffs:
		return fault.New(fault.LimitExceeded, "a ranking may sweep at most %d cut-offs over all configs", maxMeanCutoffs)
	}
	return nil
}

func (t *tournament) requestFor(r *pb.RankRound) *pb.ScoreVCFRequest {
	req := t.req
	return &pb.ScoreVCFRequest{
		Reference: r.GetReference(), Truth: r.GetTruth(), Mutations: r.GetMutations(), Confident: r.GetConfident(),
		Region: r.GetRegion(), Targets: r.GetTargets(), Queries: r.GetQueries(),
		ScoringVersion: req.GetScoringVersion(), Rules: req.GetRules(), FpZygosity: req.GetFpZygosity(), OvercallStrict: req.OvercallStrict,
		AroundTargets: req.GetAroundTargets(), TruthSample: req.GetTruthSample(), QuerySample: req.GetQuerySample(), Sweep: req.GetSweep(),
	}
}

func (t *tournament) addConfigs(r *pb.RankRound) error {
	inRound := map[string]bool{}
	for _, q := range r.GetQueries() {
		label := q.GetLabel()
		switch {
		case label == "":
			return fault.New(fault.InvalidRequest, "a query has no label, which names its config")
		case inRound[label]:
			return fault.New(fault.InvalidRequest, "the config %q has two callsets", label)
		}
		inRound[label] = true
		if _, known := t.configs[label]; !known {
			t.configs[label] = len(t.configs)
		}
		t.total++
	}
	return nil
}

// inRound makes a fault tell which round it is about.
func (t *tournament) inRound(index int, err error) error {
	why, ok := fault.From(err)
	if !ok {
		return err
	}
	name := cmp.Or(t.req.GetRounds()[index].GetName(), fmt.Sprint(index+1))
	return fault.New(why.Reason, "round %.200s: %s", name, why.Message).Because(why.Unwrap())
}

// scoreRounds returns each config's entries.
func (t *tournament) scoreRounds(ctx context.Context, resolution round.Resolution) ([][]entry, error) {
	thresholds, err := t.findThresholds(ctx)
	if err != nil {
		return nil, err
	}
	entries := make([][]entry, len(t.configs))
	for i, b := range t.batches {
		t.round, b.thresholds = i, thresholds
		b.use(resolution)
		if err := b.run(ctx); err != nil {
			return nil, t.inRound(i, err)
		}
		for _, e := range b.entries {
			label := e.result.GetLabel()
			e.round = i
			entries[t.configs[label]] = append(entries[t.configs[label]], e)
		}
	}
	return entries, nil
}

// Send passes on a batch's progress and results.
func (t *tournament) Send(event *pb.ScoreVCFResponse) error {
	switch e := event.GetEvent().(type) {
	case *pb.ScoreVCFResponse_Progress:
		return t.stream.Send(&pb.RankResponse{Event: &pb.RankResponse_Progress{Progress: &pb.QueryProgress{Done: t.done, Total: t.total}}})
	case *pb.ScoreVCFResponse_Result:
		t.done++
		return t.stream.Send(&pb.RankResponse{
			RoundIndex: uint32(t.round), QueryIndex: event.GetQueryIndex(), Event: &pb.RankResponse_Result{Result: e.Result},
		})
	default:
		return nil
	}
}
