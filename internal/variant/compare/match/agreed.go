package match

// settleAgreed takes a lone path through the next cluster if the sides agree on all of
// it, however they spell it, and leaves p as the search would. It tries only paths that
// include every variant, which are few.
//
// One of those wins if any survives, since no other includes as many. They may merge, and
// which of two survives depends on the order of the search. So this acts only if that makes
// no difference: all that get through have the same sync points, and none cancels out.
func (s *search) settleAgreed(p *path) bool {
	if !s.uses(agreedClusters) || s.goal != GenotypeMatch || !p.inSync() {
		return false
	}
	k, ok := s.nextCluster(p)
	lastTruth := k.past[truthSide].next - 1
	if !ok || lastTruth < p.sides[truthSide].next || k.past[querySide].next == p.sides[querySide].next ||
		len(s.ahead) > 0 && lastTruth >= s.ahead[0].sides[truthSide].next { // Passing a segment's start would waste its work.
		return false
	}
	t, furthestStart := trial{search: s, past: k.past}, s.furthestStart
	t.includeAll(*p, true)
	s.lists = s.lists[:0]
	if !t.through || t.ambiguous {
		s.furthestStart = furthestStart
		return false
	}
	// Its mirror image gets through too, and of the two the search keeps this allele.
	*p = t.winner
	p.truthAllele = s.sides[truthSide].variants[lastTruth].winningAllele(s.goal)
	s.commit(p)
	return true
}

// trial is a search of one cluster for paths that include all of it.
type trial struct {
	*search
	past [2]progress

	winner             path
	through, ambiguous bool
}

// includeAll follows p and its branches to the cluster's end. While p is symmetric,
// its haplotypes are alike, so two orientations would only mirror each other.
func (t *trial) includeAll(p path, symmetric bool) {
	for !t.ambiguous {
		if side, due := t.dueSide(&p); due {
			index := t.takeUp(&p, side)
			v := &t.sides[side].variants[index]
			ways, count := v.orientations(t.goal)
			if count == 2 && !symmetric && t.fits(&p, side, v, ways[1]) {
				other := p
				t.include(&other, side, index, ways[1])
				t.includeAll(other, false)
			}
			if !t.fits(&p, side, v, ways[0]) {
				return
			}
			t.include(&p, side, index, ways[0])
			symmetric = symmetric && count == 1
			continue
		}
		if !t.step(&p) {
			// On its way to cancelling out, it may have merged with a winner and replaced it.
			t.ambiguous = p.inSync()
			return
		}
		if !p.inSync() {
			continue
		}
		symmetric = true
		if p.sides[querySide].next == t.past[querySide].next && p.sides[truthSide].next == t.past[truthSide].next {
			t.ambiguous = t.through && !t.sameSyncPoints(p.history, t.winner.history)
			t.winner, t.through = p, true
			return
		}
	}
}

func (s *search) sameSyncPoints(a, b eventID) bool {
	lastSync := func(id eventID) eventID {
		for id != noEvent && s.events[id].kind != synced {
			id = s.events[id].previous
		}
		return id
	}
	for a, b = lastSync(a), lastSync(b); a != b; a, b = lastSync(s.events[a].previous), lastSync(s.events[b].previous) {
		if a == noEvent || b == noEvent || s.events[a].value != s.events[b].value {
			return false
		}
	}
	return true
}
