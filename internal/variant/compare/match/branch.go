package match

// dueSide returns the side whose next variant must be decided before the next step, if
// there is one. The query goes first.
func (s *search) dueSide(p *path) (side int, due bool) {
	if s.isDue(p, querySide) {
		return querySide, true
	}
	return truthSide, s.isDue(p, truthSide)
}

// isDue reports whether a side's next variant must be decided before the next
// step: it starts there, or within a variant that a haplotype may leap over.
func (s *search) isDue(p *path, side int) bool {
	variants, edits, at := s.sides[side].variants, s.sides[side].edits, &p.sides[side]
	if int(at.next) == len(variants) {
		return false
	}
	start := variants[at.next].start
	return start <= p.position(side)+1 ||
		start <= at.decidedEnd && (s.lists.mayLeap(&p.haplotypes[2*side], edits) || s.lists.mayLeap(&p.haplotypes[2*side+1], edits))
}

// branch replaces a path with one that leaves its side's next variant out, and one
// for each way of including it.
func (s *search) branch(id pathID, side int) {
	index := s.takeUp(&s.paths[id], side)
	v, parent := &s.sides[side].variants[index], s.paths[id]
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

// takeUp moves a path past its side's next variant, and returns that one's index.
func (s *search) takeUp(p *path, side int) int32 {
	at := &p.sides[side]
	index := at.next
	v := &s.sides[side].variants[index]
	s.furthestStart = max(s.furthestStart, v.start)
	if p.inSync() {
		if pos := p.haplotypes[0].pos; pos != p.lastSync {
			p.lastSync = pos
			s.record(p, synced, side, pos)
		}
		p.sides[querySide].sinceSync, p.sides[truthSide].sinceSync = 0, 0
	}
	at.next, at.decidedEnd = index+1, max(at.decidedEnd, v.end)
	return index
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
		if index := v.edits[entry]; index != noEdit && s.sides[side].edits[index].start < p.editEnds[2*side+k] {
			return false
		}
	}
	return true
}

func (s *search) include(p *path, side int, index int32, entries orientation) {
	v := &s.sides[side].variants[index]
	for k, entry := range entries {
		if edit := v.edits[entry]; edit != noEdit {
			s.lists.enqueue(&p.haplotypes[2*side+k], edit)
			p.editEnds[2*side+k] = s.sides[side].edits[edit].end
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
