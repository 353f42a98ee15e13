// Package match decides which variants of a query and a truth set are the same,
// as RTG vcfeval does with --ref-overlap.
//
// It looks for the largest set of variants with which both sides spell the same
// two haplotypes, and then searches the rest for shared alleles. Equally large
// sets are common, and vcfeval's choice among them follows from the order of its
// search, as does where it gives up. So the order is kept step for step, and only
// loci whose outcome is certain skip it. docs/search.md has an example, and why
// each shortcut is safe.
package match

import (
	"context"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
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

// shortcut is a set of the ways to save steps. None changes a result.
type shortcut uint8

const (
	isolatedLoci shortcut = 1 << iota
	agreedClusters
	hopelessCrowds
	pruning
	parallelSegments

	allShortcuts shortcut = 1<<iota - 1
)

// settings are vcfeval's limits and our shortcuts. Only tests change them.
type settings struct {
	// The search gives up on a region past maxPaths open paths or maxSteps steps.
	maxPaths, maxSteps int
	// shortestSegment is how many truth variants it takes to be worth another core.
	shortestSegment int
	shortcuts       shortcut
}

func (s settings) uses(which shortcut) bool { return s.shortcuts&which != 0 }

var defaultSettings = settings{maxPaths: 50_000, maxSteps: 10_000_000, shortestSegment: 500, shortcuts: allShortcuts}

// Contig matches one contig. It returns an Outcome for each of the callsets' Records.
// The query's REFs must be the reference's.
func Contig(ctx context.Context, ref *fasta.Sequence, truth, query *Callset) (forTruth, forQuery []Outcome, err error) {
	return ContigWatched(ctx, ref, truth, query, nil)
}

// ContigWatched is [Contig] for a caller that may cancel it once too much is left out.
// It calls tooComplex, one call at a time, as soon as a truth record is certain to have
// that status.
func ContigWatched(
	ctx context.Context, ref *fasta.Sequence, truth, query *Callset, tooComplex func(*vcf.Record),
) (forTruth, forQuery []Outcome, err error) {
	r, err := matchWith(ctx, ref, [2]*Callset{query, truth}, defaultSettings, tooComplex)
	return r.outcomes[truthSide], r.outcomes[querySide], err
}

// result is each side's outcomes, and the work that they took.
type result struct {
	outcomes        [2][]Outcome
	steps, segments int
}

func matchWith(ctx context.Context, ref *fasta.Sequence, sets [2]*Callset, with settings, tooComplex func(*vcf.Record)) (r result, err error) {
	var open [2]sideVariants
	for side, c := range sets {
		r.outcomes[side] = make([]Outcome, len(c.Records))
		for i, status := range c.loaded {
			r.outcomes[side][i].Status = status
			if status == Unmatched {
				r.outcomes[side][i].Superlocus = 1 // This stands if the other side has nothing.
			}
		}
		open[side] = sideVariants{variants: c.variants, edits: c.edits}
	}
	if len(open[querySide].variants) == 0 || len(open[truthSide].variants) == 0 {
		return r, nil
	}
	for _, goal := range []Status{GenotypeMatch, AlleleMatch} {
		p := &pass{contig: contig{ref: ref, sides: open, goal: goal, settings: with}}
		if tooComplex != nil {
			p.onSkipped = func(v *variant) { tooComplex(&sets[truthSide].Records[v.record]) }
		}
		if err := p.run(ctx); err != nil {
			return r, err
		}
		for side := range open {
			open[side].variants = p.report(side, r.outcomes[side])
		}
		r.steps, r.segments = r.steps+p.steps, max(r.segments, p.joined)
	}
	return r, nil
}
