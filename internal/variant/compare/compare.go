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
	"context"
	"errors"
	"maps"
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

// queryContig is one contig of a query, selected and normalised.
type queryContig struct {
	file    string
	records []vcf.Record
	// asWritten tells that no step has rewritten the records.
	asWritten bool
	// merged tells which of the records were made of two.
	merged []normalize.Merge
	// tooComplex may be nil; see [Truth.CompareWatched].
	tooComplex func(*vcf.Record)
	// failed is set under xcmp; see [normalize.FailedLines].
	failed map[int32]bool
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
	spare := sync.Pool{New: func() any { return new([]ga4gh.Line) }}
	err = t.eachContig(ctx, notes, func(i int, notes Notes) (err error) {
		c := t.contigs[i]
		prepared := c.prepared
		if prepared == nil {
			if prepared, err = t.prepare(ctx, c, notes); err != nil {
				return err
			}
		}
		q, err := t.readyQuery(ctx, c, query, calls[c.name], notes)
		if err != nil {
			return locate(err, query.Name, c.name)
		}
		if tooComplex != nil {
			q.tooComplex = func(r *vcf.Record) { tooComplex(c.name, r) }
		}
		lines := spare.Get().(*[]ga4gh.Line)
		defer spare.Put(lines)
		if *lines, err = prepared.matcher.lines(ctx, *lines, q, detail, notes); err != nil {
			return err
		}
		traceMerges(*lines, q.merged)
		return visit(i, ga4gh.Contig{Name: c.name, Lines: *lines, Padding: prepared.padding})
	})
	return notes, t.explain(err, notes)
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
		return nil, fault.New(fault.NoCommonContig, "the query and the truth share no contig: %s has %s, %s has %s",
			query.Name, ListNames(spelled), t.name, ListNames(t.Contigs()))
	}
	if t.sexMatters(query) {
		if t.options.Sex == UnstatedSex {
			return nil, fault.New(fault.AmbiguousSex, "%s has both haploid and heterozygous calls on X, so hap.py would take the sample for female "+
				"and count the haploid calls of %s as errors; pass --gender male if it is male, or --gender auto for hap.py's guess", t.name, query.Name)
		}
		notes.Add(Warning, TruthInput, "ambiguous_sex", 1)
	}
	return calls, nil
}

// readyQuery selects and normalises the calls on one contig, which may be nil.
func (t *Truth) readyQuery(ctx context.Context, c *truthContig, file *vcf.File, calls *vcf.Contig, notes Notes) (q queryContig, err error) {
	q = queryContig{file: file.Name, asWritten: t.options.Steps.None() && !t.male}
	q.records = t.selectRecords(calls, t.options.dropsFromQuery, QueryInput, notes)
	if t.options.Score != nil {
		setScores(q.records, &file.Values)
	}
	q.failed = t.failedLines(q.records)
	q.records, q.merged, err = t.rewrite(ctx, c, q.records, t.options.Steps, QueryInput, notes)
	return q, err
}

// selectRecords takes a contig's records over, and returns those that are in the
// selection and are not dropped for their filters.
func (t *Truth) selectRecords(c *vcf.Contig, drops func(*vcf.Record) bool, input string, notes Notes) []vcf.Record {
	if c == nil {
		return nil
	}
	records, selects := recordsOf(c), t.selection.on(c.Name)
	c.Records = nil
	kept, filtered := 0, 0
	for i := range records {
		switch r := &records[i]; {
		case !selects(r):
		case drops(r):
			filtered++
		default:
			if kept < i {
				records[kept] = *r
			}
			kept++
		}
	}
	notes.Add(Unassessed, input, "filtered", filtered)
	return slices.Clip(records[:kept])
}

// recordsOf returns a contig's records, with no copy unless they are packed.
func recordsOf(c *vcf.Contig) []vcf.Record {
	if len(c.Records) == c.Len() {
		return c.Records
	}
	return c.Unpack()
}

// rewrite returns one side's records as hap.py's preprocessing leaves them.
func (t *Truth) rewrite(
	ctx context.Context, c *truthContig, records []vcf.Record, steps normalize.Steps, input string, notes Notes,
) ([]vcf.Record, []normalize.Merge, error) {
	normalizer := t.normalizer(c)
	if steps.None() {
		notes.Add(Warning, input, refMismatch, normalizer.CountWrongRefs(records))
		if !t.male {
			return records, nil, nil
		}
		rewritten, err := normalizer.RewriteMale(records)
		notes.Add(Unassessed, input, notCalled, len(records)-len(rewritten))
		return rewritten, nil, err
	}
	result, err := normalizer.Normalize(ctx, records)
	omitted := result.Omissions
	notes.Add(Warning, input, refMismatch, omitted.WrongRef)
	notes.Add(Unassessed, input, polyploid, omitted.Polyploid)
	notes.Add(Unassessed, input, symbolic, omitted.Symbolic)
	notes.Add(Unassessed, input, "end_not_a_position", omitted.NoEnd)
	notes.Add(Departure, input, "allele_too_long_to_align", omitted.Unaligned)
	return result.Records, result.Merges, err
}

func (t *Truth) normalizer(c *truthContig) normalize.Contig {
	normalizer := normalize.Contig{Reference: c.ref, DoubleHaploid: t.male && isSexContig(c.name), Steps: t.options.Steps}
	if t.options.Score != nil {
		normalizer.Score = *t.options.Score
	}
	return normalizer
}

// basesAtOnce bounds the contigs that are worked on together, by their length, so that a
// genome takes no more memory on many cores than on two. The stages of one contig are
// themselves spread over the cores.
const basesAtOnce = 256_000_000

// eachContig runs work for every contig, and adds their notes to notes.
func (t *Truth) eachContig(ctx context.Context, notes Notes, work func(int, Notes) error) error {
	own := make([]Notes, len(t.contigs))
	inUse := semaphore.NewWeighted(basesAtOnce)
	err := parallel.Each(len(t.contigs), func(i int) error {
		ref := t.contigs[i].ref
		bases := min(int64(ref.Len()), basesAtOnce)
		if err := inUse.Acquire(ctx, bases); err != nil {
			return err
		}
		defer inUse.Release(bases)
		defer t.release(ref)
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
