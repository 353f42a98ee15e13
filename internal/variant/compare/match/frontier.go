package match

import (
	"cmp"
	"slices"
	"sort"
)

// maxRun bounds the cost of making room for a path.
const maxRun = 256

// pathID indexes frontier.paths.
type pathID int32

// frontier is the open paths: a set, ordered by their haplotypes.
type frontier struct {
	lists editLists
	// listsInUse is how long lists was when last it held nothing else.
	listsInUse int
	paths      []path
	free       []pathID

	// runs hold the set from greatest to least, so that the next path to take is
	// the cheapest to remove. Only the first run may be empty.
	runs [][]pathID
	size int
	// recent is where the last search put a path. Paths are stepped in order, so
	// the next often belongs right beside it.
	recent place
}

type place struct{ run, index int }

func (f *frontier) reset() {
	f.paths, f.free, f.size = f.paths[:0], f.free[:0], 0
	f.runs = append(f.runs[:0], nil)
}

// alloc stores a copy of p, outside the set. It may move all stored paths.
func (f *frontier) alloc(p *path) pathID {
	if last := len(f.free) - 1; last >= 0 {
		id := f.free[last]
		f.paths[id], f.free = *p, f.free[:last]
		return id
	}
	if len(f.paths) == cap(f.paths) {
		f.paths = slices.Grow(f.paths, len(f.paths)) // append would grow a large slice by a quarter only.
	}
	f.paths = append(f.paths, *p)
	return pathID(len(f.paths) - 1)
}

func (f *frontier) discard(id pathID) { f.free = append(f.free, id) }

// takeLeast removes the least path from the set.
func (f *frontier) takeLeast() pathID {
	run := &f.runs[len(f.runs)-1]
	id := (*run)[len(*run)-1]
	*run = (*run)[:len(*run)-1]
	if len(*run) == 0 && len(f.runs) > 1 {
		f.runs = f.runs[:len(f.runs)-1]
	}
	f.size--
	return id
}

// add puts a path in the set. Of two equivalent ones the better stays, or else the
// one that was there.
func (f *frontier) add(id pathID) {
	at, found := f.find(&f.paths[id])
	run := &f.runs[at.run]
	if found {
		if held := &(*run)[at.index]; f.paths[id].beats(&f.paths[*held]) {
			id, *held = *held, id
		}
		f.discard(id)
		return
	}
	f.size++
	*run = append(*run, id)
	if at.index < len(*run)-1 {
		copy((*run)[at.index+1:], (*run)[at.index:])
		(*run)[at.index] = id
	}
	if len(*run) > maxRun {
		lesser := append(make([]pathID, 0, maxRun+1), (*run)[maxRun/2:]...)
		*run = (*run)[:maxRun/2]
		f.runs = slices.Insert(f.runs, at.run+1, lesser)
	}
}

// find returns where p is, or belongs.
//
// A path whose first haplotype has not changed belongs near the least. The others come
// back in about the order in which they left, so one often belongs beside the last.
func (f *frontier) find(p *path) (at place, found bool) {
	if f.size == 0 {
		return at, false
	}
	last := f.runs[len(f.runs)-1]
	if p.haplotypes[0] == f.paths[last[len(last)-1]].haplotypes[0] {
		for reach, high := 1, len(last); high > 0; reach *= 4 {
			low := max(0, high-reach)
			switch order := f.compare(p, last[low]); {
			case order == 0:
				return place{len(f.runs) - 1, low}, true
			case order < 0:
				return f.findIn(p, len(f.runs)-1, low+1, high)
			}
			high = low
		}
	} else if at, found, ok := f.findByRecent(p); ok {
		return at, found
	}
	run := sort.Search(len(f.runs)-1, func(i int) bool { return f.compare(p, f.runs[i][len(f.runs[i])-1]) >= 0 })
	f.recent, found = f.findIn(p, run, 0, len(f.runs[run]))
	return f.recent, found
}

// findIn searches a part of a run by halves.
func (f *frontier) findIn(p *path, run, low, high int) (at place, found bool) {
	for ids := f.runs[run]; low < high; {
		switch middle := (low + high) / 2; cmp.Compare(f.compare(p, ids[middle]), 0) {
		case 0:
			return place{run, middle}, true
		case -1:
			low = middle + 1
		default:
			high = middle
		}
	}
	return place{run, low}, false
}

// findByRecent tries the place just above the recent one.
func (f *frontier) findByRecent(p *path) (at place, found, ok bool) {
	at = f.recent
	if at.run >= len(f.runs) || at.index >= len(f.runs[at.run]) {
		return at, false, false
	}
	run := f.runs[at.run]
	if order := f.compare(p, run[at.index]); order <= 0 {
		return at, true, order == 0
	}
	if at.index == 0 {
		return at, false, at.run == 0
	}
	order := f.compare(p, run[at.index-1])
	if order == 0 {
		f.recent.index--
	}
	return f.recent, order == 0, order <= 0
}

func (f *frontier) compare(p *path, id pathID) int {
	return f.lists.compare(&p.haplotypes, &f.paths[id].haplotypes)
}

// compactLists drops the edit lists of paths that are gone, once they are the greater
// part. It keeps those of the set's paths and of one other.
func (f *frontier) compactLists(other *path) {
	const worthwhile = 1 << 18
	if len(f.lists) < worthwhile+2*f.listsInUse {
		return
	}
	kept := make(editLists, 0, cap(f.lists))
	keep := func(p *path) {
		for i := range p.haplotypes {
			p.haplotypes[i].later = kept.store(f.lists.of(p.haplotypes[i].later))
		}
	}
	keep(other)
	for _, run := range f.runs {
		for _, id := range run {
			keep(&f.paths[id])
		}
	}
	f.lists, f.listsInUse = kept, len(kept)
}
