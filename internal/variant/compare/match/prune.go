package match

// prune saves stepping paths through a repeat that is bound to kill them. It is
// called between steps, and either does nothing or leaves only paths that will merge
// into one before the next variant.
//
// It acts when every path has decided the same variants. Until the next one comes due,
// paths then meet only to merge, and those that merge share one fate. So if each path
// is certain to die or to come back in sync in time, those that die would change
// nothing but the count of steps.
func (s *search) prune(stepsLeft int) {
	if len(s.runs) > 1 || s.size < 2 {
		return
	}
	open, sides := s.runs[0], &s.paths[s.runs[0][0]].sides
	horizon := s.nextStart(sides) - 2 // This is short of where the next variant comes due.
	for _, id := range open {
		for side, at := range &s.paths[id].sides {
			if at.next != sides[side].next || at.decidedEnd > horizon {
				return
			}
		}
	}
	var dying [maxRun]bool
	for i, id := range open {
		outcome, steps := s.foresee(s.paths[id], horizon)
		stepsLeft -= steps
		if outcome == uncertain || stepsLeft <= 0 {
			return
		}
		dying[i] = outcome == dies
	}
	s.runs[0] = open[:0]
	for i, id := range open {
		if dying[i] {
			s.discard(id)
		} else {
			s.runs[0] = append(s.runs[0], id)
		}
	}
	s.size = len(s.runs[0])
}

type fate int

const (
	uncertain fate = iota
	dies
	syncs
)

// foresee returns what becomes of a path before any haplotype passes horizon, and a
// bound on the steps that takes.
func (s *search) foresee(p path, horizon int32) (outcome fate, steps int) {
	lead := func() int32 { return max(p.position(querySide), p.position(truthSide)) }
	for ; p.hasPendingEdits(); steps++ {
		if lead() > horizon || p.inSync() { // A path in sync has overrun its edit.
			return uncertain, 0
		}
		s.move(&p)
		if !s.agree(&p, 0) || !s.agree(&p, 1) {
			return dies, steps + 1
		}
	}
	// From here on it slides along the reference, its sides a fixed distance apart.
	steps += int(lead()-min(p.haplotypes[0].pos, p.haplotypes[1].pos)) + 2
	switch includedEnd := max(p.sides[querySide].includedEnd, p.sides[truthSide].includedEnd); {
	case isOffset(&p):
		if life, ends := s.lifeInRepeat(&p, horizon-lead()); ends {
			return dies, steps + int(life)
		}
	case p.inSync() || lead() <= horizon:
		return syncs, steps + int(max(0, includedEnd-lead()))
	}
	return uncertain, 0
}

// isOffset reports whether the sides are at different bases of the reference.
func isOffset(p *path) bool {
	return p.haplotypes[0].pos != p.haplotypes[2].pos || p.haplotypes[1].pos != p.haplotypes[3].pos
}

// lifeInRepeat returns after how many bases a haplotype of the two sides differs, if
// that is within limit.
func (s *search) lifeInRepeat(p *path, limit int32) (life int32, ends bool) {
	life = limit + 1
	for k := range 2 {
		if query, truth := p.haplotypes[k].pos, p.haplotypes[k+2].pos; query != truth {
			life = s.repeatLength(query, truth, life-1)
		}
	}
	return life, life <= limit
}

// repeatLength returns after how many bases the reference differs when it is read on
// from a and from b, or limit+1.
func (c *contig) repeatLength(a, b, limit int32) (length int32) {
	for length = 1; length <= limit && searchBase[c.ref.At(a+length)] == searchBase[c.ref.At(b+length)]; {
		length++
	}
	return length
}
