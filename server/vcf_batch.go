package server

import (
	"context"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/minos"
	"github.com/truthscore/truthscore/internal/variant/ranking"
	"github.com/truthscore/truthscore/internal/variant/round"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// batch is one ScoreVCF call, or one round of a Rank call.
type batch struct {
	*Server
	req    *pb.ScoreVCFRequest
	stream interface {
		Send(*pb.ScoreVCFResponse) error
	}

	round   engine.Round
	queries []query
	// wants has the settings, whose version is empty for metrics alone.
	wants engine.Wants
	// resolution is nil for metrics alone.
	resolution *round.Resolution
	committed  bool

	// thresholds, if a query's label has any, replace those of the sweep.
	thresholds map[string][]float64
	// entries are what the queries so far bring to a ranking, and mistakes to a
	// side-by-side comparison.
	entries  []entry
	mistakes [][]engine.Mistake
}

// resolveRound settles the version and sends it, unless the request needs none or
// has it already.
func (b *batch) resolveRound(ctx context.Context) error {
	if b.metricsOnly() || b.resolution != nil {
		return nil
	}
	return b.stage(ctx, "round", func(ctx context.Context) error {
		resolution, err := b.cfg.Rounds.Resolve(ctx, b.req.GetRoundId(), b.wants.Settings.Version)
		if err != nil {
			return err
		}
		b.use(resolution)
		return b.stream.Send(&pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Round{Round: encodeRound(resolution)}})
	})
}

func (b *batch) metricsOnly() bool { return b.req.GetMetricsOnly() || b.req.GetPlainComparison() }

func (b *batch) use(resolution round.Resolution) {
	b.resolution, b.wants.Settings.Version = &resolution, resolution.Version
}

// wantsOf returns what the engine is to bring back of one query.
func (b *batch) wantsOf(q query) engine.Wants {
	wants := b.wants
	if own := b.thresholds[q.label]; len(own) > 0 {
		wants.Sweep = &engine.Sweep{Field: wants.Sweep.Field, Thresholds: own}
	}
	return wants
}

// report scores one query and sends its events. Those of the last query are followed
// by the events on the batch as a whole.
func (b *batch) report(ctx context.Context, index int, c comparison) (err error) {
	result, noScore := b.newResult(index), c.err
	if c.err == nil {
		if noScore, err = b.score(ctx, index, result, c.outcome); err != nil {
			return err
		}
	}
	if noScore != nil {
		why := b.visible(ctx, noScore)
		result.Outcome = &pb.Result_NoScore{NoScore: encodeNoScore(why)}
		b.log(ctx).Info("no score", "miner", result.GetLabel(), "reason", why.Reason)
	}
	b.cfg.Telemetry.Outcome(ctx, "ScoreVCF", fault.Reason(result.GetNoScore().GetReason()))
	b.remember(index, result, c.outcome)
	if err := b.send(index, &pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Result{Result: result}}); err != nil {
		return err
	}
	if index == len(b.queries)-1 {
		return b.sendConclusions()
	}
	return nil
}

// score fills in the result of a query that was compared, and sends the events that
// come before it. noScore costs this query its score, and err ends the call.
func (b *batch) score(ctx context.Context, index int, result *pb.Result, o *engine.Outcome) (noScore, err error) {
	scores := minos.Score(&o.Comparison, b.wants.Settings)
	b.fillResult(result, o, &scores)
	if err := b.sendDetails(index, result.GetClasses(), o); err != nil {
		return nil, err
	}
	b.observeShadow(ctx, result)
	b.logWarnings(ctx, result)
	// A plain comparison is hap.py's answer, to which Minos's rules do not apply.
	if b.req.GetPlainComparison() {
		scores.NoScore = nil
	}
	if _, scored := scores.Value(); scored {
		if err := b.commit(ctx); err != nil {
			return nil, err
		}
		b.log(ctx).Info(scores.LogLine(result.GetLabel()), "round", b.resolution.ID)
	}
	return scores.NoScore, nil
}

// remember keeps what the conclusions need of a query. o counts only if it has a score.
func (b *batch) remember(index int, result *pb.Result, o *engine.Outcome) {
	e := entry{query: index, result: result}
	if result.GetNoScore() == nil {
		if b.wants.Resamples {
			scores := minos.Score(&o.Comparison, b.wants.Settings)
			e.score = &ranking.Score{Value: result.GetScore(), Resamples: o.Resamples, Errors: scores.Errors()}
		}
		if b.wants.Mistakes {
			b.mistakes = append(b.mistakes, o.Mistakes)
		}
	}
	if b.wants.Resamples {
		b.entries = append(b.entries, e)
	}
}

func (b *batch) sendConclusions() error {
	// A callset with no score has no errors that are worth anything.
	if len(b.mistakes) == 2 {
		if err := b.sendDifferences(); err != nil {
			return err
		}
	}
	if !b.req.GetRank() {
		return nil
	}
	configs := make([][]entry, len(b.entries))
	for i := range b.entries {
		configs[i] = b.entries[i : i+1]
	}
	return b.stream.Send(&pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Ranking{Ranking: rank(configs, 1)}})
}

// commit binds the round to the batch's version before its first score is sent.
func (b *batch) commit(ctx context.Context) error {
	if b.committed {
		return nil
	}
	b.committed = true
	return b.cfg.Rounds.Commit(ctx, *b.resolution)
}

func (b *batch) observeShadow(ctx context.Context, result *pb.Result) {
	shadow := result.GetShadow()
	if shadow == nil {
		return
	}
	b.cfg.Telemetry.Shadow(ctx, int(shadow.GetDifferences()))
	if shadow.GetDifferences() > 0 {
		b.log(ctx).Warn("the native engine and hap.py differ",
			"miner", result.GetLabel(), "lines", shadow.GetDifferences(), "examples", shadow.GetExamples())
	}
}

func (b *batch) send(index int, event *pb.ScoreVCFResponse) error {
	event.QueryIndex = uint32(index)
	return b.stream.Send(event)
}
