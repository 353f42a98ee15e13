package job

import (
	"context"
	"sync"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/report/comparison"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// compare decides every contig, and counts and writes each as it is done.
func (in *inputs) compare(ctx context.Context, settings comparison.Settings, sink comparison.Sink, report func(Progress)) (Result, error) {
	truth, err := compare.Survey(in.Benchmark)
	if err != nil {
		return Result{}, err
	}
	settings.Reference, settings.Contigs, settings.Filters = in.Reference, truth.Contigs(), in.query.Filters
	settings.Confident, settings.Strata = in.Confident, in.strata
	writer, err := comparison.NewWriter(settings, sink)
	if err != nil {
		return Result{}, err
	}
	queue := contigQueue{inputs: in, writer: writer, report: report, waiting: map[int]*comparison.Part{}}
	for _, name := range settings.Contigs {
		queue.progress.Total += int64(in.Reference.Sequences[name].Len())
	}
	detail := classify.Counted
	if sink != nil {
		detail = classify.Full
	}
	notes, err := truth.Compare(ctx, in.query, detail, queue.add)
	if err != nil {
		return Result{}, err
	}
	notes.Merge(in.notes)
	writer.Note(notes)
	writer.CountIn(truth.CountingOrder())
	male := truth.Male()
	in.Truth, in.query, in.strata = nil, nil, nil // The curves need the room.
	tables, err := writer.Close()
	switch {
	case err != nil:
		return Result{}, err
	case len(tables.Summary) == 0:
		return Result{}, fault.New(fault.NothingToCount, "there is nothing to count: neither the truth nor the query has a variant to assess")
	}
	return Result{Result: *tables, Notes: notes, Male: male}, nil
}

// contigQueue takes contigs in any order, and gives them to the writer in the reference's.
type contigQueue struct {
	*inputs
	writer *comparison.Writer
	report func(Progress)

	mu sync.Mutex
	// waiting are the encoded contigs after the next, by index.
	waiting  map[int]*comparison.Part
	next     int
	progress Progress
}

func (q *contigQueue) add(index int, contig ga4gh.Contig) error {
	part, err := q.writer.Encode(contig)
	if err != nil {
		return err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.notes.AddNotConfident(contig.Lines)
	for q.waiting[index] = part; q.waiting[q.next] != nil; q.next++ {
		if err := q.writer.Append(q.waiting[q.next]); err != nil {
			return err
		}
		delete(q.waiting, q.next)
	}
	// A draft assembly has many thousands of contigs, so only each new percent is told.
	before := 100 * q.progress.Done / max(q.progress.Total, 1)
	q.progress.Done += int64(q.Reference.Sequences[contig.Name].Len())
	if 100*q.progress.Done/max(q.progress.Total, 1) > before {
		q.report(q.progress)
	}
	return nil
}
