// Package classify turns the outcome of matching into the lines of hap.py's
// annotated VCF: it pairs the two sides' records, finds loose matches, applies the
// confident regions, classifies each call and spreads filters over superloci.
package classify

import (
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/variant/compare/match"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// linesPerShare is how many lines a core classifies at a time.
const linesPerShare = 1024

// Side is one side's records on a contig, each with its outcome.
type Side struct {
	Records  []vcf.Record
	Outcomes []match.Outcome
}

// Contig is what annotation keeps of one contig from query to query.
type Contig struct {
	Reference *fasta.Sequence
	// Confident is nil if everything is to be assessed.
	Confident *Confident
	// LooseDistance is how near a call must be for an error to be a loose match.
	LooseDistance int32

	// longEffects holds the effects of the truth's long alleles, by edit.
	longEffects sync.Map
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
	if c.Confident != nil {
		c.Confident.apply(c.Reference, lines)
	}
	shares := slices.Collect(slices.Chunk(lines, linesPerShare))
	_ = parallel.Each(len(shares), func(share int) error {
		classifier := classifier{Contig: c}
		for i := range shares[share] {
			if l := &shares[share][i]; detail == Full || l.Truth.Decision.Assessed() || hasQuery(l) {
				classifier.classify(l)
			}
		}
		return nil
	})
	for rest := lines; len(rest) > 0; {
		size := superlocusSize(rest)
		finishSuperlocus(rest[:size])
		rest = rest[size:]
	}
	return lines, nil
}

// hasQuery relies on a rewritten query's genotypes all having two entries.
func hasQuery(l *ga4gh.Line) bool { return l.Query.GT.Ploidy() == 2 }

// actualRef returns the reference's bases under a line. The query's REF is already
// those; the truth's may be in lower case, or wrong.
func actualRef(ref *fasta.Sequence, l *ga4gh.Line) string {
	if hasQuery(l) {
		return l.Ref
	}
	return ref.Like(l.Ref, l.Pos, l.End())
}
