package compare

import (
	"context"
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
)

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

// readyQuery selects and normalises the calls on one contig, which may be nil.
func (t *Truth) readyQuery(ctx context.Context, c *truthContig, file *vcf.File, calls *vcf.Contig, notes Notes) (q queryContig, err error) {
	q = queryContig{file: file.Name, asWritten: t.options.Steps.None() && !t.male}
	q.records = t.selectRecords(calls, t.options.dropsFromQuery, QueryInput, notes)
	if t.options.Score.Column != vcf.Qual {
		setScores(q.records, &file.Values, !q.asWritten)
	}
	for i := range q.records {
		q.records[i].Qual = sixDigits(q.records[i].Qual)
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
	*c = vcf.Contig{Name: c.Name, Marked: c.Marked} // Packed records are let go too.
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
	normalizer := normalize.Contig{Reference: c.ref, DoubleHaploid: t.male && isSexContig(c.name), Steps: t.options.Steps, Score: t.options.Score}
	if c.prepared == nil { // A query made from an assembly may have the truth's long alleles.
		normalizer.Memo = &c.memo
	}
	return normalizer
}
