package normalize

import (
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
)

// RewriteMale rewrites one contig of a male sample's file that is not normalised,
// as the truth seldom is. hap.py means only to double the haploid calls on X and Y,
// but does so by passing every contig through its reader and writer. Records with no
// called ALT vanish, symbolic alleles become missing, REF comes from the reference,
// and a haploid call elsewhere becomes "1/.".
func (c Contig) RewriteMale(records []vcf.Record) ([]vcf.Record, error) {
	var written [][]vcf.Record
	for _, b := range blocks(records) {
		// Only an anchor moves a record here, so only the base after the cut can spill.
		for b.next < len(records) && records[b.next].Pos-1 == b.lastPos {
			b.next++
		}
		out, err := c.rewriteWhole(records[b.first:b.next])
		if err != nil {
			return nil, err
		}
		written = append(written, slices.DeleteFunc(out, func(r vcf.Record) bool { return r.Pos > b.lastPos }))
	}
	return joinBlocks(written), nil
}

func (c Contig) rewriteWhole(records []vcf.Record) ([]vcf.Record, error) {
	p := pipeline{Contig: c, out: make([]vcf.Record, 0, len(records))}
	for i := range records {
		r := &records[i]
		if !IsCall(r) {
			continue
		}
		if len(p.batch) > 0 && r.Pos > p.batch[len(p.batch)-1].pos+1 { // An anchor cannot reorder records this far apart.
			if err := p.writeWhole(); err != nil {
				return nil, err
			}
		}
		s, err := p.read(r)
		if err != nil {
			return nil, err
		}
		p.batch = append(p.batch, wholeCall(r, &s))
	}
	err := p.writeWhole()
	return p.out, err
}

// wholeCall keeps a site's genotype, and its called ALTs in their order.
func wholeCall(r *vcf.Record, s *site) call {
	c := call{source: r, pos: r.Pos, seniority: r.Line, qual: r.Qual}
	gt := s.gt
	for i, alt := range s.alts {
		if i+1 != s.gt[0] && i+1 != s.gt[1] {
			continue
		}
		c.edits[c.alts] = edit.Edit{Pos: r.Pos, Ref: s.ref, Alt: alt}
		c.alts++
		for entry := range gt {
			if s.gt[entry] == i+1 {
				gt[entry] = c.alts
			}
		}
	}
	// htslib keeps the phase with the second entry, and hap.py skips a missing one.
	c.gt = vcf.GT(r.GT.Phased && r.GT.Alleles[1] != vcf.Missing, gt[0], gt[1])
	return c
}

func (p *pipeline) writeWhole() error {
	p.anchor()
	for i := range p.batch {
		r, err := p.spell(&p.batch[i])
		if err != nil {
			return err
		}
		p.out = append(p.out, r)
	}
	p.batch = p.batch[:0]
	return nil
}
