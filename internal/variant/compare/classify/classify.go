// Package classify turns the outcome of matching into the lines of hap.py's
// annotated VCF: it pairs the two sides' records, finds loose matches, applies the
// confident regions, classifies each call and spreads filters over superloci.
package classify

import (
	"slices"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
	"github.com/truthscore/truthscore/internal/variant/compare/match"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/regions"
)

// linesPerTask is how many lines a core classifies at a time.
const linesPerTask = 1024

// Side is one side's records on a contig, each with its outcome.
type Side struct {
	Records  []vcf.Record
	Outcomes []match.Outcome
	// AsWritten tells that the records were not rewritten, so REF may be in lower case, or wrong.
	AsWritten bool
}

// Contig is what classifying keeps of one contig from query to query.
type Contig struct {
	Reference *fasta.Sequence
	// Confident is nil if everything is to be assessed.
	Confident *regions.Confident
	// LooseDistance is how near a call must be for an error to be a loose match.
	LooseDistance int32
	// Memo keeps the pieces of the truth's long alleles.
	Memo *edit.Memo
}

// Detail is how much of the lines is needed.
type Detail bool

const (
	// Counted leaves unclassified a truth record that is alone on its line and not
	// assessed. No count includes those, and a 20 kb one takes a second to align.
	Counted Detail = false
	// Full classifies every line.
	Full Detail = true
)

// Lines returns the contig's lines, in spare if they fit. The only error is a
// [vcf.RecordError] about the truth.
func (c *Contig) Lines(spare []ga4gh.Line, truth, query Side, detail Detail) ([]ga4gh.Line, error) {
	lines, err := pair(spare, truth, query)
	if err != nil {
		return nil, err
	}
	markLooseMatches(lines, c.LooseDistance)
	c.Describe(lines, detail)
	ga4gh.FinishSuperloci(lines)
	return lines, nil
}

// Describe turns the decisions outside the confident regions into UNK, and gives each
// side its type, zygosity and tags.
func (c *Contig) Describe(lines []ga4gh.Line, detail Detail) {
	if c.Confident != nil {
		c.Confident.Mark(c.Reference, lines)
		for i := range lines {
			if l := &lines[i]; l.Region != ga4gh.Confident {
				l.Truth.Decision, l.Query.Decision = ga4gh.NotConfident, ga4gh.NotConfident
			}
		}
	}
	c.alignLongAlleles(lines, detail)
	tasks := slices.Collect(slices.Chunk(lines, linesPerTask))
	_ = parallel.Each(len(tasks), func(task int) error {
		classifier := classifier{Contig: c}
		for i := range tasks[task] {
			if l := &tasks[task][i]; detail.covers(l) {
				classifier.classify(l)
			}
		}
		return nil
	})
}

// alignLongAlleles fills the memo. Long alleles tend to lie close together, and would
// otherwise all fall to the core that has their lines.
func (c *Contig) alignLongAlleles(lines []ga4gh.Line, detail Detail) {
	var long []edit.Edit
	for i := range lines {
		l := &lines[i]
		if !edit.IsLong(edit.Edit{Ref: l.Ref, Alt: l.Alt}) || l.Query.GT.Highest() > 0 || !detail.covers(l) {
			continue
		}
		for _, alt := range vcf.AppendAlts(nil, l.Alt) {
			if e := (edit.Edit{Pos: l.Pos, Ref: c.Reference.Like(l.Ref, l.Pos, l.End()), Alt: alt}).Trim(0); edit.IsLong(e) {
				long = append(long, e)
			}
		}
	}
	c.Memo.Align(long)
}

func (d Detail) covers(l *ga4gh.Line) bool {
	return d == Full || l.Truth.Decision.Assessed() || hasQuery(l)
}

func hasQuery(l *ga4gh.Line) bool {
	return l.Query.GT.Ploidy() > 1 || l.Query.GT.Highest() != vcf.Missing
}
