package server

import (
	"context"
	"errors"
	"sync"

	"github.com/truthscore/truthscore/internal/engine"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/minos"
	"github.com/truthscore/truthscore/internal/round"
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

// comparison is what an engine made of one query.
type comparison struct {
	outcome *engine.Outcome
	err     error
}

// ScoreVCF compares callsets with a truth set and scores them.
func (s *Server) ScoreVCF(req *pb.ScoreVCFRequest, stream pb.ScoringService_ScoreVCFServer) error {
	ctx := stream.Context()
	b := &batch{Server: s, req: req, stream: stream}
	if err := b.decode(); err != nil {
		return err
	}
	leave, err := s.queue.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	in := s.newInputs()
	defer in.release()
	if err := b.stage(ctx, "open", func(ctx context.Context) error { return b.open(ctx, in) }); err != nil {
		return err
	}
	if !req.GetMetricsOnly() && !req.GetPlainComparison() {
		if err := b.stage(ctx, "round", b.resolveRound); err != nil {
			return err
		}
	}
	return b.scoreAll(ctx)
}

func (b *batch) stage(ctx context.Context, name string, run func(context.Context) error) error {
	ctx, end := b.cfg.Telemetry.Stage(ctx, name)
	err := run(ctx)
	end(err)
	return err
}

func (b *batch) resolveRound(ctx context.Context) error {
	resolution, err := b.cfg.Rounds.Begin(ctx, b.req.GetRoundId(), b.settings)
	if err != nil {
		return err
	}
	b.resolution, b.settings.Version = &resolution, resolution.Version
	return b.stream.Send(&pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Round{Round: encodeRound(resolution)}})
}

// scoreAll reports on the queries in order, while the next few are being compared.
func (b *batch) scoreAll(ctx context.Context) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var ahead []chan comparison
	for index := range b.queries {
		// One more than there are workers, so that none idles while a result is sent.
		for next := index + len(ahead); next < len(b.queries) && len(ahead) <= b.cfg.Limits.Jobs; next++ {
			done := make(chan comparison, 1)
			ahead = append(ahead, done)
			running.Go(func() { done <- b.compare(ctx, b.queries[next]) })
		}
		progress := &pb.QueryProgress{Done: uint32(index), Total: uint32(len(b.queries))}
		if err := b.send(index, &pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Progress{Progress: progress}}); err != nil {
			return err
		}
		c := <-ahead[0]
		ahead = ahead[1:]
		if _, ofRound := errors.AsType[engine.RoundError](c.err); ofRound {
			return c.err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := b.stage(ctx, "score", func(ctx context.Context) error { return b.report(ctx, index, c) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) compare(ctx context.Context, q query) (c comparison) {
	if q.err != nil {
		return comparison{err: q.err}
	}
	c.err = b.stage(ctx, "compare", func(ctx context.Context) (err error) {
		defer func() { // the interceptor guards only the call's own goroutine
			if value := recover(); value != nil {
				err = panicError(value)
			}
		}()
		c.outcome, err = b.cfg.Engine.Compare(ctx, b.round, q.file, b.wants)
		return err
	})
	return c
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

// commit binds the round to the batch's settings before its first score is sent.
func (b *batch) commit(ctx context.Context) error {
	if b.committed {
		return nil
	}
	b.committed = true
	return b.cfg.Rounds.Commit(ctx, *b.resolution, b.settings)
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
