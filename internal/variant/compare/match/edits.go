package match

import (
	"cmp"
	"slices"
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
	type use struct {
		change
		id *editID
	}
	uses := make([]use, 0, 2*len(c.variants))
	for i := range c.variants {
		for entry := range c.variants[i].edits {
			if id := &c.variants[i].edits[entry]; *id != noEdit {
				uses = append(uses, use{c.edits[*id], id})
			}
		}
	}
	// The variants are in order, so few edits move.
	slices.SortStableFunc(uses, func(a, b use) int { return a.compare(b.change) })
	c.edits = c.edits[:0]
	for i, u := range uses {
		if i == 0 || u.change != uses[i-1].change {
			c.edits = append(c.edits, u.change)
		}
		*u.id = editID(len(c.edits) - 1)
	}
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
