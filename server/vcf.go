package server

import (
	"context"
	"errors"
	"sync"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/variant/engine"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// comparison is what an engine made of one query.
type comparison struct {
	outcome *engine.Outcome
	err     error
	// endsCall marks an error that is not this query's alone, or that an upload would cure.
	endsCall bool
}

// ScoreVCF compares callsets with a truth set and scores them.
func (s *Server) ScoreVCF(req *pb.ScoreVCFRequest, stream pb.ScoringService_ScoreVCFServer) error {
	b := &batch{Server: s, req: req, stream: stream}
	if err := b.decode(); err != nil {
		return err
	}
	return b.run(stream.Context())
}

// run answers a request that has been decoded.
func (b *batch) run(ctx context.Context) error {
	in, err := b.admit(ctx)
	if err != nil {
		return err
	}
	defer in.release()
	if err := b.stage(ctx, "open", func(ctx context.Context) error { return b.open(ctx, in) }); err != nil {
		return err
	}
	if err := b.resolveRound(ctx); err != nil {
		return err
	}
	return b.scoreAll(ctx, in)
}

func (b *batch) stage(ctx context.Context, name string, run func(context.Context) error) error {
	ctx, end := b.cfg.Telemetry.Stage(ctx, name)
	err := run(ctx)
	end(err)
	return err
}

// scoreAll reports on the queries in order, while the next few are being compared.
func (b *batch) scoreAll(ctx context.Context, in *inputs) error {
	queryFiles, err := b.detachQueries(in)
	if err != nil {
		return err
	}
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
			running.Go(func() { done <- b.compare(ctx, in, b.queries[next], queryFiles[next]) })
		}
		progress := &pb.QueryProgress{Done: uint32(index), Total: uint32(len(b.queries))}
		if err := b.send(index, &pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Progress{Progress: progress}}); err != nil {
			return err
		}
		c := <-ahead[0]
		ahead = ahead[1:]
		if c.endsCall {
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

// detachQueries returns each query's file, to be checked and released with its own job.
func (b *batch) detachQueries(in *inputs) ([]*heldFile, error) {
	files := make([]*input.File, len(b.queries))
	for i, q := range b.queries {
		if fault.ReasonOf(q.err) == fault.QueueFull { // That is no fault of the query's.
			return nil, q.err
		}
		files[i] = q.file
	}
	return in.detach(files), nil
}

// compare has one query compared, and then releases its file.
func (b *batch) compare(ctx context.Context, in *inputs, q query, file *heldFile) (c comparison) {
	if q.err != nil {
		return comparison{err: q.err}
	}
	defer file.release()
	err := in.run(ctx, func(ctx context.Context) error {
		c.err = b.stage(ctx, "compare", func(ctx context.Context) (err error) {
			defer func() { // The interceptor guards only the call's own goroutine.
				if value := recover(); value != nil {
					err = panicError(value)
				}
			}()
			c.outcome, err = b.cfg.Engine.Compare(ctx, b.round, q.file, b.wantsOf(q))
			return err
		})
		if _, ofRound := errors.AsType[engine.RoundError](c.err); ofRound {
			return c.err
		}
		return ctx.Err()
	})
	if err != nil {
		return comparison{err: err, endsCall: true}
	}
	if err := file.checkUnchanged(); err != nil {
		return comparison{err: err, endsCall: fault.ReasonOf(err) == fault.FileNotStored}
	}
	return c
}
