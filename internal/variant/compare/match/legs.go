package match

import (
	"context"
	"sort"

	"github.com/truthscore/truthscore/internal/parallel"
)

// maxLegs bounds how many searches run at once on a contig, and so their memory.
const maxLegs = 8

// pass is one search of a whole contig, run as a relay on several cores.
//
// A tie in the search depends on the last truth variant matched, however far back,
// so a contig cannot be cut just anywhere. Each leg therefore starts at an isolated
// match, which overwrites all that a path remembers. The leg before hands over if it
// gets there as the only path, with nothing under way. If it does not, it runs on,
// and the later leg's work is dropped. So the result is that of a single search.
type pass struct {
	contig
	// starts are the paths that the legs start from.
	starts []path

	statuses   [2][]Status
	syncPoints []int32
}

func runPass(ctx context.Context, c contig) (*pass, error) {
	p := &pass{contig: c, starts: c.legStarts()}
	legs, errs := make([]*leg, len(p.starts)), make([]error, len(p.starts))
	_ = parallel.Each(len(legs), func(i int) error {
		legs[i], errs[i] = runLeg(ctx, c, p.starts[i], p.starts[i+1:])
		return nil // the error of a leg that is dropped is none
	})
	for i := 0; i < len(legs); i = len(legs) - legs[i].legsLeft {
		if errs[i] != nil {
			return nil, errs[i]
		}
		for side := range p.statuses {
			p.statuses[side] = append(p.statuses[side], legs[i].statuses[side]...)
		}
		p.syncPoints = append(p.syncPoints, legs[i].syncPoints...)
	}
	return p, nil
}

// legStarts returns the contig's starting path, and then paths that stand before
// isolated matches, about evenly spread.
func (c *contig) legStarts() []path {
	starts := []path{startingPath()}
	query, truth := c.lanes[querySide].variants, c.lanes[truthSide].variants
	length := max(c.limits.shortestLeg, len(truth)/maxLegs+1)
	for t := length; t < len(truth) && !c.limits.noShortcut; t++ {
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

// handsOver reports whether p, which stands alone with no pending edits, has reached
// the start of a later leg, in a state that leads to the same shortcut.
func (s *search) handsOver(p *path) bool {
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
	for i, v := range p.lanes[side].variants {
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
