package match

import "slices"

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

// haplotype is a place in the replay of the reference with edits applied. Haplotypes
// are ordered by their fields, in this order.
type haplotype struct {
	// pos is the reference position. Inside an edit it stays at the edit's start.
	pos int32
	// edit is the first edit still to be replayed, or noEdit.
	edit editID
	// offset is the current base of that edit, or onReference.
	offset int32
	// later are the edits after it.
	later editList
}

// editList is a range of an editLists. The zero value is the empty list.
type editList struct{ from, to int32 }

// editLists holds the lists of all paths end to end. A list never changes, so paths share it.
type editLists []editID

func (ls editLists) of(list editList) []editID { return ls[list.from:list.to] }

// enqueue adds an edit to those that a haplotype has still to replay.
func (ls *editLists) enqueue(h *haplotype, edit editID) {
	if h.edit == noEdit {
		h.edit = edit
		return
	}
	if int(h.later.to) != len(*ls) {
		h.later = ls.store(ls.of(h.later))
	}
	*ls = append(*ls, edit)
	h.later.to++
}

func (ls *editLists) store(edits []editID) editList {
	from := len(*ls)
	*ls = append(*ls, edits...)
	return editList{int32(from), int32(len(*ls))}
}

// advance moves a haplotype on by one base. The edits are those of its side.
func (ls editLists) advance(h *haplotype, edits []change) {
	if h.edit == noEdit {
		h.pos++
	} else {
		ls.advancePending(h, edits)
	}
}

func (ls editLists) advancePending(h *haplotype, edits []change) {
	if h.offset == onReference {
		h.pos++
		if edits[h.edit].start != h.pos {
			return
		}
	}
	// An edit ends when its bases run out, and the next may start just there.
	for h.offset++; int(h.offset) == len(edits[h.edit].bases); h.offset = 0 {
		h.pos, h.offset = edits[h.edit].end, onReference
		if h.later.from == h.later.to {
			h.edit, h.later = noEdit, editList{}
			return
		}
		h.edit = ls[h.later.from]
		h.later.from++
		if edits[h.edit].start != h.pos {
			return
		}
	}
}

// mayLeap reports whether a haplotype has no bases queued that would hold it back.
// vcfeval overlooks those of a first edit that it has not entered.
func (ls editLists) mayLeap(h *haplotype, edits []change) bool {
	return (h.offset == onReference || int(h.offset) >= len(edits[h.edit].bases)-1) &&
		!slices.ContainsFunc(ls.of(h.later), func(edit editID) bool { return edits[edit].bases != "" })
}

// compare orders two sets of haplotypes, as vcfeval orders its paths.
func (ls editLists) compare(a, b *[4]haplotype) int {
	for i := range a {
		switch x, y := &a[i], &b[i]; {
		case x.pos != y.pos:
			return int(x.pos - y.pos)
		case x.edit != y.edit:
			return int(x.edit - y.edit)
		case x.offset != y.offset:
			return int(x.offset - y.offset)
		case x.later != y.later:
			left, right := ls.of(x.later), ls.of(y.later)
			for k := range min(len(left), len(right)) {
				if left[k] != right[k] {
					return int(left[k] - right[k])
				}
			}
			if len(left) != len(right) {
				return len(left) - len(right)
			}
		}
	}
	return 0
}
