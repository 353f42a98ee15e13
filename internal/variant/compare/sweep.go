package compare

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Sweep decides a query at each of a series of cut-offs, of which each keeps fewer records
// than the one before. A record is in cut-off k if k < keptBy(record). The query is left
// as it is. The Truth must come from [Prepare], for a plain comparison.
//
// visit is told how the lines of each cut-off differ from those of the one before, so that
// at the first all are added. The lines that result are those of [Truth.Compare] on the
// kept records, with [classify.Counted], but name only the first source of a merged record.
// visit is called from several goroutines and in any order, and the lines are valid until it
// returns.
func (t *Truth) Sweep(
	ctx context.Context, query *vcf.File, cutoffs int, keptBy func(*vcf.Record) int, visit func(cutoff int, removed, added ga4gh.Contig) error,
) error {
	if t.options.Engine != VCFEval || t.options.Steps.None() || t.options.Score.Column != vcf.Qual || t.contigs[0].prepared == nil {
		return fault.New(fault.InvalidRequest, "a sweep needs a truth that was prepared for a plain comparison")
	}
	// Renaming contigs and selecting records both change a file, so they get a copy.
	own := *query
	own.Contigs = make([]*vcf.Contig, len(query.Contigs))
	for i, c := range query.Contigs {
		own.Contigs[i] = &vcf.Contig{Name: c.Name, Records: slices.Clone(recordsOf(c))}
	}
	calls, err := t.callsByContig(&own, Notes{})
	if err != nil {
		return err
	}
	return t.eachContig(ctx, Notes{}, func(i int, _ Notes) error {
		c := t.contigs[i]
		records := t.selectRecords(calls[c.name], t.options.dropsFromQuery, QueryInput, Notes{})
		for i := range records {
			records[i].Qual = sixDigits(records[i].Qual)
		}
		starts := shareCutoffs(records, cutoffs, keptBy, max(1, min(runtime.GOMAXPROCS(0)/len(t.contigs), maxSweepShares)))
		return parallel.Each(len(starts)-1, func(share int) error {
			s := newContigSweep(c.prepared.matcher.(*vcfevalMatcher), query.Name, slices.Clone(records), keptBy)
			return s.run(ctx, starts[share], starts[share+1], visit)
		})
	})
}

// maxSweepShares bounds how many cores sweep one contig. Each starts by deciding all of it.
const maxSweepShares = 4

// shareCutoffs divides the cut-offs into at most so many runs that drop about equally many
// records. It returns the first of each, and then cutoffs.
func shareCutoffs(records []vcf.Record, cutoffs int, keptBy func(*vcf.Record) int, shares int) []int {
	droppedAt := make([]int, cutoffs+1)
	for i := range records {
		droppedAt[min(keptBy(&records[i]), cutoffs)]++
	}
	starts, dropped, all := []int{0}, 0, len(records)-droppedAt[0]-droppedAt[cutoffs]
	for cutoff := 1; cutoff < cutoffs; cutoff++ {
		if dropped*shares >= all*len(starts) && dropped < all {
			starts = append(starts, cutoff)
		}
		dropped += droppedAt[cutoff]
	}
	return append(starts, cutoffs)
}

// run reports the cut-offs from first up to past. It starts at the one before, since each
// is reported by how it differs from that.
func (s *contigSweep) run(ctx context.Context, first, past int, visit func(cutoff int, removed, added ga4gh.Contig) error) error {
	for cutoff := max(0, first-1); cutoff < past; cutoff++ {
		if err := s.advance(ctx, cutoff); err != nil {
			return err
		}
		if cutoff < first || len(s.removed)+len(s.added) == 0 {
			continue
		}
		if err := visit(cutoff, ga4gh.Contig{Name: s.contig.name, Lines: s.removed}, ga4gh.Contig{Name: s.contig.name, Lines: s.added}); err != nil {
			return err
		}
	}
	return nil
}

// advance moves to the next cut-off, and fills s.removed and s.added.
func (s *contigSweep) advance(ctx context.Context, cutoff int) error {
	s.cutoff, s.removed, s.added = cutoff, s.removed[:0], s.added[:0]
	if !slices.ContainsFunc(s.stretches, func(st *stretch) bool { return st.nextChange <= cutoff }) {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(s.stretches) == 1 {
		s.split()
	}
	if s.matchStretches(ctx) && s.gatherStale() && s.classifyStale() {
		return nil
	}
	return s.compareWhole(ctx)
}

// dropRecords takes out of a stretch the records that the cut-off no longer keeps.
func (s *contigSweep) dropRecords(st *stretch) {
	kept := st.records[:0]
	st.nextChange = math.MaxInt
	for i := range st.records {
		if droppedAt := s.keptBy(&st.records[i]); droppedAt > s.cutoff {
			kept, st.nextChange = append(kept, st.records[i]), min(st.nextChange, droppedAt)
		}
	}
	st.records = kept
}

// compareWhole decides the contig as [Truth.Compare] does, as one stretch. It serves
// wherever stretches might give another answer, and it is what reports an error.
func (s *contigSweep) compareWhole(ctx context.Context) error {
	whole, q := s.join(s.stretches...), queryContig{file: s.queryName}
	s.stretches = []*stretch{whole}
	s.dropRecords(whole)
	var err error
	if q.records, _, err = s.rewrite(ctx, s.contig, whole.records, s.options.Steps, QueryInput, Notes{}); err != nil {
		return locate(err, q.file, s.contig.name)
	}
	if s.added, err = s.lines(ctx, s.added, q, classify.Counted, Notes{}); err != nil {
		return err
	}
	s.removed, whole.lines = append(s.removed, whole.lines...), append(whole.lines[:0], s.added...)
	return nil
}
