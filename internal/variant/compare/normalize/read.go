package normalize

import (
	"cmp"
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
	"github.com/truthscore/truthscore/internal/variant/libstdcxx"
)

// hap.py's fixed-size tables.
const (
	maxAlts    = 64
	maxFilters = 20
)

// site is a record as hap.py reads it (VariantReader.cpp). Each ALT replaces the
// record's whole span; the letters of REF are never looked at.
type site struct {
	// ref is the reference's bases in that span, if an ALT is called.
	ref string
	// alts are the distinct usable ALTs. They are valid until the next read.
	alts []string
	// gt numbers into alts. An unusable ALT has become vcf.Missing.
	gt     [2]int
	ploidy int
	failed bool
}

// IsCall reports whether hap.py's reader lets a record through. It reads by way of
// a tabix index, in which a record that ends at no position overlaps nothing.
func IsCall(r *vcf.Record) bool {
	return r.GT != nil && r.GT.Ploidy() <= 2 && r.GT.Highest() > 0 && r.End != vcf.NoEnd
}

func (p *pipeline) read(r *vcf.Record) (site, error) {
	end, hasLength := Span(r)
	s := site{gt: [2]int{vcf.Missing, vcf.Missing}, failed: !hasLength}
	s.ploidy = copy(s.gt[:], r.GT.Alleles)
	written := s.gt
	p.alts = vcf.AppendAlts(p.alts[:0], r.Alt)
	s.alts = p.alts[:0]
	for i, alt := range p.alts {
		number := s.add(alt)
		for entry := range written {
			if written[entry] == i+1 {
				s.gt[entry] = number
			}
		}
		if len(s.alts) > maxAlts {
			return s, r.Errorf("hap.py cannot read more than %d ALT alleles", maxAlts)
		}
	}
	if len(s.alts) == maxAlts {
		s.gt = slipped(s.gt)
	}
	if s.ploidy == 1 && p.DoubleHaploid {
		s.gt[1], s.ploidy = s.gt[0], 2
	}
	switch {
	case max(s.gt[0], s.gt[1]) == vcf.Missing:
	case end < r.Pos: // An END just before POS is allowed, and makes a bare insertion.
		return s, r.Errorf("END=%d is before POS", r.End)
	case r.Pos < 0 || max(r.Pos+1, end) > p.Reference.Len() && max(s.gt[0], s.gt[1]) > 0:
		return s, OutsideContig(r, p.Reference)
	case max(s.gt[0], s.gt[1]) > 0:
		s.ref = p.Reference.Like(r.Ref, r.Pos, end)
	}
	return s, nil
}

// slipped returns what becomes of a genotype among exactly 64 ALTs. hap.py's mask of
// the unused ones overflows, so it removes the called ALTs instead, and each entry
// falls on the nearest allele before it (trimAlleles in VariantProcessor.cpp).
func slipped(gt [2]int) [2]int {
	called := gt
	for entry := range gt {
		for gt[entry] > 0 && slices.Contains(called[:], gt[entry]) {
			gt[entry]--
		}
	}
	return gt
}

// add returns the number of an ALT. One that fails takes all later ALTs with it.
func (s *site) add(written string) int {
	alt, kind := ReadAlt(written)
	s.failed = s.failed || kind == Unreadable
	if s.failed || kind == Ignored {
		return vcf.Missing
	}
	if known := slices.Index(s.alts, alt); known >= 0 {
		return known + 1
	}
	s.alts = append(s.alts, alt)
	return len(s.alts)
}

// readBatch splits the next batch of records into calls, and returns how many
// records it took. A batch never runs across the end of its block, which comes
// after own records.
func (p *pipeline) readBatch(records []vcf.Record, own int) (int, error) {
	p.batch = p.batch[:0]
	lastBase := int32(-1)
	for i := range records {
		r := &records[i]
		if lastBase >= 0 && r.Pos >= lastBase+batchGap || i > 0 && i == own {
			return i, nil
		}
		if !IsCall(r) {
			if r.GT != nil && r.GT.Ploidy() > 2 {
				p.omissions.Polyploid++
			} else if r.End == vcf.NoEnd {
				p.omissions.NoEnd++
			}
			continue
		}
		s, err := p.read(r)
		if err != nil {
			return 0, err
		}
		before := len(p.batch)
		if p.split(r, &s); len(p.batch) > before {
			lastBase = max(lastBase, spanEnd(r)-1)
		}
	}
	return len(records), nil
}

// split makes one hom call of two equal ALTs, and one het of every other ALT
// entry, so that "1", "./1" and "1|0" all become "0/1".
func (p *pipeline) split(r *vcf.Record, s *site) {
	add := func(alts int, alt string, a, b int) {
		p.batch = append(p.batch, call{})
		c := &p.batch[len(p.batch)-1]
		c.edits[0], c.alts, c.gt = edit.Edit{Pos: r.Pos, Ref: s.ref, Alt: alt}, alts, vcf.GT(false, a, b)
		c.source, c.pos, c.qual, c.failed = r, r.Pos, r.Qual, s.failed
	}
	switch highest := max(s.gt[0], s.gt[1]); {
	case highest == 0:
		add(0, ".", 0, 0) // A placeholder sorts as if its ALT were a dot.
		if !s.failed {
			p.omissions.Symbolic++ // A failed record is written, and is counted where it is left out.
		}
	case highest == vcf.Missing:
		p.omissions.Symbolic++
	case s.gt[0] == s.gt[1]:
		add(1, s.alts[highest-1], 1, 1)
	default:
		for _, allele := range s.gt {
			if allele > 0 {
				add(1, s.alts[allele-1], 0, 1)
			}
		}
	}
}

// sortSplitCalls orders the batch by start, longer span first, then by ALT.
func (p *pipeline) sortSplitCalls() {
	libstdcxx.SortFunc(p.batch, func(a, b *call) int {
		if a.pos != b.pos {
			return cmp.Compare(a.pos, b.pos)
		}
		return cmp.Or(cmp.Compare(spanEnd(b.source), spanEnd(a.source)), cmp.Compare(a.edits[0].Alt, b.edits[0].Alt))
	})
}
