package match

import (
	"context"
	"sort"
	"sync"

	"github.com/truthscore/truthscore/internal/parallel"
)

// maxSegments bounds how many searches run at once on a contig, and so their memory.
const maxSegments = 8

// pass is one search of a whole contig, in segments that run on several cores.
//
// A tie in the search depends on the last truth variant matched, however far back,
// so a contig cannot be cut just anywhere. Each segment therefore starts at an isolated
// match, which overwrites all that a path remembers. The segment before ends there if it
// arrives as the only path, with nothing under way. If it does not, it runs on, and the
// later segment's work is dropped. So the result is that of a single search.
type pass struct {
	contig
	// onSkipped, if set, is told of each truth variant that is left out as too complex.
	onSkipped func(*variant)

	mu       sync.Mutex
	segments []segment
	// current indexes the first segment that counts and has not been joined.
	current int

	// These are the result of the segments that have been joined.
	statuses      [2][]Status
	syncPoints    []int32
	steps, joined int
}

// segment is the result of a search from one starting path.
type segment struct {
	// statuses are those of each side's variants, from first on.
	first      [2]int32
	statuses   [2][]Status
	syncPoints []int32
	steps      int
	// segmentsLeft counts the segments from the one that it reached.
	segmentsLeft int

	// The pass's lock guards these. skipped are truth variants that onSkipped has not had.
	skipped []variant
	done    bool
	err     error
}

func (p *pass) run(ctx context.Context) error {
	starts := p.segmentStarts()
	p.segments = make([]segment, len(starts))
	_ = parallel.Each(len(starts), func(i int) error {
		own := &p.segments[i]
		s := &search{contig: p.contig, segment: own, ahead: starts[i+1:]}
		s.onGiveUp = func(skipped []variant) { p.update(func() { own.skipped = append(own.skipped, skipped...) }) }
		err := s.run(ctx, starts[i])
		p.update(func() { own.done, own.err = true, err })
		return nil // The error of a segment that is dropped is none.
	})
	if p.current < len(p.segments) {
		return p.segments[p.current].err
	}
	return nil
}

// update changes a segment, and then takes over what is now known to count.
func (p *pass) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	for p.current < len(p.segments) {
		s := &p.segments[p.current]
		for i := 0; i < len(s.skipped) && p.onSkipped != nil; i++ {
			p.onSkipped(&s.skipped[i])
		}
		s.skipped = nil
		if !s.done || s.err != nil {
			return
		}
		for side := range p.statuses {
			p.statuses[side] = append(p.statuses[side], s.statuses[side]...)
		}
		p.syncPoints = append(p.syncPoints, s.syncPoints...)
		p.steps, p.joined, p.current = p.steps+s.steps, p.joined+1, len(p.segments)-s.segmentsLeft
	}
}

// segmentStarts returns the contig's starting path, and then paths that stand before
// isolated matches, about evenly spread.
func (c *contig) segmentStarts() []path {
	starts := []path{startingPath()}
	query, truth := c.sides[querySide].variants, c.sides[truthSide].variants
	length := max(c.shortestSegment, len(truth)/maxSegments+1)
	for t := length; t < len(truth) && c.uses(parallelSegments) && c.uses(isolatedLoci); t++ {
		start := truth[t].start
		if start == truth[t-1].start {
			continue
		}
		p := startingPath()
		p.moveAllTo(start - 1)
		p.sides[truthSide].next = int32(t)
		p.sides[querySide].next = int32(sort.Search(len(query), func(q int) bool { return query[q].start >= start }))
		if l, ok := c.isolatedLocus(&p); ok && l.matched {
			starts, t = append(starts, p), t+length-1
		}
	}
	return starts
}

// reachesSegment reports whether p, which stands alone with no pending edits, has reached
// the start of a later segment, in a state that leads to the same shortcut.
func (s *search) reachesSegment(p *path) bool {
	for len(s.ahead) > 0 && s.ahead[0].sides[truthSide].next < p.sides[truthSide].next {
		s.ahead = s.ahead[1:]
	}
	if len(s.ahead) == 0 || p.haplotypes != s.ahead[0].haplotypes || p.lastSync == p.haplotypes[0].pos {
		return false
	}
	_, isolated := s.isolatedLocus(p)
	return isolated && p.sides[querySide].next == s.ahead[0].sides[querySide].next && p.sides[truthSide].next == s.ahead[0].sides[truthSide].next
}

// report writes one side's outcomes and returns its unmatched variants.
func (p *pass) report(side int, outcomes []Outcome) (unmatched []variant) {
	sync := 0
	for i, v := range p.sides[side].variants {
		for sync+1 < len(p.syncPoints) && p.syncPoints[sync+1] < v.start {
			sync++
		}
		switch status := p.statuses[side][i]; status {
		case TooComplex:
			outcomes[v.record] = Outcome{Status: status}
		case Unmatched:
			unmatched = append(unmatched, v)
			fallthrough
		default:
			outcomes[v.record] = Outcome{Status: status, Superlocus: p.syncPoints[sync] + 2}
		}
	}
	return unmatched
}
