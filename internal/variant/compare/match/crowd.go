package match

import "slices"

// maxShapes bounds the work of counting a crowd's paths.
const maxShapes = 4096

// crowd is one side's variants that come due before a path in sync takes its next step:
// those at the next base, and those that overlap or touch an earlier one.
type crowd struct {
	*sideVariants
	first, past int32
	// start is the next base.
	start int32
}

// shape is all that decides how a haplotype branches in a crowd, and how it takes its
// first step.
type shape struct {
	// editEnd is where its last edit ends.
	editEnd int32
	// firstBase is what it shows after that step. It is 0 until the haplotype has an
	// edit, and deleted if it leaps.
	firstBase byte
	// held is the opposite of mayLeap.
	held bool
}

const deleted = '-'

// mustGiveUp reports whether the search is certain to pass a limit before any path's
// first haplotype leaves the base that p stands at, and if so raises furthestStart to what
// it would then be. p has just been taken from the set.
//
// p stays the least while it leaves everything out, so it is the first to go through both
// crowds, and no other path gets further. The rest is counting: every way to include query
// variants meets every way to include truth variants.
func (s *search) mustGiveUp(p *path, sinceAlone int) bool {
	start := p.haplotypes[0].pos + 1
	if !s.uses(hopelessCrowds) || p.hasPendingEdits() || !p.inSync() || p.lastSync == start-1 ||
		s.nextStart(&p.sides) != start || start >= s.ref.Len()-1 {
		return false
	}
	crowds := [2]crowd{s.sides[querySide].crowdAt(start, p.sides[querySide]), s.sides[truthSide].crowdAt(start, p.sides[truthSide])}
	// A variant at most triples the paths, and gives the least path two more beside it.
	variants, mostPaths := 0, 1
	for _, k := range crowds {
		variants += int(k.past - k.first)
	}
	for i := 0; i < variants && mostPaths <= s.maxPaths; i++ {
		mostPaths *= 3
	}
	if mostPaths <= s.maxPaths || 2*variants >= min(s.maxPaths-s.size, s.maxSteps-sinceAlone) || !s.othersStayApart(crowds) {
		return false
	}

	reference := searchBase[s.ref.At(start)]
	query, queryWays := crowds[querySide].countWays(s.goal, reference, s.alone.sides[querySide].next)
	truth, truthWays := crowds[truthSide].countWays(s.goal, reference, s.alone.sides[truthSide].next)
	survivors := 0.0
	for bases, ways := range query {
		if bases[0] != deleted && bases[1] != deleted {
			survivors += ways * truth[bases]
		}
	}
	// Each path takes a step, and each branch makes at most two more paths.
	paths := queryWays * truthWays
	if survivors <= float64(s.maxPaths+1) && paths+(paths-1)/2 <= float64(s.maxSteps+2) {
		return false
	}
	for _, k := range crowds {
		if k.past > k.first {
			s.furthestStart = max(s.furthestStart, k.variants[k.past-1].start)
		}
	}
	return true
}

// othersStayApart reports whether the paths in the set can neither merge with the crowds'
// nor reach a later variant, for as long as their first haplotype is before the crowds.
func (s *search) othersStayApart(crowds [2]crowd) bool {
	if s.size == 0 {
		return true
	}
	pos := crowds[querySide].start - 1
	// A path steps there only while a query haplotype is behind, or inside an edit.
	reach, steps, after := pos, pos-s.alone.haplotypes[0].pos+1, [2]progress{}
	for side, k := range crowds {
		after[side].next = k.past
		for _, v := range k.variants[s.alone.sides[side].next:k.past] {
			reach = max(reach, v.end)
			for _, edit := range v.calledEdits() {
				steps += int32(len(k.edits[edit].bases))
			}
		}
	}
	for _, run := range s.runs {
		for _, id := range run {
			other := &s.paths[id]
			reach = max(reach, other.position(querySide), other.position(truthSide))
			// Any step then takes a truth haplotype past those of the crowds' paths.
			isBehind := func(h haplotype) bool { return h.pos < pos || h.offset != onReference }
			if slices.ContainsFunc(other.haplotypes[2*truthSide:], isBehind) {
				return false
			}
		}
	}
	return !s.alone.hasPendingEdits() && s.alone.inSync() && s.nextStart(&after) > reach+2*steps+1
}

func (l *sideVariants) crowdAt(start int32, at progress) crowd {
	k := crowd{sideVariants: l, first: at.next, past: at.next, start: start}
	for end := max(start, at.decidedEnd); int(k.past) < len(l.variants) && l.variants[k.past].start <= end; k.past++ {
		end = max(end, l.variants[k.past].end)
	}
	return k
}

// countWays returns at least how many distinct pairs of haplotypes the crowd gives: by
// the two bases that they show first, and in all.
//
// Paths that included different variants could be equal, and merge, if an edit occurs
// twice among the variants from index since on. So variants with such an edit are not
// counted.
func (k *crowd) countWays(goal Status, reference byte, since int32) (byBases map[[2]byte]float64, all float64) {
	uses := map[editID]int{}
	for _, v := range k.variants[since:k.past] {
		for _, edit := range v.calledEdits() {
			uses[edit]++
		}
	}
	ways := map[[2]shape]float64{{}: 1}
	for i := k.first; i < k.past && len(ways) <= maxShapes; i++ {
		if v := &k.variants[i]; uses[v.edits[0]] < 2 && uses[v.edits[1]] < 2 {
			ways = k.branch(ways, v, goal, reference)
		}
	}
	byBases = map[[2]byte]float64{}
	for shapes, count := range ways {
		var bases [2]byte
		for h, s := range shapes {
			bases[h] = s.firstBase
			if s.firstBase == 0 {
				bases[h] = reference
			}
		}
		byBases[bases] += count
		all += count
	}
	return byBases, all
}

// branch returns the counts after one more variant is decided.
func (k *crowd) branch(before map[[2]shape]float64, v *variant, goal Status, reference byte) map[[2]shape]float64 {
	// plenty is past any limit, and keeps the sums exact.
	const plenty = 1 << 30
	after := make(map[[2]shape]float64, len(before))
	add := func(shapes [2]shape, count float64) { after[shapes] = min(after[shapes]+count, plenty) }
	orientations, count := v.orientations(goal)
	for shapes, ways := range before {
		for h := range shapes {
			shapes[h].editEnd = max(shapes[h].editEnd, v.start) // No later edit starts before.
		}
		add(shapes, ways)
		if v.start > k.start && shapes[0].held && shapes[1].held {
			continue
		}
		for _, entries := range orientations[:count] {
			first, firstFits := k.extend(shapes[0], v.edits[entries[0]], reference)
			second, secondFits := k.extend(shapes[1], v.edits[entries[1]], reference)
			if firstFits && secondFits {
				add([2]shape{first, second}, ways)
			}
		}
	}
	return after
}

// extend adds an edit to a haplotype.
func (k *crowd) extend(s shape, edit editID, reference byte) (_ shape, fits bool) {
	if edit == noEdit {
		return s, true
	}
	e := &k.edits[edit]
	switch {
	case s.firstBase != 0:
		s.held = s.held || e.bases != ""
	case e.start > k.start:
		s.firstBase = reference
	case e.bases == "":
		s.firstBase = deleted
	default:
		s.firstBase = e.bases[0]
	}
	fits, s.editEnd = e.start >= s.editEnd, e.end
	return s, fits
}
