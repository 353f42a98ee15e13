package match

import "cmp"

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
	s.move(p)
	if p.inSync() {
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
		s.lists.advance(h, s.sides[i/2].edits)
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
	return p.finished>>k&0b101 != 0 || s.base(query, querySide) == s.base(truth, truthSide)
}

func (s *search) base(h *haplotype, side int) byte {
	if h.offset == onReference {
		return searchBase[s.ref.At(h.pos)]
	}
	return s.sides[side].edits[h.edit].bases[h.offset]
}

// nextStart returns where the first undecided variant of either side starts, or
// else the horizon or the contig's last base.
func (c *contig) nextStart(sides *[2]progress) int32 {
	start := cmp.Or(c.horizon, c.ref.Len()-1)
	for side := range sides {
		if variants, next := c.sides[side].variants, sides[side].next; int(next) < len(variants) {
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
		s.lists.advance(&p.haplotypes[i], s.sides[i/2].edits)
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
