package engine

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare"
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

// reply has one of its fields set. A fault in the query is the job's own error.
type reply struct {
	Outcome    *Outcome
	RoundFault *fault.Error
}

// roundReply reports an error in loading a round.
func roundReply(err error) (reply, error) {
	if roundFault, ok := errors.AsType[*fault.Error](err); ok {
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
		options := compare.QueryOptions(job.Request.Setup.Sample)
		options.Qualities = job.Request.Wants.Files // they show nowhere else
		query, queryErr = readVCF(ctx, job.Files[queryFile], options)
		return nil
	})
	group.Go(func() error { return p.prepare(ctx, job.Files, job.Request.Setup) })
	if err := group.Wait(); err != nil {
		return roundReply(err)
	}
	if queryErr != nil {
		return reply{}, queryErr
	}

	lines := newCollector(p.benchmark, job.Request.Wants, len(p.truth.Contigs()))
	notes, err := p.truth.Compare(context.Background(), query, job.Request.Wants.detail(), lines.add)
	if err != nil {
		return reply{}, err
	}
	outcome, err := lines.outcome(lines.counts.Summary(), notes)
	return reply{Outcome: outcome}, err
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
	if err != nil {
		b.close()
		return err
	}
	*p = preparedRound{key: key, benchmark: b, truth: truth}
	return nil
}
