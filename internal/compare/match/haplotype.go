package match

import (
	"cmp"
	"strings"
)

// searchBase maps a letter to the one that the search sees: N, unless A, C, G or T.
var searchBase = func() (table [256]byte) {
	for i := range table {
		table[i] = 'N'
	}
	for _, base := range []byte("ACGT") {
		table[base] = base
	}
	return table
}()

// onReference is the offset of a haplotype that is not inside an edit.
const onReference = -1

// haplotype is a place in the replay of the reference with edits applied.
type haplotype struct {
	// pos is the reference position. Inside an edit it stays at the edit's start.
	pos int32
	// offset is the current base of the first pending edit, or onReference.
	offset int32
	// pending are the edits still to be replayed.
	pending queueID
}

// queueID names a list of edits. Lists are immutable and made once, so paths share
// them and mostly compare them by number.
type queueID int32

const emptyQueue queueID = 0

type queue struct {
	change
	rest queueID
	// restHasBases tells whether an edit after the first inserts anything.
	restHasBases bool
}

type queues struct {
	all []queue
	// longer finds the list made by adding an edit to another.
	longer map[uint64]queueID
}

func (qs *queues) reset() {
	const smallMap = 64 // clearing a map costs as much as it ever held
	if qs.longer == nil || len(qs.longer) > smallMap {
		qs.longer = map[uint64]queueID{}
	}
	clear(qs.longer)
	qs.all = append(qs.all[:0], queue{})
}

// with returns a list with e added at its end. key identifies e.
func (qs *queues) with(id queueID, e change, key uint32) queueID {
	pair := uint64(id)<<32 | uint64(key)
	if known, ok := qs.longer[pair]; ok {
		return known
	}
	q := queue{change: e}
	if id != emptyQueue {
		q = qs.all[id]
		q.rest, q.restHasBases = qs.with(q.rest, e, key), q.restHasBases || e.bases != ""
	}
	qs.all = append(qs.all, q)
	qs.longer[pair] = queueID(len(qs.all) - 1)
	return queueID(len(qs.all) - 1)
}

// advance moves a haplotype on by one base.
func (qs *queues) advance(h *haplotype) {
	if h.offset == onReference {
		if h.pos++; h.pending == emptyQueue || qs.all[h.pending].start != h.pos {
			return
		}
	}
	h.offset++
	for q := &qs.all[h.pending]; int(h.offset) == len(q.bases); h.offset = 0 {
		*h = haplotype{pos: q.end, offset: onReference, pending: q.rest}
		if q = &qs.all[h.pending]; h.pending == emptyQueue || q.start != h.pos {
			return
		}
	}
}

// mayLeap reports whether a haplotype has no bases queued that would hold it back.
// vcfeval overlooks those of a first edit that it has not entered.
func (qs *queues) mayLeap(h *haplotype) bool {
	q := &qs.all[h.pending]
	return !q.restHasBases && (h.offset == onReference || int(h.offset) >= len(q.bases)-1)
}

// compare orders haplotypes by position, first pending edit, offset and then the
// remaining edits; no edit comes before any.
func (qs *queues) compare(a, b *haplotype) int {
	if a.pos != b.pos {
		return int(a.pos - b.pos)
	}
	tieBreak := int(a.offset - b.offset)
	for x, y := a.pending, b.pending; x != y; x, y = qs.all[x].rest, qs.all[y].rest {
		if x == emptyQueue || y == emptyQueue {
			return int(x - y)
		}
		if order := compareEdits(&qs.all[x].change, &qs.all[y].change); order != 0 {
			return order
		}
		if tieBreak != 0 {
			break
		}
	}
	return tieBreak
}

// compareEdits orders by start, end, length and then bases, as T, G, C, A, N.
func compareEdits(a, b *change) int {
	switch {
	case a.start != b.start:
		return int(a.start - b.start)
	case a.end != b.end:
		return int(a.end - b.end)
	case len(a.bases) != len(b.bases):
		return len(a.bases) - len(b.bases)
	case a.bases == b.bases:
		return 0
	}
	const order = "TGCAN"
	i := 0
	for a.bases[i] == b.bases[i] {
		i++
	}
	return cmp.Compare(strings.IndexByte(order, a.bases[i]), strings.IndexByte(order, b.bases[i]))
}
