package match

import (
	"context"
	"errors"
	"slices"

	"github.com/truthscore/truthscore/internal/format/fasta"
)

// ErrNoPath reports a contig on which vcfeval's search fails: it discards its last
// path, or gives up on a region and cannot resume.
var ErrNoPath = errors.New("vcfeval's search cannot get through this contig")

// lane is one side's variants, in order of span.
type lane struct {
	variants []variant
	edits    []change
}

// contig is what a pass searches. The allele pass replays a single haplotype a side;
// here it puts each allele on both, which orders and merges paths in just the same way.
type contig struct {
	ref    *fasta.Sequence
	lanes  [2]lane
	goal   Status
	limits limits
}

// leg is the result of a search from one starting path.
type leg struct {
	// statuses are those of each side's variants, from first on.
	first      [2]int32
	statuses   [2][]Status
	syncPoints []int32
	// legsLeft counts the legs from the one that it handed over to.
	legsLeft int
}

// search is vcfeval's PathFinder.
type search struct {
	contig
	frontier
	*leg
	// ahead are the starts of the later legs.
	ahead []path

	events []event
	// alone is the path as it was when last it was the only one.
	alone path
	// furthestStart is the highest start that any path has branched on.
	furthestStart int32
	// best is the best path to have reached the contig's end, if hasBest.
	best    path
	hasBest bool
}

func runLeg(ctx context.Context, c contig, start path, ahead []path) (*leg, error) {
	s := &search{contig: c, leg: &leg{}, ahead: ahead, events: make([]event, 1)}
	for side, l := range c.lanes {
		s.first[side] = start.sides[side].next
		s.statuses[side] = make([]Status, len(l.variants)-int(s.first[side]))
	}
	s.queues.reset()
	s.reset()
	s.add(s.alloc(&start))
	return s.leg, s.run(ctx)
}

func (s *search) decide(side int, variant int32, status Status) {
	s.statuses[side][variant-s.first[side]] = status
}

func (s *search) run(ctx context.Context) error {
	// steps counts from when a path last stood alone, and calm from the last branch.
	calm, total := 0, 0
	for steps := 1; s.size > 0; steps++ {
		id := s.takeLeast()
		switch {
		case s.size == 0:
			if handedOver := s.standAlone(&s.paths[id]); handedOver {
				return nil
			}
			steps = 0
		case s.size > s.limits.paths || steps > s.limits.steps:
			if !s.giveUp() {
				return ErrNoPath
			}
			id, steps = s.alloc(&s.alone), 0
		}
		if total++; total%(1<<12) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		switch p := &s.paths[id]; {
		case s.isDue(p, querySide):
			s.branch(id, querySide)
			calm = 0
		case s.isDue(p, truthSide):
			s.branch(id, truthSide)
			calm = 0
		case s.step(p):
			s.add(id)
			// Trying after 2, 4, 8 and so on calm steps keeps the cost of failing small.
			if calm++; calm >= 2 && calm&(calm-1) == 0 && !s.limits.noShortcut {
				s.dropDoomed(s.limits.steps - steps)
			}
		default:
			s.discard(id)
		}
	}
	if !s.hasBest {
		return ErrNoPath
	}
	s.commit(&s.best)
	return nil
}

// standAlone makes the only open path's history final, frees what the paths before it
// used, and takes it past any loci that need no search.
func (s *search) standAlone(p *path) (handedOver bool) {
	if !s.hasBest {
		s.commit(p)
	}
	if !s.hasBest && !p.hasPendingEdits() {
		s.queues.reset()
		for settled := !s.limits.noShortcut; settled; settled = s.settleIsolated(p) || s.settleAgreed(p) {
			if s.handsOver(p) {
				for side := range s.statuses {
					s.statuses[side] = s.statuses[side][:p.sides[side].next-s.first[side]]
				}
				s.legsLeft = len(s.ahead)
				return true
			}
		}
	}
	s.alone = *p
	return false
}

func (s *search) record(p *path, kind eventKind, side int, value int32) {
	s.events = append(s.events, event{previous: p.history, value: value, kind: kind, side: uint8(side)})
	p.history = eventID(len(s.events) - 1)
}

func (s *search) commit(p *path) {
	known := len(s.syncPoints)
	for ; p.history != noEvent; p.history = s.events[p.history].previous {
		switch e := s.events[p.history]; e.kind {
		case synced:
			s.syncPoints = append(s.syncPoints, e.value)
		case included:
			s.decide(int(e.side), e.value, s.goal)
		case skipped:
			s.decide(int(e.side), e.value, TooComplex)
		}
	}
	slices.Reverse(s.syncPoints[known:])
	s.events = s.events[:1]
}

// giveUp drops every open path, and moves the one that last stood alone past all
// the variants that were tried since. It reports whether that was possible.
func (s *search) giveUp() bool {
	s.reset()
	p := &s.alone
	if p.inSync() { // vcfeval keeps no copy, and branching zeroed these in the path itself
		p.sides[querySide].sinceSync, p.sides[truthSide].sinceSync = 0, 0
	}
	for side, l := range s.lanes {
		for next := &p.sides[side].next; int(*next) < len(l.variants) && l.variants[*next].start <= s.furthestStart; *next++ {
			s.record(p, skipped, side, *next)
		}
	}
	if slices.ContainsFunc(p.haplotypes[:], func(h haplotype) bool { return h.offset != onReference }) {
		return false
	}
	s.moveTo(p, min(s.furthestStart+1, s.ref.Len()-1))
	return true
}
