package xcmp

import (
	"context"

	"github.com/truthscore/truthscore/internal/variant/compare/edit"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// superlocus is a run of nearby lines, which are all rescued or none.
type superlocus struct {
	// first indexes its first line.
	first      int
	start, end int32
	// calls are each side's two-entry calls, and callCounts include the haploid ones.
	calls      [2][]call
	callCounts [2]int
	// disagrees tells that some line is an error, and beyondSNPs that some call is of
	// more than one base for one base, before trimming.
	disagrees, beyondSNPs bool
}

// call is a genotype of two entries, as the edit of each. An entry of 0 has none.
type call struct {
	edits       [2]edit.Edit
	isAlt       [2]bool
	hom, phased bool
}

// add makes the line of a pair, if it has one, and compares its genotypes.
func (w *comparison) add(ctx context.Context, records pair) error {
	kept, err := w.read(records)
	if !kept {
		return err
	}
	s, open := &w.site, &w.open
	// hap.py takes an end on the contig's first base for no end, and so never closes there.
	if open.end > 1 && s.pos-open.end >= w.Window {
		if err := w.closeSuperlocus(ctx); err != nil {
			return err
		}
	}
	if open.first == len(w.lines) {
		open.start = s.pos
	}
	open.end = max(open.end, s.end)

	genotypes := s.genotypes
	if s.queryFiltered {
		genotypes[querySide] = noGenotype
	}
	for side, g := range genotypes {
		if g.isCall() {
			open.addCall(side, g, s.alts)
		}
	}
	decision, match := compareGenotypes(genotypes[truthSide], genotypes[querySide])
	open.disagrees = open.disagrees || decision == ga4gh.FN || decision == ga4gh.FP

	w.lines, w.flags = append(w.lines, w.line()), append(w.flags, s.lineFlags)
	l := &w.lines[len(w.lines)-1]
	l.Superlocus = open.start + 1
	decide(l, decision, match)
	return nil
}

func (s *superlocus) addCall(side int, g genotype, alts []edit.Edit) {
	c := call{hom: g.entries[0] == g.entries[1], phased: g.phased}
	for i, allele := range g.entries {
		if allele > 0 {
			c.edits[i], c.isAlt[i] = alts[allele-1], true
			s.beyondSNPs = s.beyondSNPs || !c.edits[i].IsSNP()
		}
	}
	s.callCounts[side]++
	if !g.haploid {
		s.calls[side] = append(s.calls[side], c)
	}
}

// compareGenotypes decides a line by itself (SimpleDiploidCompare.cpp).
func compareGenotypes(truth, query genotype) (ga4gh.Decision, ga4gh.Match) {
	switch {
	case !truth.isCall() && !query.isCall():
		return ga4gh.NotAssessed, ga4gh.NoMatch
	case !query.isCall():
		return ga4gh.FN, ga4gh.NoMatch
	case !truth.isCall():
		return ga4gh.FP, ga4gh.NoMatch
	}
	t, q := truth.distinctAlts(), query.distinctAlts()
	switch {
	case truth.entries == query.entries || truth.entries == [2]int{query.entries[1], query.entries[0]}:
		return ga4gh.TP, ga4gh.NoMatch
	case t == q:
		return ga4gh.FP, ga4gh.AlleleMatch
	case t[0] != q[0] && t[0] != q[1] && t[1] != q[0] && t[1] != q[1]:
		return ga4gh.FP, ga4gh.LooseMatch
	default:
		return ga4gh.FP, ga4gh.NoMatch
	}
}

// distinctAlts returns the lowest and the highest ALT of a call.
func (g genotype) distinctAlts() [2]int {
	low, high := min(g.entries[0], g.entries[1]), max(g.entries[0], g.entries[1])
	if low < 1 {
		low = high
	}
	return [2]int{low, high}
}

// decide gives both sides of a line its decision. A true line gets its match only at
// the end, because it has another if it turns out not to be confident.
func decide(l *ga4gh.Line, decision ga4gh.Decision, match ga4gh.Match) {
	l.Truth.Decision, l.Truth.Match, l.Query.Decision, l.Query.Match = decision, match, decision, match
	if decision == ga4gh.FP {
		l.Truth.Decision = ga4gh.FN
	}
}

// closeSuperlocus compares the haplotypes of the open superlocus if that could rescue
// it, and opens the next. hap.py never tries a superlocus of plain SNPs.
func (w *comparison) closeSuperlocus(ctx context.Context) error {
	s := &w.open
	if s.disagrees && s.beyondSNPs && min(s.callCounts[truthSide], s.callCounts[querySide]) > 0 && !w.SkipHaplotypes {
		result, err := w.haplotypes.compare(ctx, &w.Contig, s)
		if err != nil {
			return err
		}
		w.apply(result)
	}
	*s = superlocus{first: len(w.lines), calls: [2][]call{s.calls[truthSide][:0], s.calls[querySide][:0]}}
	return nil
}

func (w *comparison) apply(result outcome) {
	if result == gaveUp {
		for side, count := range w.open.callCounts {
			w.counts[side].GaveUp += count
		}
		return
	}
	for i := w.open.first; i < len(w.lines); i++ {
		switch l := &w.lines[i]; {
		case result == matched && !w.flags[i].queryFiltered:
			// That includes half calls and haploid calls, which were never compared.
			decide(l, ga4gh.TP, ga4gh.NoMatch)
		case result == mismatched && l.Truth.Match == ga4gh.NoMatch:
			l.Truth.Match, l.Query.Match = ga4gh.LooseMatch, ga4gh.LooseMatch
		}
	}
}
