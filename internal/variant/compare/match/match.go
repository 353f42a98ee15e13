// Package match decides which variants of a query and a truth set are the same,
// as RTG vcfeval does with --ref-overlap.
//
// It looks for the largest set of variants with which both sides spell the same
// two haplotypes, and then searches the rest for shared alleles. Equally large
// sets are common, and vcfeval's choice among them follows from the order of its
// search, as does where it gives up. So the order is kept step for step, and only
// loci whose outcome is certain skip it.
package match

import (
	"context"

	"github.com/truthscore/truthscore/internal/format/fasta"
)

// Status is what became of a record.
type Status uint8

// The first three are assessed; the others say why a record is not.
const (
	Unmatched Status = iota
	GenotypeMatch
	AlleleMatch
	TooComplex
	TooLong
	PastContigEnd
	Polyploid
	NotCalled
	Symbolic
	AmbiguousBase
	Filtered
)

// Outcome is the result for one record.
type Outcome struct {
	Status Status
	// Superlocus is shared by records that were decided together; 0 if not assessed.
	Superlocus int32
}

// The sides, in the order in which the search takes them.
const (
	querySide = iota
	truthSide
)

// limits are where the search gives up on a region.
type limits struct {
	paths, steps int
	// shortestLeg is how many truth variants it takes to be worth another core.
	shortestLeg int
	// noShortcut sends every locus through one search, for tests.
	noShortcut bool
}

var vcfevalLimits = limits{paths: 50_000, steps: 10_000_000, shortestLeg: 500}

// Contig matches one contig. It returns an Outcome for each of the callsets' Records.
// The query's REFs must be the reference's.
func Contig(ctx context.Context, ref *fasta.Sequence, truth, query *Callset) (forTruth, forQuery []Outcome, err error) {
	outcomes, err := matchWithin(ctx, ref, [2]*Callset{query, truth}, vcfevalLimits)
	return outcomes[truthSide], outcomes[querySide], err
}

func matchWithin(ctx context.Context, ref *fasta.Sequence, sets [2]*Callset, bounds limits) (outcomes [2][]Outcome, err error) {
	var open [2]lane
	for side, c := range sets {
		outcomes[side] = make([]Outcome, len(c.Records))
		for i, status := range c.loaded {
			if outcomes[side][i].Status = status; status == Unmatched {
				outcomes[side][i].Superlocus = 1 // stands if the other side has nothing
			}
		}
		open[side] = lane{variants: c.variants, edits: c.edits}
	}
	if len(open[querySide].variants) == 0 || len(open[truthSide].variants) == 0 {
		return outcomes, nil
	}
	for _, goal := range []Status{GenotypeMatch, AlleleMatch} {
		p, err := runPass(ctx, contig{ref: ref, lanes: open, goal: goal, limits: bounds})
		if err != nil {
			return outcomes, err
		}
		for side := range open {
			open[side].variants = p.report(side, outcomes[side])
		}
	}
	return outcomes, nil
}
