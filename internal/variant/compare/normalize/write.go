package normalize

import (
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format/vcf"
)

// write appends the batch to the output, and reports whether every record was within
// the block's lastPos.
func (p *pipeline) write(lastPos int32) (open bool, err error) {
	for i := range p.batch {
		c := &p.batch[i]
		if c.alts == 0 && !c.failed {
			continue
		}
		if c.pos > lastPos {
			return false, nil
		}
		if last := len(p.out) - 1; last >= 0 && c.pos < p.out[last].Pos {
			return false, c.source.Errorf("the call shifts left past the record of line %d, which has an unreadable ALT; hap.py fails on this", p.out[last].Line)
		}
		r, err := p.spell(c)
		if err != nil {
			return false, err
		}
		p.out = append(p.out, r)
		if c.second != 0 {
			p.merges = append(p.merges, Merge{r.Pos, [2]int32{r.Line, c.second}})
		}
	}
	return true, nil
}

// spell returns a call as a record, with REF taken from the reference.
func (p *pipeline) spell(c *call) (vcf.Record, error) {
	filter, err := WrittenFilter(c.source)
	if err != nil {
		return vcf.Record{}, err
	}
	r := vcf.Record{Pos: c.pos, GT: c.gt, Filter: filter, Line: c.source.Line, Qual: p.writtenScore(c.qual)}
	if c.alts == 0 {
		r.Ref, r.End = p.Reference.Slice(c.pos, c.pos+1), spanEnd(c.source)
		return r, nil
	}
	start, end := c.cover()
	if start < 0 {
		return r, c.source.Errorf("the call inserts bases before the first of the contig; hap.py fails on this")
	}
	if e := &c.edits[0]; c.alts == 1 && e.Ref != "" && e.Alt != "" {
		r.Ref, r.Alt = e.Ref, e.Alt
		return r, nil
	}
	r.Ref = p.Reference.Like(c.source.Ref, start, end)
	p.text = AppendAlts(p.text[:0], start, r.Ref, c.edits[:c.alts])
	r.Alt = string(p.text)
	return r, nil
}

// HasFilter reports whether a record has any name but PASS in its Filter.
func HasFilter(r *vcf.Record) bool {
	return r.Filter != "" && r.Filter != "PASS" &&
		slices.ContainsFunc(vcf.FilterNames(r.Filter), func(name string) bool { return name != "PASS" && name != "." })
}

// WrittenFilter returns a record's filters, less PASS and repeats.
func WrittenFilter(r *vcf.Record) (string, error) {
	switch {
	case r.Filter == "" || r.Filter == "PASS":
		return "", nil
	case r.Filter != "." && !strings.Contains(r.Filter, ";"):
		return r.Filter, nil
	}
	names := vcf.FilterNames(r.Filter)
	if len(names) > maxFilters {
		return "", r.Errorf("hap.py cannot read more than %d filters", maxFilters)
	}
	var kept []string
	for _, name := range names {
		if name == "." {
			return "", r.Errorf(`hap.py fails on "." as the name of a filter`)
		}
		if name != "PASS" && !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return strings.Join(kept, ";"), nil
}
