package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/load"
)

// Native is the engine of package compare.
type Native struct {
	Pool *worker.Pool
	// Threads bounds the cores that one comparison uses; 0 means all.
	Threads int
}

type nativeRequest struct {
	Setup   Setup
	Wants   Wants
	Threads int
}

func (r nativeRequest) queryOptions() vcf.Options {
	options := compare.QueryOptions(r.Setup.QuerySample)
	// Qualities show in the annotated VCF and nowhere else.
	options.Qualities, options.Evidence = r.Wants.Files, r.Wants.Explain
	if r.Wants.Sweep != nil {
		options.Value = &r.Wants.Sweep.Field
	}
	return options
}

// reply has one of its fields set. A fault in the query is the job's own error.
type reply struct {
	Outcome    *Outcome
	RoundFault *fault.Error
}

// roundReply reports an error in loading a round.
func roundReply(err error) (reply, error) {
	if roundFault, ok := fault.From(err); ok {
		return reply{RoundFault: roundFault}, nil
	}
	return reply{}, err
}

func (r reply) unpack(err error) (*Outcome, error) {
	switch {
	case err != nil:
		return nil, err
	case r.RoundFault != nil:
		return nil, RoundError{r.RoundFault}
	case r.Outcome == nil:
		return nil, errors.New("the worker's reply is empty")
	}
	return r.Outcome, nil
}

// The floor sees a quarter of a million calls through without a collection. A genome
// keeps 800 MB alive, which the usual headroom would double.
var nativeJob = worker.Define("compare", worker.GC{Floor: 160 << 20, Percent: 15, Headroom: 192 << 20}, new(preparedRound).compare)

// Name returns "native".
func (Native) Name() string { return "native" }

// Compare prefers a worker that has the round prepared.
func (n Native) Compare(ctx context.Context, round Round, query *input.File, wants Wants) (*Outcome, error) {
	files := append(round.files(), *query)
	result, err := nativeJob.Run(ctx, n.Pool, worker.Call[nativeRequest, worker.None]{
		Request: nativeRequest{Setup: round.Setup, Wants: wants, Threads: n.Threads},
		Files:   files, Affinity: roundKey(files, round.Setup),
	})
	return result.unpack(err)
}

// preparedRound is what a worker keeps between jobs: the last round that it saw,
// and nothing of any query.
type preparedRound struct {
	key       string
	benchmark *benchmark
	truth     *compare.Truth
}

func (p *preparedRound) compare(job worker.Job[nativeRequest, worker.None]) (reply, error) {
	if threads := job.Request.Threads; threads > 0 {
		runtime.GOMAXPROCS(min(threads, runtime.NumCPU()))
	}
	// The query is read while the round is prepared, and dropped if that fails.
	var query *vcf.File
	var queryErr error
	group, ctx := errgroup.WithContext(context.Background())
	group.Go(func() error {
		query, queryErr = load.VCF(ctx, job.Files[queryFile], input.File{}, job.Request.queryOptions())
		return nil
	})
	group.Go(func() error { return p.prepare(ctx, job.Files, job.Request.Setup) })
	if err := group.Wait(); err != nil {
		return roundReply(err)
	}
	if queryErr != nil {
		return reply{}, queryErr
	}
	outcome, err := p.decide(context.Background(), query, job.Request.Wants)
	// Damage to the reference shows only as its bases are read, and explains any other error.
	if damage := p.benchmark.reference.Err(); damage != nil {
		return roundReply(damage)
	}
	return reply{Outcome: outcome}, err
}

func (p *preparedRound) decide(ctx context.Context, query *vcf.File, wants Wants) (*Outcome, error) {
	var cutoffs []Cutoff
	noValues := len(query.Values.Numbers) == 0 && countRecords(query) > 0
	if wants.Sweep != nil {
		if wants.Sweep.OnlyThresholds {
			return &Outcome{Thresholds: spreadOver(query.Values.Numbers)}, nil
		}
		var err error
		if cutoffs, err = p.sweep(ctx, query, wants.Sweep); err != nil {
			return nil, err
		}
	}
	lines := newCollector(p.benchmark, wants, len(p.truth.Contigs()))
	lines.scoring.evidence = query.Evidence
	notes, err := p.compareInto(ctx, lines, query, wants)
	if err != nil {
		return nil, err
	}
	notes.Flag(compare.Warning, compare.QueryInput, "no_sweep_field", wants.Sweep != nil && noValues)
	outcome, err := lines.outcome(lines.counts.Summary(), notes)
	if err != nil {
		return nil, err
	}
	outcome.HappyWouldDiffer, outcome.Cutoffs = notes.HappyWouldDiffer(), cutoffs
	for i := range cutoffs {
		cutoffs[i].HappyWouldDiffer = outcome.HappyWouldDiffer
	}
	return outcome, nil
}

func (p *preparedRound) compareInto(ctx context.Context, lines *collector, query *vcf.File, wants Wants) (compare.Notes, error) {
	if !wants.MayGiveUp {
		return p.truth.Compare(ctx, query, wants.detail(), lines.add)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watch := newComplexityWatch(p.benchmark)
	go func() { stop(watch.wait(ctx)) }()
	notes, err := p.truth.CompareWatched(ctx, query, wants.detail(), lines.add, watch.add)
	if errors.Is(err, context.Canceled) {
		return nil, context.Cause(ctx)
	}
	return notes, err
}

func (p *preparedRound) prepare(ctx context.Context, files []input.File, setup Setup) error {
	key := roundKey(files, setup)
	if key == p.key {
		return nil
	}
	if p.benchmark != nil {
		p.benchmark.close()
	}
	*p = preparedRound{}
	b, err := loadBenchmark(ctx, files, setup)
	if err != nil {
		return err
	}
	truth, err := compare.Prepare(ctx, b.Benchmark)
	if err = cmp.Or(b.reference.Err(), err); err != nil {
		b.close()
		return err
	}
	*p = preparedRound{key: key, benchmark: b, truth: truth}
	return nil
}
