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
	calm := 0 // steps since the last branch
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
		case steps%(1<<12) == 0 && ctx.Err() != nil:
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
		for settled := !s.limits.noShortcut; settled; settled = s.settleIsolated(p) {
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

// isDue reports whether a side's next variant must be decided before the next
// step: it starts there, or within a variant that a haplotype may leap over.
func (s *search) isDue(p *path, side int) bool {
	variants, at := s.lanes[side].variants, &p.sides[side]
	if int(at.next) == len(variants) {
		return false
	}
	start := variants[at.next].start
	return start <= p.position(side)+1 ||
		start <= at.decidedEnd && (s.queues.mayLeap(&p.haplotypes[2*side]) || s.queues.mayLeap(&p.haplotypes[2*side+1]))
}

// branch replaces a path with one that leaves its side's next variant out, and one
// for each way of including it.
func (s *search) branch(id pathID, side int) {
	p := &s.paths[id]
	at := &p.sides[side]
	index := at.next
	v := &s.lanes[side].variants[index]
	s.furthestStart = max(s.furthestStart, v.start)
	if p.inSync() {
		if pos := p.haplotypes[0].pos; pos != p.lastSync {
			p.lastSync = pos
			s.record(p, synced, side, pos)
		}
		p.sides[querySide].sinceSync, p.sides[truthSide].sinceSync = 0, 0
	}
	at.next, at.decidedEnd = index+1, max(at.decidedEnd, v.end)
	parent := *p
	s.add(id)
	ways, count := v.orientations(s.goal)
	for _, entries := range ways[:count] {
		if s.fits(&parent, side, v, entries) {
			child := s.alloc(&parent)
			s.include(&s.paths[child], side, index, entries)
			s.add(child)
		}
	}
}

// orientation says which GT entry goes on each haplotype.
type orientation [2]uint8

// orientations returns the ways to include a variant, in the order they are tried.
func (v *variant) orientations(goal Status) (ways [2]orientation, count int) {
	switch {
	case v.alleles[0] == v.alleles[1]:
		return [2]orientation{{0, 0}}, 1
	case goal == GenotypeMatch:
		return [2]orientation{{0, 1}, {1, 0}}, 2
	case v.edits[0] == noEdit:
		return [2]orientation{{1, 1}}, 1
	case v.edits[1] == noEdit:
		return [2]orientation{{0, 0}}, 1
	case v.alleles[0] < v.alleles[1]:
		return [2]orientation{{0, 0}, {1, 1}}, 2
	default:
		return [2]orientation{{1, 1}, {0, 0}}, 2
	}
}

// fits reports whether each edit starts after the last one on its haplotype.
func (s *search) fits(p *path, side int, v *variant, entries orientation) bool {
	for k, entry := range entries {
		if index := v.edits[entry]; index != noEdit && s.lanes[side].edits[index].start < p.editEnds[2*side+k] {
			return false
		}
	}
	return true
}

func (s *search) include(p *path, side int, index int32, entries orientation) {
	v := &s.lanes[side].variants[index]
	for k, entry := range entries {
		if number := v.edits[entry]; number != noEdit {
			e, h := &s.lanes[side].edits[number], &p.haplotypes[2*side+k]
			h.pending, p.editEnds[2*side+k] = s.queues.with(h.pending, e, uint32(2*int(number)+side)), e.end
		}
	}
	p.countIncluded(side, v, v.alleles[entries[0]])
	s.record(p, included, side, index)
}

func (p *path) countIncluded(side int, v *variant, firstAllele int32) {
	p.included++
	p.sides[side].sinceSync++
	p.sides[side].includedEnd = max(p.sides[side].includedEnd, v.end)
	if side == truthSide {
		p.hasTruth, p.truthAllele = true, firstAllele
	}
}

// move replays one more base. While the query's haplotypes are apart, only the one
// behind moves, on both sides.
func (s *search) move(p *path) {
	lead := p.haplotypes[0].pos - p.haplotypes[1].pos
	if lead <= 0 {
		s.stepHaplotype(p, 0)
		s.stepHaplotype(p, 2)
	}
	if lead >= 0 {
		s.stepHaplotype(p, 1)
		s.stepHaplotype(p, 3)
	}
}

// step moves a path, and reports whether it stays open.
func (s *search) step(p *path) bool {
	if s.move(p); p.inSync() {
		if p.cancelsOut() {
			return false
		}
		s.skipToNextVariant(p)
	} else if !s.agree(p, 0) || !s.agree(p, 1) {
		return false
	}
	if p.finished == allFinished {
		s.finish(p)
		return false
	}
	return true
}

func (s *search) stepHaplotype(p *path, i int) {
	if h := &p.haplotypes[i]; h.pos < s.ref.Len()-1 {
		s.queues.advance(h)
	} else {
		p.finished |= 1 << i
	}
}

// agree reports whether the sides show the same base on haplotype k. One that has
// finished matches anything, so different indels at a contig's very end can match.
func (s *search) agree(p *path, k int) bool {
	query, truth := &p.haplotypes[k], &p.haplotypes[k+2]
	if query.pos == truth.pos && query.offset == onReference && truth.offset == onReference {
		return true
	}
	return p.finished>>k&0b101 != 0 || s.base(query) == s.base(truth)
}

func (s *search) base(h *haplotype) byte {
	if h.offset == onReference {
		return searchBase[s.ref.At(h.pos)]
	}
	return s.queues.front(h.pending).bases[h.offset]
}

// nextStart returns where the first undecided variant of either side starts, or
// the contig's last base.
func (c *contig) nextStart(sides *[2]progress) int32 {
	start := c.ref.Len() - 1
	for side := range sides {
		if variants, next := c.lanes[side].variants, sides[side].next; int(next) < len(variants) {
			start = min(start, variants[next].start)
		}
	}
	return start
}

func (s *search) skipToNextVariant(p *path) {
	if before := s.nextStart(&p.sides) - 1; before > p.haplotypes[0].pos {
		s.moveTo(p, before)
	}
}

func (s *search) moveTo(p *path, pos int32) {
	for i := range p.haplotypes {
		p.haplotypes[i].pos = pos - 1
		s.queues.advance(&p.haplotypes[i])
	}
}

// finish offers a path that has reached the contig's end. A full tie goes to it.
func (s *search) finish(p *path) {
	if p.cancelsOut() {
		return
	}
	p.lastSync = p.position(querySide)
	s.record(p, synced, querySide, p.lastSync)
	if !s.hasBest || !s.best.beats(p) {
		s.best, s.hasBest = *p, true
	}
}
