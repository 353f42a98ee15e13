package match

import (
	"cmp"
	"sort"
)

// change is an edit as the search needs it: the bases that replace [start, end).
type change struct {
	start, end int32
	bases      string
}

// editID indexes a side's edits. Once they are numbered, comparing two ids compares
// the edits.
type editID int32

// noEdit stands for an allele that leaves its haplotype as the reference. It comes
// before every edit.
const noEdit editID = -1

// numberEdits sorts the edits into vcfeval's order, and gives equal ones one id.
func (c *Callset) numberEdits() {
	sorted := editsByOrder{c.edits, make([]editID, len(c.edits))}
	for i := range sorted.oldIDs {
		sorted.oldIDs[i] = editID(i)
	}
	sort.Stable(sorted) // The records are in order, so few edits move.
	newIDs := make([]editID, len(c.edits))
	c.edits = c.edits[:0]
	for i, e := range sorted.edits {
		if i == 0 || e != c.edits[len(c.edits)-1] {
			c.edits = append(c.edits, e)
		}
		newIDs[sorted.oldIDs[i]] = editID(len(c.edits) - 1)
	}
	for i := range c.variants {
		for entry, id := range c.variants[i].edits {
			if id != noEdit {
				c.variants[i].edits[entry] = newIDs[id]
			}
		}
	}
}

// editsByOrder sorts edits in place, and remembers where each one was.
type editsByOrder struct {
	edits  []change
	oldIDs []editID
}

func (s editsByOrder) Len() int           { return len(s.edits) }
func (s editsByOrder) Less(i, j int) bool { return s.edits[i].compare(s.edits[j]) < 0 }
func (s editsByOrder) Swap(i, j int) {
	s.edits[i], s.edits[j] = s.edits[j], s.edits[i]
	s.oldIDs[i], s.oldIDs[j] = s.oldIDs[j], s.oldIDs[i]
}

var baseOrder = [256]uint8{'T': 0, 'G': 1, 'C': 2, 'A': 3, 'N': 4}

// compare orders edits by start, end, length and then bases.
func (c change) compare(other change) int {
	if c.start != other.start {
		return cmp.Compare(c.start, other.start)
	}
	order := cmp.Or(cmp.Compare(c.end, other.end), cmp.Compare(len(c.bases), len(other.bases)))
	for i := 0; order == 0 && i < len(c.bases); i++ {
		order = cmp.Compare(baseOrder[c.bases[i]], baseOrder[other.bases[i]])
	}
	return order
}
