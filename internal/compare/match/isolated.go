package match

// settleIsolated decides the locus at the next base without a search, if its
// outcome is certain, and leaves p as the search would. p must be the only path,
// with no pending edits.
//
// The outcome is certain when each side has at most one variant there, these
// make one and the same edit, and that edit shows against the reference before
// any later variant comes due. Every path that includes it on only one side, or on
// other haplotypes, then dies, leaving "both" if the genotypes allow, else "neither".
func (s *search) settleIsolated(p *path) bool {
	pos, after := p.haplotypes[0].pos, p.sides
	var here [2]*variant
	var shared *change
	for side := range s.lanes {
		l := &s.lanes[side]
		if next := int(after[side].next); next < len(l.variants) && l.variants[next].start == pos+1 {
			here[side] = &l.variants[next]
			edits := here[side].distinctEdits()
			if len(edits) > 1 || shared != nil && *shared != l.edits[edits[0]] {
				return false
			}
			shared = &l.edits[edits[0]]
			after[side].next++
		}
	}
	following := s.nextStart(&after)
	if shared == nil || !p.inSync() || max(after[0].decidedEnd, after[1].decidedEnd) >= following || !s.showsBefore(shared, here[querySide] != nil, following) {
		return false
	}

	if pos != p.lastSync {
		p.lastSync, s.syncPoints = pos, append(s.syncPoints, pos)
	}
	s.furthestStart = max(s.furthestStart, shared.start)
	query, truth := here[querySide], here[truthSide]
	matched := query != nil && truth != nil && (s.goal == AlleleMatch || query.isHom() == truth.isHom())
	for side, v := range here {
		at := &p.sides[side]
		if at.sinceSync = 0; v == nil {
			continue
		}
		if matched {
			s.statuses[side][at.next] = s.goal
			p.countIncluded(side, v, v.winningAllele(s.goal))
		}
		at.next, at.decidedEnd = at.next+1, max(at.decidedEnd, v.end)
	}
	for i := range p.haplotypes {
		p.haplotypes[i].pos = following - 1
	}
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
func (s *search) showsBefore(e *change, inQuery bool, limit int32) bool {
	const reach = 2 // a variant is due one base ahead, and is skipped to from one before that
	if inQuery && e.start < e.end && e.bases != "" {
		return e.end+reach < limit // trimmed against a true REF, so its first base differs
	}
	for i := int32(0); e.end+i+reach < limit; i++ {
		var edited byte
		if int(i) < len(e.bases) {
			edited = e.bases[i]
		} else {
			edited = searchBase[s.ref.At(e.end+i-int32(len(e.bases)))]
		}
		if edited != searchBase[s.ref.At(e.start+i)] {
			return true
		}
	}
	return false
}
