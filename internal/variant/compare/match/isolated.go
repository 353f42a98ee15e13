package match

// locus is a place whose outcome is certain without a search.
type locus struct {
	// here is each side's variant there, or nil.
	here    [2]*variant
	matched bool
	// following is where the next variant starts.
	following int32
}

// isolatedLocus returns the locus at the base after p, if its outcome is certain. p
// must be the only path, with no pending edits.
//
// The outcome is certain when each side has at most one variant there, these make
// one and the same edit, and that edit shows against the reference before any later
// variant comes due. Every path that includes it on only one side, or on other
// haplotypes, then dies, leaving "both" if the genotypes allow, else "neither".
func (c *contig) isolatedLocus(p *path) (l locus, ok bool) {
	after := p.sides
	var shared *change
	for side := range c.sides {
		own := &c.sides[side]
		if next := int(after[side].next); next < len(own.variants) && own.variants[next].start == p.haplotypes[0].pos+1 {
			l.here[side] = &own.variants[next]
			edits := l.here[side].calledEdits()
			if len(edits) > 1 || shared != nil && *shared != own.edits[edits[0]] {
				return l, false
			}
			shared = &own.edits[edits[0]]
			after[side].next++
		}
	}
	query, truth := l.here[querySide], l.here[truthSide]
	l.following = c.nextStart(&after)
	l.matched = query != nil && truth != nil && (c.goal == AlleleMatch || query.isHom() == truth.isHom())
	return l, shared != nil && p.inSync() && max(after[0].decidedEnd, after[1].decidedEnd) < l.following &&
		c.showsBefore(shared, query != nil, l.following)
}

// settleIsolated decides the next locus if it is isolated, and leaves p as the search would.
func (s *search) settleIsolated(p *path) bool {
	if !s.uses(isolatedLoci) {
		return false
	}
	l, ok := s.isolatedLocus(p)
	if !ok {
		return false
	}
	pos := p.haplotypes[0].pos
	if pos != p.lastSync {
		p.lastSync, s.syncPoints = pos, append(s.syncPoints, pos)
	}
	s.furthestStart = max(s.furthestStart, pos+1)
	for side, v := range l.here {
		at := &p.sides[side]
		at.sinceSync = 0
		if v == nil {
			continue
		}
		if l.matched {
			s.decide(side, at.next, s.goal)
			p.countIncluded(side, v, v.winningAllele(s.goal))
		}
		at.next, at.decidedEnd = at.next+1, max(at.decidedEnd, v.end)
	}
	p.moveAllTo(l.following - 1)
	return true
}

func (v *variant) isHom() bool { return v.alleles[0] == v.alleles[1] }

// winningAllele returns what the search would leave on the first haplotype: of two
// equally good orientations it keeps the one with the lower allele number.
func (v *variant) winningAllele(goal Status) int32 {
	switch {
	case goal == GenotypeMatch:
		return min(v.alleles[0], v.alleles[1])
	case v.edits[0] == noEdit:
		return v.alleles[1]
	default:
		return v.alleles[0]
	}
}

// showsBefore reports whether a haplotype with the edit differs from the reference
// while no haplotype is within reach of limit. In a repeat that can take a while.
func (c *contig) showsBefore(e *change, inQuery bool, limit int32) bool {
	const reach = 2 // a variant is due one base ahead, and is skipped to from one before that
	if inQuery && e.start < e.end && e.bases != "" {
		// It was trimmed against a true REF, so its first base differs. After a SNP all
		// paths are back in sync at once, before a variant one base further is taken up.
		return e.end+reach < limit || e.end == e.start+1 && len(e.bases) == 1 && e.end < limit
	}
	for i := int32(0); e.end+i+reach < limit; i++ {
		var edited byte
		if int(i) < len(e.bases) {
			edited = e.bases[i]
		} else {
			edited = searchBase[c.ref.At(e.end+i-int32(len(e.bases)))]
		}
		if edited != searchBase[c.ref.At(e.start+i)] {
			return true
		}
	}
	return false
}
