package match

import "cmp"

// path is one way of including and leaving out the variants so far, with each
// side replayed up to about the same base.
type path struct {
	// haplotypes are the query's two and then the truth's. Paths that agree in
	// these have the same future, so only one of them is kept.
	haplotypes [4]haplotype
	// editEnds are where the last edit on each haplotype ends.
	editEnds [4]int32
	sides    [2]progress

	included int32
	// lastSync is the latest sync point, or -1.
	lastSync int32
	// truthAllele is on the first haplotype of the last truth variant included,
	// however far back; hasTruth tells whether there is one.
	truthAllele int32
	history     eventID
	hasTruth    bool
	// finished has a bit for each haplotype that was stepped at the contig's end.
	finished uint8
}

const allFinished = 1<<4 - 1

// progress is how far a path has come through one side's variants.
type progress struct {
	// next indexes the first undecided variant.
	next int32
	// decidedEnd and includedEnd are the furthest ends of such variants.
	decidedEnd, includedEnd int32
	// sinceSync counts the variants included since the last sync point.
	sinceSync int32
}

func startingPath() path {
	p := path{lastSync: -1}
	for i := range p.haplotypes {
		p.haplotypes[i] = haplotype{pos: -1, edit: noEdit, offset: onReference}
	}
	return p
}

// moveAllTo is for a path with no pending edits.
func (p *path) moveAllTo(pos int32) {
	for i := range p.haplotypes {
		p.haplotypes[i].pos = pos
	}
}

// position returns that of a side's leading haplotype.
func (p *path) position(side int) int32 {
	return max(p.haplotypes[2*side].pos, p.haplotypes[2*side+1].pos)
}

// inSync reports whether all haplotypes are at one reference base, past every
// included variant.
func (p *path) inSync() bool {
	pos := p.haplotypes[0].pos
	for i := range p.haplotypes {
		if h := &p.haplotypes[i]; h.pos != pos || h.offset != onReference {
			return false
		}
	}
	return pos >= max(p.sides[querySide].includedEnd, p.sides[truthSide].includedEnd)
}

func (p *path) hasPendingEdits() bool {
	h := &p.haplotypes
	return max(h[0].edit, h[1].edit, h[2].edit, h[3].edit) != noEdit
}

// cancelsOut reports whether a path that is back in sync included variants on one
// side alone, which must then have undone each other.
func (p *path) cancelsOut() bool {
	return (p.sides[querySide].sinceSync == 0) != (p.sides[truthSide].sinceSync == 0)
}

// beats reports whether p is strictly better than an equivalent path (MaxSumBoth).
// The finer rules apply only once both have included a truth variant, anywhere
// earlier on the contig.
func (p *path) beats(other *path) bool {
	if p.included != other.included || !p.hasTruth || !other.hasTruth {
		return p.included > other.included
	}
	imbalance := func(p *path) int32 {
		difference := p.sides[querySide].sinceSync - p.sides[truthSide].sinceSync
		return max(difference, -difference)
	}
	return cmp.Or(
		cmp.Compare(imbalance(p), imbalance(other)),
		cmp.Compare(max(other.lastSync, 0), max(p.lastSync, 0)),
		cmp.Compare(p.truthAllele, other.truthAllele),
	) < 0
}

// eventID indexes an event. A path's history is its latest event, or noEvent.
type eventID int32

const noEvent eventID = 0

// event is a decision of a path that shows in the result. Paths share the events
// from before they parted.
type event struct {
	previous eventID
	// value is the position of a sync point, or else the index of a variant.
	value int32
	kind  eventKind
	side  uint8
}

type eventKind uint8

const (
	synced eventKind = iota
	included
	skipped
)
