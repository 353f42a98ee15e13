// Package annotate turns the outcome of matching into the lines of hap.py's
// annotated VCF: it pairs the two sides' records, finds loose matches, applies the
// confident regions, classifies each call and spreads filters over superloci.
package annotate

import (
	"github.com/truthscore/truthscore/internal/annotated"
	"github.com/truthscore/truthscore/internal/compare/match"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// Side is one side's records on a contig, each with its outcome.
type Side struct {
	Records  []vcf.Record
	Outcomes []match.Outcome
}

// Contig returns the lines of one contig. confident is nil if everything is to be
// assessed. The only error is a [vcf.RecordError] about the truth.
func Contig(ref *fasta.Sequence, truth, query Side, confident *Confident) ([]annotated.Line, error) {
	lines, err := pair(truth, query)
	if err != nil {
		return nil, err
	}
	markLooseMatches(lines)
	if confident != nil {
		confident.apply(ref, lines)
	}
	c := classifier{ref: ref}
	for i := range lines {
		c.classify(&lines[i])
	}
	for rest := lines; len(rest) > 0; {
		size := superlocusSize(rest)
		finishSuperlocus(rest[:size])
		rest = rest[size:]
	}
	return lines, nil
}
