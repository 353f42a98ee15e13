package normalize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/variant/libstdcxx"
)

// queueOrder sorts calls as passing them through one of hap.py's priority queues
// does. A tie counts as "later" both ways round, so two tied calls swap places.
func queueOrder(calls []call) {
	libstdcxx.QueueSort(calls, func(a, b *call) bool {
		if a.pos != b.pos {
			return a.pos > b.pos
		}
		return compareAtOnePosition(a, b) >= 0
	})
}

// compareAtOnePosition is hap.py's VariantCompare (Variant.hh).
func compareAtOnePosition(a, b *call) int {
	x, y := a.outline(), b.outline()
	if order := cmp.Or(cmp.Compare(y.shape, x.shape), cmp.Compare(x.span, y.span), cmp.Compare(x.bases, y.bases)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.spelling(), b.spelling()), cmp.Compare(a.seniority, b.seniority))
}

// outline is the kinds of a call's edits, and the longest of each of their sides.
type outline struct{ shape, span, bases int }

func (c *call) outline() (o outline) {
	const insertion, other, snp = 1, 2, 4
	for _, e := range c.edits[:c.alts] {
		switch {
		case e.IsSNP():
			o.shape |= snp
		case e.IsBareInsertion():
			o.shape |= insertion
		default:
			o.shape |= other
		}
		o.span, o.bases = max(o.span, len(e.Ref)), max(o.bases, len(e.Alt))
	}
	return o
}

func (c *call) spelling() string {
	texts := make([]string, 0, 2)
	for _, e := range c.edits[:c.alts] {
		texts = append(texts, e.Alt)
	}
	slices.Sort(texts)
	return strings.Join(texts, ";") + ";"
}
