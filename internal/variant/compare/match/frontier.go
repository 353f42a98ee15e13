package match

import (
	"slices"
	"sort"
)

// maxRun bounds the cost of making room for a path.
const maxRun = 256

// pathID indexes frontier.paths.
type pathID int32

// frontier is the open paths: a set, ordered by their haplotypes.
type frontier struct {
	queues queues
	paths  []path
	free   []pathID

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
	f.paths = append(f.paths, *p)
	return pathID(len(f.paths) - 1)
}

func (f *frontier) discard(id pathID) { f.free = append(f.free, id) }

// takeLeast removes the least path from the set.
func (f *frontier) takeLeast() pathID {
	run := &f.runs[len(f.runs)-1]
	id := (*run)[len(*run)-1]
	if *run = (*run)[:len(*run)-1]; len(*run) == 0 && len(f.runs) > 1 {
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
	if *run = append(*run, id); at.index < len(*run)-1 {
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
func (f *frontier) find(p *path) (at place, found bool) {
	if f.size == 0 {
		return at, false
	}
	at.run = len(f.runs) - 1
	run := f.runs[at.run]
	switch order := f.compare(p, run[len(run)-1]); {
	case order < 0:
		return place{at.run, len(run)}, false
	case order == 0:
		return place{at.run, len(run) - 1}, true
	}
	if at, found, ok := f.findByRecent(p); ok {
		return at, found
	}
	at.run = sort.Search(len(f.runs)-1, func(i int) bool { return f.compare(p, f.runs[i][len(f.runs[i])-1]) >= 0 })
	run = f.runs[at.run]
	at.index, found = sort.Find(len(run), func(i int) int { return -f.compare(p, run[i]) })
	f.recent = at
	return at, found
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

// compare orders paths by their haplotypes, and these by position first.
func (f *frontier) compare(p *path, id pathID) int {
	a, b := &p.haplotypes, &f.paths[id].haplotypes
	for i := range a {
		switch x, y := &a[i], &b[i]; {
		case x.pos != y.pos:
			return int(x.pos - y.pos)
		case x.pending != y.pending:
			if order := f.queues.compare(x, y); order != 0 {
				return order
			}
		case x.offset != y.offset:
			return int(x.offset - y.offset)
		}
	}
	return 0
}
