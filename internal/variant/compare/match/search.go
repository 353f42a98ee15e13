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

// upkeepInterval is how many steps pass between looks at the context and at memory.
const upkeepInterval = 1 << 12

// sideVariants is one side's variants, in order of span, and their edits.
type sideVariants struct {
	variants []variant
	edits    []change
}

// contig is what a pass searches. The allele pass replays a single haplotype a side;
// here it puts each allele on both, which orders and merges paths in just the same way.
type contig struct {
	ref   *fasta.Sequence
	sides [2]sideVariants
	goal  Status
	// horizon, if not 0, is where the search of a [Stretch] ends.
	horizon int32
	settings
}

// search is vcfeval's PathFinder, for one segment of a contig.
type search struct {
	contig
	frontier
	*segment
	// ahead are the starting paths of the later segments.
	ahead []path
	// onGiveUp is told of the truth variants that a region's loss leaves out.
	onGiveUp func([]variant)

	events []event
	// alone is the path as it was when last it was the only one.
	alone path
	// furthestStart is the highest start that any path has branched on.
	furthestStart int32
	// best is the best path to have reached the contig's end, if hasBest.
	best    path
	hasBest bool
}

func (s *search) decide(side int, variant int32, status Status) {
	s.statuses[side][variant-s.first[side]] = status
}

// run searches from a path to the contig's end, or to the start of a later segment, or
// until a path is about to enter the horizon.
func (s *search) run(ctx context.Context, start path) error {
	for side, l := range s.sides {
		s.first[side] = start.sides[side].next
		s.statuses[side] = make([]Status, len(l.variants)-int(s.first[side]))
	}
	s.events = make([]event, 1)
	s.reset()
	s.add(s.alloc(&start))

	sinceBranch := 0
	for sinceAlone := 1; s.size > 0; sinceAlone++ {
		s.steps++
		if s.steps%upkeepInterval == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
			s.compactLists(&s.alone)
		}
		id := s.takeLeast()
		if s.size == 0 {
			p := &s.paths[id]
			if s.settle(p) {
				return nil
			}
			s.alone, sinceAlone = *p, 0
		}
		side, due := s.dueSide(&s.paths[id])
		if s.size > s.maxPaths || sinceAlone > s.maxSteps || due && s.mustGiveUp(&s.paths[id], sinceAlone) {
			if !s.giveUp() {
				return ErrNoPath
			}
			id, sinceAlone = s.alloc(&s.alone), 0
			side, due = s.dueSide(&s.alone)
		}

		p := &s.paths[id]
		if s.horizon != 0 && max(p.position(querySide), p.position(truthSide)) >= s.horizon-1 {
			return nil
		}
		switch {
		case due:
			s.branch(id, side)
			sinceBranch = 0
		case s.step(p):
			s.add(id)
			sinceBranch++
			// Trying after 2, 4, 8 and so on steps keeps the cost of failing small.
			if sinceBranch >= 2 && sinceBranch&(sinceBranch-1) == 0 && s.uses(pruning) {
				s.prune(s.maxSteps - sinceAlone)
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

// settle makes the only open path's history final, frees what the paths before it
// used, and takes it past any loci that need no search. It reports whether the path
// has reached a later segment, which ends this one.
func (s *search) settle(p *path) (ended bool) {
	if s.hasBest {
		return false
	}
	s.commit(p)
	if p.hasPendingEdits() {
		return false
	}
	s.lists = s.lists[:0]
	for !s.reachesSegment(p) {
		if !s.settleIsolated(p) && !s.settleAgreed(p) {
			return false
		}
	}
	for side := range s.statuses {
		s.statuses[side] = s.statuses[side][:p.sides[side].next-s.first[side]]
	}
	s.segmentsLeft = len(s.ahead)
	return true
}

func (s *search) record(p *path, kind eventKind, side int, value int32) {
	s.events = append(s.events, event{previous: p.history, value: value, kind: kind, side: uint8(side)})
	p.history = eventID(len(s.events) - 1)
}

// commit moves a path's history into the segment's result.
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
	if p.inSync() { // vcfeval keeps no copy, and branching zeroed these in the path itself.
		p.sides[querySide].sinceSync, p.sides[truthSide].sinceSync = 0, 0
	}
	firstTruth := p.sides[truthSide].next
	for side, l := range s.sides {
		for next := &p.sides[side].next; int(*next) < len(l.variants) && l.variants[*next].start <= s.furthestStart; *next++ {
			s.record(p, skipped, side, *next)
		}
	}
	if slices.ContainsFunc(p.haplotypes[:], func(h haplotype) bool { return h.offset != onReference }) {
		return false
	}
	s.moveTo(p, min(s.furthestStart+1, s.ref.Len()-1))
	if !s.hasBest { // Otherwise a path that skipped nothing may yet win.
		s.onGiveUp(s.sides[truthSide].variants[firstTruth:p.sides[truthSide].next])
	}
	return true
}
