package match

import (
	"context"
	"errors"
	"math"
	"slices"
	"sort"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// These report a stretch that must be searched together with a neighbour.
var (
	ErrNeedsEarlier = errors.New("the stretch depends on the one before it")
	ErrNeedsLater   = errors.New("the stretch depends on the one after it")
)

// ContigEnd is the End of a contig's last stretch.
const ContigEnd = math.MaxInt32

// Memory is all that the search carries across a gap: for each pass, the allele on the
// first haplotype of the last truth variant that it matched. It breaks ties. The zero
// value is that of the contig's start.
type Memory [2]struct {
	hasTruth bool
	allele   int32
}

// Stretch is a part of a contig that is searched by itself. docs/search.md says why that
// gives the outcomes of the whole contig.
type Stretch struct {
	// It holds the records from Start up to End, and none of them comes near End.
	Start, End int32

	// before is the memory that it was searched with, and after what it left.
	before, after Memory
	// matches tells whether each pass matched a truth variant, and so overwrote its memory.
	matches [2]bool
	// mayTie tells that shortcuts did not settle all of it, and so the memory may matter.
	mayTie bool
	// These are the truth's records and variants in it.
	records, variants indexRange

	// Outcomes are those of the query's records.
	Outcomes []Outcome
}

type indexRange struct{ first, past int32 }

// Stands reports whether the stretch's outcomes also hold after some other memory.
func (s *Stretch) Stands(memory Memory) bool { return !s.mayTie || s.before == memory }

// Leaves returns the memory after the stretch, given one for which it stands.
func (s *Stretch) Leaves(memory Memory) Memory {
	for pass, matches := range s.matches {
		if matches {
			memory[pass] = s.after[pass]
		}
	}
	return memory
}

// StretchSearch matches the stretches of one contig of the truth, in any order and as often
// as their queries change.
type StretchSearch struct {
	truth         *Callset
	truthOutcomes []Outcome
	search        search
	segment       segment
}

// NewStretchSearch returns a search in which no stretch has been matched yet.
func NewStretchSearch(ref *fasta.Sequence, truth *Callset) *StretchSearch {
	m := &StretchSearch{truth: truth, truthOutcomes: make([]Outcome, len(truth.Records))}
	m.search = search{contig: contig{ref: ref, settings: defaultSettings}, segment: &m.segment, onGiveUp: func([]variant) {}}
	return m
}

// HasVariants reports whether any record takes part in the search. Where one side has none
// on the whole contig, vcfeval does not search it, and stretches do not apply.
func (c *Callset) HasVariants() bool { return len(c.variants) > 0 }

// Stretch returns a stretch that has not been matched yet.
func (m *StretchSearch) Stretch(start, end int32) Stretch {
	records, variants := m.truth.Records, m.truth.variants
	within := func(count int, pos func(int) int32) indexRange {
		first := sort.Search(count, func(i int) bool { return pos(i) >= start })
		past := first
		for past < count && pos(past) < end {
			past++
		}
		return indexRange{int32(first), int32(past)}
	}
	return Stretch{
		Start: start, End: end,
		records:  within(len(records), func(i int) int32 { return records[i].Pos }),
		variants: within(len(variants), func(i int) int32 { return variants[i].start }),
	}
}

// Truth returns the truth's records in a stretch, and their latest outcomes.
func (m *StretchSearch) Truth(s *Stretch) ([]vcf.Record, []Outcome) {
	return m.truth.Records[s.records.first:s.records.past], m.truthOutcomes[s.records.first:s.records.past]
}

// Match searches a stretch, of which query holds the records.
func (m *StretchSearch) Match(ctx context.Context, s *Stretch, query *Callset, memory Memory) error {
	s.before, s.matches, s.mayTie, s.Outcomes = memory, [2]bool{}, false, s.Outcomes[:0]
	for i := s.records.first; i < s.records.past; i++ {
		m.truthOutcomes[i] = Outcome{Status: m.truth.loaded[i]}
	}
	for _, status := range query.loaded {
		s.Outcomes = append(s.Outcomes, Outcome{Status: status})
	}
	open := [2]sideVariants{
		querySide: {query.variants, query.edits},
		truthSide: {m.truth.variants[s.variants.first:s.variants.past], m.truth.edits},
	}
	for number, goal := range [...]Status{GenotypeMatch, AlleleMatch} {
		if len(open[querySide].variants)+len(open[truthSide].variants) == 0 {
			break
		}
		if err := m.runPass(ctx, s, number, goal, open); err != nil {
			return err
		}
		p := pass{contig: m.search.contig, statuses: m.segment.statuses, syncPoints: m.segment.syncPoints}
		open[querySide].variants, open[truthSide].variants = p.report(querySide, s.Outcomes), p.report(truthSide, m.truthOutcomes)
	}
	return nil
}

// runPass leaves its result in m.segment.
func (m *StretchSearch) runPass(ctx context.Context, s *Stretch, number int, goal Status, open [2]sideVariants) error {
	search := &m.search
	search.sides, search.goal, search.horizon, search.furthestStart, search.hasBest = open, goal, s.End, 0, false
	if s.End == ContigEnd {
		search.horizon = 0
	}
	m.segment = segment{syncPoints: m.segment.syncPoints[:0]}

	start := startingPath()
	start.hasTruth, start.truthAllele = s.before[number].hasTruth, s.before[number].allele
	start.moveAllTo(search.nextStart(&start.sides) - 1)
	if err := search.run(ctx, start); err != nil {
		return err
	}
	end := &search.alone
	if s.End != ContigEnd && (search.size > 0 || !end.inSync() || end.hasPendingEdits()) {
		return ErrNeedsLater
	}
	// A variant is numbered by the last sync point before it, or else by the contig's first.
	// It can lack one at the contig's first base, or where the search has given up.
	switch {
	case !m.lacksSyncPoint():
	case s.Start > 0:
		return ErrNeedsEarlier
	case len(m.segment.syncPoints) == 0:
		return ErrNeedsLater
	}
	// Shortcuts take a path all the way to the horizon within the search's first step.
	s.mayTie = s.mayTie || m.segment.steps > 1
	s.matches[number] = slices.Contains(m.segment.statuses[truthSide], goal)
	s.after[number].hasTruth, s.after[number].allele = end.hasTruth, end.truthAllele
	return nil
}

// lacksSyncPoint reports whether the latest pass decided a variant before its first sync point.
func (m *StretchSearch) lacksSyncPoint() bool {
	points := m.segment.syncPoints
	for side, own := range m.search.sides {
		first := slices.IndexFunc(m.segment.statuses[side], func(s Status) bool { return s != TooComplex })
		if first >= 0 && (len(points) == 0 || own.variants[first].start <= points[0]) {
			return true
		}
	}
	return false
}
