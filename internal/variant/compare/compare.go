// Package compare is the native engine. It decides every record of a query as
// hap.py 0.3.15 does with 4 threads, and with RTG vcfeval 3.12.1 or its own xcmp:
//
//	select     drop records by their filters and their place
//	normalize  rewrite the query, and sometimes the truth
//	match      find the variants with which both sides spell the same haplotypes
//	classify   pair records into lines, apply confident regions, name each call's type
//
// It takes values and returns values, and opens nothing. Contigs are compared side
// by side, and results do not depend on how many at a time.
package compare

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/compare/match"
	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// matcher decides queries against one contig of the truth, even at the same time. There
// is one for each [Engine].
type matcher interface {
	// lines returns the contig's lines, in spare if they fit. Its errors have been
	// through locate.
	lines(ctx context.Context, spare []ga4gh.Line, query queryContig, detail classify.Detail, notes Notes) ([]ga4gh.Line, error)
}

// Compare decides a query, and takes its records over. It gives visit the lines of
// each of t.Contigs with its index, from several goroutines and in any order. They are
// valid until it returns.
func (t *Truth) Compare(ctx context.Context, query *vcf.File, detail classify.Detail, visit func(int, ga4gh.Contig) error) (Notes, error) {
	return t.CompareWatched(ctx, query, detail, visit, nil)
}

// CompareWatched is Compare, and also reports each truth record as soon as vcfeval's search
// is certain to give up on it, from several goroutines. Cancel ctx to stop there.
func (t *Truth) CompareWatched(
	ctx context.Context, query *vcf.File, detail classify.Detail, visit func(int, ga4gh.Contig) error, tooComplex func(contig string, truth *vcf.Record),
) (Notes, error) {
	notes := maps.Clone(t.notes)
	calls, err := t.callsByContig(query, notes)
	if err != nil {
		return nil, err
	}
	run := &comparison{Truth: t, query: query, calls: calls, detail: detail, tooComplex: tooComplex}
	run.room = min(int64(runtime.GOMAXPROCS(0))*basesPerCore, mostBases)
	run.inUse = semaphore.NewWeighted(run.room)
	spare := sync.Pool{New: func() any { return new([]ga4gh.Line) }}
	err = t.eachContig(ctx, notes, func(i int, notes Notes) error {
		lines := spare.Get().(*[]ga4gh.Line)
		defer spare.Put(lines)
		contig, err := run.decide(ctx, t.contigs[i], *lines, notes)
		if err != nil {
			return err
		}
		*lines = contig.Lines
		return visit(i, contig)
	})
	return notes, t.explain(err, notes)
}

// These bound the contigs of a surveyed truth that are decided at the same time,
// since all their bases and records are then in memory. The stages of one contig are
// themselves spread over the cores, and the one before is meanwhile being visited.
const (
	basesPerCore = 64_000_000
	mostBases    = 512_000_000
)

// comparison is one query on its way through the contigs.
type comparison struct {
	*Truth
	query      *vcf.File
	calls      map[string]*vcf.Contig
	detail     classify.Detail
	tooComplex func(contig string, truth *vcf.Record)

	// inUse counts the bases of the contigs that are being decided, up to room.
	inUse *semaphore.Weighted
	room  int64
}

// decide returns the lines of one contig, in spare if they fit.
func (run *comparison) decide(ctx context.Context, c *truthContig, spare []ga4gh.Line, notes Notes) (ga4gh.Contig, error) {
	prepared, truthNotes := c.prepared, Notes{}
	var truthErr error
	var preparing sync.WaitGroup
	if prepared == nil {
		bases := min(int64(c.ref.Len()), run.room)
		if err := run.inUse.Acquire(ctx, bases); err != nil {
			return ga4gh.Contig{}, err
		}
		defer run.inUse.Release(bases)
		defer run.release(c.ref)
		preparing.Go(func() { prepared, truthErr = run.prepare(ctx, c, truthNotes) })
	}
	q, err := run.readyQuery(ctx, c, run.query, run.calls[c.name], notes)
	preparing.Wait()
	notes.Merge(truthNotes)
	if err := cmp.Or(truthErr, locate(err, run.query.Name, c.name)); err != nil {
		return ga4gh.Contig{}, err
	}
	if run.tooComplex != nil {
		q.tooComplex = func(r *vcf.Record) { run.tooComplex(c.name, r) }
	}
	lines, err := prepared.matcher.lines(ctx, spare, q, run.detail, notes)
	traceMerges(lines, q.merged)
	return ga4gh.Contig{Name: c.name, Lines: lines, Padding: prepared.padding, ScoreLast: run.options.Engine == XCmp}, err
}

// traceMerges names the second source of each line whose query record had two. Such a
// record calls no reference allele, which tells it from other pieces of its first source.
func traceMerges(lines []ga4gh.Line, merges []normalize.Merge) {
	for _, merge := range merges {
		i, _ := slices.BinarySearchFunc(lines, merge.Pos, func(l ga4gh.Line, pos int32) int { return int(l.Pos - pos) })
		for ; i < len(lines) && lines[i].Pos == merge.Pos; i++ {
			if l := &lines[i]; l.QueryLines == [2]int32{merge.Lines[0]} && !slices.Contains(l.Query.GT.Alleles, 0) {
				l.QueryLines = merge.Lines
				break
			}
		}
	}
}

// callsByContig checks a query against the truth, and returns its compared contigs.
func (t *Truth) callsByContig(query *vcf.File, notes Notes) (map[string]*vcf.Contig, error) {
	spelled := query.ContigNames()
	t.options.Prefix.Apply(query, t.prefixed)
	notes.addOddities(QueryInput, query.Oddities)
	notes.addQueryTraps(query.Contigs, t.byName)
	notes.Add(Unassessed, QueryInput, "no_genotype", query.NoGenotype)
	notes.Add(Unassessed, QueryInput, notCalled, query.NoAlt)

	calls, fits := map[string]*vcf.Contig{}, len(query.Contigs) == 0
	for _, c := range query.Contigs {
		if t.byName[c.Name] != nil {
			calls[c.Name] = c
		} else {
			notes.Add(Unassessed, QueryInput, "contig_without_truth", len(t.selectRecords(c, t.options.dropsFromQuery, QueryInput, notes)))
		}
		fits = fits || t.byName[c.Name] != nil || t.unselected[c.Name]
	}
	if !fits {
		return nil, noCommonContig("query", query.Name, spelled, t.name, t.Contigs())
	}
	if t.sexMatters(query) {
		if t.options.Sex == UnstatedSex {
			return nil, fault.New(fault.AmbiguousSex, "%s has both haploid and heterozygous calls on X, so hap.py would take the sample for female "+
				"and count the haploid calls of %s as errors; pass --gender male if it is male, or --gender auto for hap.py's guess", t.name, query.Name)
		}
		notes.Add(Warning, TruthInput, "ambiguous_sex", 1)
	} else if t.mayBeMale(query) {
		notes.Add(Warning, TruthInput, "ambiguous_sex", 1)
	}
	return calls, nil
}

// eachContig runs work for every contig on all cores, and adds their notes to notes.
func (t *Truth) eachContig(ctx context.Context, notes Notes, work func(int, Notes) error) error {
	own := make([]Notes, len(t.contigs))
	err := parallel.Each(len(t.contigs), func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		defer t.release(t.contigs[i].ref)
		own[i] = Notes{}
		return work(i, own[i])
	})
	for _, n := range own {
		notes.Merge(n)
	}
	return err
}

// locate turns a stage's error into a fault that names the file and the place.
func locate(err error, file, contig string) error {
	if record, ok := errors.AsType[*vcf.RecordError](err); ok {
		return fault.New(fault.IncomparableRecord, "%s", record.In(file, contig))
	}
	if errors.Is(err, match.ErrNoPath) {
		return fault.New(fault.IncomparableRecord, "%s on %.60s: %v", file, contig, err)
	}
	return err
}
