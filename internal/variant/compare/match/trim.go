package match

import "github.com/truthscore/truthscore/internal/variant/compare/edit"

// trim cuts every edit down to the bases that differ from its record's REF. An
// indel in a repeat can be trimmed to either end, and vcfeval picks the end that
// clears more of its neighbours (Variant.java).
func (c *Callset) trim() {
	// The neighbours are variants[first:past]. Neither edge moves back.
	first, past := 0, 0
	for i := range c.variants {
		v := &c.variants[i]
		for past = max(past, i+1); past < len(c.variants) && v.overlaps(&c.variants[past]); {
			past++
		}
		for first < i && !v.overlaps(&c.variants[first]) {
			first++
		}
		r := &c.Records[v.record]
		if len(r.Ref) == 1 && len(r.Alt) == 1 {
			continue
		}
		ref, _ := upperBases(r.Ref[v.start-r.Pos:])
		prefixFirst := past-first == 1 || c.prefixClearsMore(v, ref, c.variants[first:past])
		v.start, v.end = v.end, v.start
		for _, index := range v.calledEdits() {
			e := edit.Edit{Pos: c.edits[index].start, Ref: ref, Alt: c.edits[index].bases}
			if !prefixFirst {
				e = e.TrimSuffix(0)
			}
			e = e.Trim(0)
			c.edits[index], v.start, v.end = change{e.Pos, e.End(), e.Alt}, min(v.start, e.Pos), max(v.end, e.End())
		}
	}
}

func (v *variant) overlaps(other *variant) bool { return other.start < v.end && other.end > v.start }

// calledEdits returns an edit for each ALT that a variant calls. Two ALTs may make the same.
func (v *variant) calledEdits() []editID {
	switch {
	case v.edits[0] == noEdit:
		return v.edits[1:]
	case v.edits[1] == noEdit || v.isHom():
		return v.edits[:1]
	default:
		return v.edits[:]
	}
}

// prefixClearsMore reports whether to trim the prefix first. A tie goes to the suffix.
func (c *Callset) prefixClearsMore(v *variant, ref string, window []variant) bool {
	prefix, suffix := int32(0), int32(0)
	for _, index := range v.calledEdits() {
		e := edit.Edit{Ref: ref, Alt: c.edits[index].bases}
		prefix, suffix = max(prefix, e.TrimPrefix(0).Pos), max(suffix, e.End()-e.TrimSuffix(0).End())
	}
	if prefix == 0 || suffix == 0 {
		return true
	}
	lead := 0
	for i := range window {
		if other := &window[i]; other != v {
			if overlap := other.end - v.start; 0 < overlap && overlap <= prefix {
				lead++
			}
			if overlap := v.end - other.start; 0 < overlap && overlap < suffix {
				lead--
			}
		}
	}
	return lead > 0
}
