package server

import (
	"context"
	"errors"
	"sync"

	"github.com/truthscore/truthscore/internal/variant/engine"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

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
	if err := b.resolveRound(ctx); err != nil {
		return err
	}
	return b.scoreAll(ctx)
}

func (b *batch) stage(ctx context.Context, name string, run func(context.Context) error) error {
	ctx, end := b.cfg.Telemetry.Stage(ctx, name)
	err := run(ctx)
	end(err)
	return err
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
