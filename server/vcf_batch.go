package server

import (
	"context"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/minos"
	"github.com/truthscore/truthscore/internal/variant/round"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// batch is one ScoreVCF call.
type batch struct {
	*Server
	req    *pb.ScoreVCFRequest
	stream pb.ScoringService_ScoreVCFServer

	round    engine.Round
	queries  []query
	wants    engine.Wants
	settings minos.Settings
	// resolution is nil for metrics alone.
	resolution *round.Resolution
	committed  bool
}

// resolveRound settles the version and sends it, unless the request needs none.
func (b *batch) resolveRound(ctx context.Context) error {
	if b.req.GetMetricsOnly() || b.req.GetPlainComparison() {
		return nil
	}
	return b.stage(ctx, "round", func(ctx context.Context) error {
		resolution, err := b.cfg.Rounds.Resolve(ctx, b.req.GetRoundId(), b.settings.Version)
		if err != nil {
			return err
		}
		b.resolution, b.settings.Version = &resolution, resolution.Version
		return b.stream.Send(&pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Round{Round: encodeRound(resolution)}})
	})
}

// report scores one query and sends its events.
func (b *batch) report(ctx context.Context, index int, c comparison) error {
	result := b.newResult(index)
	if c.err == nil {
		scores := minos.Score(c.outcome.Summary, &c.outcome.Tally, b.settings)
		b.fillResult(result, c.outcome, scores)
		if err := b.sendDetails(index, result.GetClasses(), c.outcome); err != nil {
			return err
		}
		b.observeShadow(ctx, result)
		if c.err = scores.NoScore; c.err == nil && b.resolution != nil {
			if err := b.commit(ctx); err != nil {
				return err
			}
			b.log(ctx).Info(scores.LogLine(result.GetLabel()), "round", b.resolution.ID)
		}
	}
	if c.err != nil {
		why := b.visible(ctx, c.err)
		result.Outcome = &pb.Result_NoScore{NoScore: &pb.NoScore{Reason: string(why.Reason), Message: why.Message, Retryable: why.Reason.Retryable()}}
		b.log(ctx).Info("no score", "miner", result.GetLabel(), "reason", why.Reason)
	}
	b.cfg.Telemetry.Outcome(ctx, "ScoreVCF", fault.Reason(result.GetNoScore().GetReason()))
	return b.send(index, &pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Result{Result: result}})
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
