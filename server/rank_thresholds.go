package server

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/truthscore/truthscore/internal/variant/engine"
)

// findThresholds returns, by config, cut-offs that span the values of all its callsets.
// Its sweeps can be averaged only if they share them.
func (t *tournament) findThresholds(ctx context.Context) (map[string][]float64, error) {
	if t.req.GetSweep() == nil || len(t.req.GetSweep().GetThresholds()) > 0 || len(t.batches) == 1 {
		return nil, nil
	}
	byConfig := map[string][]float64{}
	for i, b := range t.batches {
		own, err := b.findThresholds(ctx)
		if err != nil {
			return nil, t.inRound(i, err)
		}
		for k, q := range b.req.GetQueries() {
			byConfig[q.GetLabel()] = append(byConfig[q.GetLabel()], own[k]...)
		}
	}
	for config, thresholds := range byConfig {
		byConfig[config] = engine.MergeThresholds(thresholds)
	}
	return byConfig, nil
}

// findThresholds returns the cut-offs that each query would get alone. One that cannot
// be read has none, and its fault is reported when it is scored.
func (b *batch) findThresholds(ctx context.Context) ([][]float64, error) {
	survey := *b
	survey.queries, survey.wants = nil, engine.Wants{Sweep: &engine.Sweep{Field: b.wants.Sweep.Field, OnlyThresholds: true}}
	in, err := survey.admit(ctx)
	if err != nil {
		return nil, err
	}
	defer in.release()
	if err := survey.open(ctx, in); err != nil {
		return nil, err
	}
	files, err := survey.detachQueries(in)
	if err != nil {
		return nil, err
	}
	thresholds := make([][]float64, len(survey.queries))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(b.cfg.Limits.Jobs)
	for i, q := range survey.queries {
		group.Go(func() error {
			c := survey.compare(ctx, in, q, files[i])
			if c.endsCall {
				return c.err
			}
			if c.err == nil {
				thresholds[i] = c.outcome.Thresholds
			}
			return nil
		})
	}
	return thresholds, group.Wait()
}
