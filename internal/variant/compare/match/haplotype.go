package match

import "cmp"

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

// link is a list as ordering and sharing need it, small so that long lists stay in cache.
type link struct {
	// rank is that of the first edit, which first indexes.
	rank  uint64
	rest  queueID
	first int32
}

// queues makes the lists of one region.
type queues struct {
	// links and restHasBases are by queueID. The latter tells whether an edit after the
	// first inserts anything.
	links        []link
	restHasBases []bool
	edits        []change
	// longer finds the list made by adding an edit to another.
	longer map[uint64]queueID
}

func (qs *queues) front(id queueID) *change { return &qs.edits[qs.links[id].first] }

func (qs *queues) reset() {
	const smallMap = 64 // clearing a map costs as much as it ever held
	if qs.longer == nil || len(qs.longer) > smallMap {
		qs.longer = map[uint64]queueID{}
	}
	clear(qs.longer)
	qs.links, qs.restHasBases, qs.edits = append(qs.links[:0], link{}), append(qs.restHasBases[:0], false), append(qs.edits[:0], change{start: -1})
}

// with returns a list with e added at its end. key identifies e.
func (qs *queues) with(id queueID, e *change, key uint32) queueID {
	pair := uint64(id)<<32 | uint64(key)
	if known, ok := qs.longer[pair]; ok {
		return known
	}
	made, restHasBases := qs.links[id], false
	if id == emptyQueue {
		made, qs.edits = link{rank: e.rank(), first: int32(len(qs.edits))}, append(qs.edits, *e)
	} else {
		made.rest, restHasBases = qs.with(made.rest, e, key), qs.restHasBases[id] || e.bases != ""
	}
	qs.links, qs.restHasBases = append(qs.links, made), append(qs.restHasBases, restHasBases)
	qs.longer[pair] = queueID(len(qs.links) - 1)
	return queueID(len(qs.links) - 1)
}

// advance moves a haplotype on by one base.
func (qs *queues) advance(h *haplotype) {
	if h.pending == emptyQueue {
		h.pos++
	} else {
		qs.advancePending(h)
	}
}

func (qs *queues) advancePending(h *haplotype) {
	e := qs.front(h.pending)
	if h.offset == onReference {
		if h.pos++; e.start != h.pos {
			return
		}
	}
	for h.offset++; int(h.offset) == len(e.bases); h.offset = 0 {
		h.pos, h.offset, h.pending = e.end, onReference, qs.links[h.pending].rest
		if e = qs.front(h.pending); e.start != h.pos {
			return
		}
	}
}

// mayLeap reports whether a haplotype has no bases queued that would hold it back.
// vcfeval overlooks those of a first edit that it has not entered.
func (qs *queues) mayLeap(h *haplotype) bool {
	return !qs.restHasBases[h.pending] && (h.offset == onReference || int(h.offset) >= len(qs.front(h.pending).bases)-1)
}

// compare orders haplotypes at one position: by first pending edit, offset and then
// the remaining edits. No edit comes before any.
func (qs *queues) compare(a, b *haplotype) int {
	tieBreak := int(a.offset - b.offset)
	for x, y := a.pending, b.pending; x != y; x, y = qs.links[x].rest, qs.links[y].rest {
		if rankX, rankY := qs.links[x].rank, qs.links[y].rank; rankX != rankY {
			return cmp.Compare(rankX, rankY)
		} else if rankX&unranked != 0 && qs.links[x].first != qs.links[y].first {
			if order := compareBases(qs.front(x).bases, qs.front(y).bases); order != 0 {
				return order
			}
		}
		if tieBreak != 0 {
			break
		}
	}
	return tieBreak
}

// unranked marks the rank of an edit that has more bases than a rank can hold.
const unranked = 1

// rank returns a number that orders edits by start, end, length and then bases. It is
// never 0, which is the empty list's.
func (c change) rank() uint64 {
	const lengthBits, rankedBases = 10, 4 // 10 bits hold maxAlleleLength
	rank := (uint64(c.start)<<lengthBits|uint64(c.end-c.start))<<lengthBits | uint64(len(c.bases))
	for i := range rankedBases {
		if rank <<= 3; i < len(c.bases) {
			rank |= uint64(baseOrder[c.bases[i]])
		}
	}
	if rank <<= 1; len(c.bases) > rankedBases {
		rank |= unranked
	}
	return rank
}

var baseOrder = [256]uint8{'T': 0, 'G': 1, 'C': 2, 'A': 3, 'N': 4}

// compareBases orders two equally long alleles.
func compareBases(a, b string) int {
	if a == b {
		return 0
	}
	i := 0
	for a[i] == b[i] {
		i++
	}
	return int(baseOrder[a[i]]) - int(baseOrder[b[i]])
}
