// Package compare is the native engine. It decides every record of a query as
// hap.py 0.3.15 does with RTG vcfeval 3.12.1 and 4 threads:
//
//	normalize  rewrite the query (and a male sample's truth)
//	match      find the variants with which both sides spell the same haplotypes
//	annotate   pair records into lines, apply confident regions, classify
//
// It takes values and returns values, and opens nothing. Contigs are compared side
// by side, and results do not depend on how many at a time.
package compare

import (
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/compare/match"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// TruthOptions returns how to read a truth set.
func TruthOptions(sample string) vcf.Options { return vcf.Options{Sample: sample} }

// QueryOptions returns how to read a query.
func QueryOptions(sample string) vcf.Options {
	return vcf.Options{Sample: sample, CallsOnly: true, SampleFilters: true, Qualities: true}
}

// Compare decides a query, and takes its records over. It gives visit the lines of
// each of t.Contigs with its index, from several goroutines and in any order. They are
// valid until it returns.
func (t *Truth) Compare(ctx context.Context, query *vcf.File, detail classify.Detail, visit func(int, ga4gh.Contig) error) (Notes, error) {
	spelled := query.ContigNames()
	AdoptPrefix(query, t.prefixed)
	notes := maps.Clone(t.notes)
	notes.addOddities(QueryInput, query.Oddities)
	notes.addQueryTraps(query.Contigs, t.byName)
	notes.Add(Unassessed, QueryInput, "no_genotype", query.NoGenotype)
	notes.Add(Unassessed, QueryInput, notCalled, query.NoAlt)

	calls := map[string]*vcf.Contig{}
	for _, c := range query.Contigs {
		if t.byName[c.Name] != nil {
			calls[c.Name] = c
		} else {
			notes.Add(Unassessed, QueryInput, "contig_without_truth", len(c.Records))
		}
	}
	if len(calls) == 0 && len(query.Contigs) > 0 {
		return nil, fault.New(fault.NoCommonContig, "the query and the truth share no contig: %s has %s, %s has %s",
			query.Name, ListNames(spelled), t.name, ListNames(t.Contigs()))
	}
	spare := sync.Pool{New: func() any { return new([]ga4gh.Line) }}
	return notes, eachContig(ctx, t.contigs, notes, func(i int, notes Notes) error {
		c := t.contigs[i]
		defer t.release(c.ref)
		var records []vcf.Record
		if own := calls[c.name]; own != nil {
			records, own.Records = own.Records, nil
		}
		sides, err := t.matchContig(ctx, c, query.Name, records, notes)
		if err != nil {
			return err
		}
		lines := spare.Get().(*[]ga4gh.Line)
		defer spare.Put(lines)
		if *lines, err = c.annotator.Lines(*lines, sides.truth, sides.query, detail); err != nil {
			return locate(err, t.name, c.name)
		}
		return visit(i, ga4gh.Contig{Name: c.name, Lines: *lines})
	})
}

// matched is a contig's records with their outcomes.
type matched struct{ truth, query classify.Side }

func (t *Truth) matchContig(ctx context.Context, c *truthContig, queryName string, records []vcf.Record, notes Notes) (*matched, error) {
	records, omitted, err := t.setting(c).Query(ctx, records)
	if err != nil {
		return nil, locate(err, queryName, c.name)
	}
	notes.Add(Warning, QueryInput, refMismatch, omitted.WrongRef)
	notes.Add(Unassessed, QueryInput, polyploid, omitted.Polyploid)
	notes.Add(Unassessed, QueryInput, symbolic, omitted.Symbolic)
	notes.Add(Unassessed, QueryInput, "end_not_a_position", omitted.NoEnd)
	notes.Add(Departure, QueryInput, "allele_too_long_to_align", omitted.Unaligned)

	callset, err := match.Load(records, c.ref.Len())
	if err != nil {
		return nil, locate(err, queryName, c.name)
	}
	truth, query := classify.Side{Records: c.callset.Records}, classify.Side{Records: callset.Records}
	if truth.Outcomes, query.Outcomes, err = match.Contig(ctx, c.ref, c.callset, callset); err != nil {
		return nil, locate(err, queryName, c.name)
	}
	notes.addOutcomes(TruthInput, truth.Outcomes)
	notes.addOutcomes(QueryInput, query.Outcomes)
	return &matched{truth, query}, nil
}

// eachContig runs work for every contig on all cores, and adds their notes to notes.
func eachContig(ctx context.Context, contigs []*truthContig, notes Notes, work func(int, Notes) error) error {
	own := make([]Notes, len(contigs))
	err := parallel.Each(len(contigs), func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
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
		return fault.New(fault.IncomparableRecord, "%s line %d (%.60s:%d): %s", file, record.Line, contig, record.Pos+1, record.Problem)
	}
	if errors.Is(err, match.ErrNoPath) {
		return fault.New(fault.IncomparableRecord, "%s on %.60s: %v", file, contig, err)
	}
	return err
}
