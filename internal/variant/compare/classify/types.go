package classify

import (
	"strings"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// classifier fills in BVT, BLT and BI (VariantStatistics.cpp).
type classifier struct {
	*Contig
	decomposer edit.Decomposer
	alts       []string
	effects    []effect
}

// effect is what an ALT does to the reference.
type effect struct {
	tags        ga4gh.Tags
	snps, indel bool
}

// CheckClassifiable refuses a record on which hap.py's annotation fails.
func CheckClassifiable(r *vcf.Record) error {
	switch {
	case r.GT == nil:
		return r.Errorf("the record has no GT; every record that is compared as written needs a genotype")
	case r.Pos < 0:
		return r.Errorf("POS 0 is outside the contig")
	case len(r.Ref) == 1 && len(r.Alt) == 1 && r.Ref[0] >= 'A':
		return nil
	case strings.ContainsAny(r.Ref, ".-"):
		return r.Errorf("REF %.40q has no length that hap.py can read", r.Ref)
	case r.GT.Ploidy() > 2 || !strings.ContainsAny(r.Alt, "<>"):
		return nil
	}
	alts := vcf.AppendAlts(nil, r.Alt)
	for _, allele := range r.GT.Alleles {
		if allele > 0 && alts[allele-1] != "<DEL>" && strings.ContainsAny(alts[allele-1], "<>") {
			return r.Errorf("the record calls the symbolic allele %.40s; hap.py fails on any but <DEL>", alts[allele-1])
		}
	}
	return nil
}

func (c *classifier) classify(l *ga4gh.Line) {
	// htslib pads both samples to the longer GT, and hap.py reads none past two entries.
	ploidy := max(l.Truth.GT.Ploidy(), l.Query.GT.Ploidy())
	if ploidy > 2 {
		l.Truth.Type, l.Truth.Zygosity = ga4gh.UnknownType, ga4gh.Ambiguous
		l.Query.Type, l.Query.Zygosity = ga4gh.UnknownType, ga4gh.Ambiguous
		return
	}
	c.alts, c.effects = vcf.AppendAlts(c.alts[:0], l.Alt), c.effects[:0]
	ref := l.Ref
	if !l.ActualRef {
		ref = c.Reference.Like(l.Ref, l.Pos, l.End())
		l.ActualRef = ref == l.Ref // This spares the strata a second look at the reference.
	}
	c.decomposer.Memo = nil
	if l.Query.GT.Highest() <= 0 { // A truth may outlive many queries, so it keeps nothing of theirs.
		c.decomposer.Memo = c.Memo
	}
	for _, alt := range c.alts {
		c.effects = append(c.effects, c.effectOf(edit.Edit{Pos: l.Pos, Ref: ref, Alt: alt}))
	}
	c.describe(&l.Truth, ploidy)
	c.describe(&l.Query, ploidy)
}

// effectOf takes an ALT literally: "*", a breakend and a lower-case base are all
// letters that differ from the reference.
func (c *classifier) effectOf(e edit.Edit) (result effect) {
	if e.Alt == "<DEL>" {
		e.Alt = ""
	}
	if e.IsSNP() && e.Ref != e.Alt {
		return effect{tags: substitutionTag(e.Ref[0], e.Alt[0]), snps: true}
	}
	inserted, deleted := 0, 0
	for _, piece := range c.decomposer.Pieces(e.Trim(0)) {
		if piece.IsSNP() {
			result.snps = true
			result.tags |= substitutionTag(piece.Ref[0], piece.Alt[0])
		} else {
			inserted, deleted = inserted+len(piece.Alt), deleted+len(piece.Ref)
		}
	}
	result.indel = inserted+deleted > 0
	if result.snps {
		result.tags |= ga4gh.Complex.Sized(inserted + deleted)
	} else {
		result.tags = ga4gh.Insertion.Sized(inserted) | ga4gh.Deletion.Sized(deleted)
	}
	return result
}

// transitionOf pairs the bases.
var transitionOf = [256]byte{'A': 'G', 'G': 'A', 'C': 'T', 'T': 'C'}

func substitutionTag(ref, alt byte) ga4gh.Tags {
	alt &^= 'a' - 'A'
	switch {
	case transitionOf[ref] == 0 || transitionOf[alt] == 0:
		return 0
	case transitionOf[ref] == alt:
		return ga4gh.Transition
	default:
		return ga4gh.Transversion
	}
}

func (c *classifier) describe(s *ga4gh.Side, ploidy int) {
	gt := [2]int{s.GT.Alleles[0], vcf.Missing}
	if s.GT.Ploidy() == 2 || ploidy == 1 {
		gt[1] = s.GT.Alleles[s.GT.Ploidy()-1]
	}
	var sum effect
	for _, allele := range gt {
		if allele > 0 {
			e := c.effects[allele-1]
			sum = effect{tags: sum.tags | e.tags, snps: sum.snps || e.snps, indel: sum.indel || e.indel}
		}
	}
	s.Tags, s.Zygosity = sum.tags, zygosityOf(min(gt[0], gt[1]), max(gt[0], gt[1]), ploidy)
	switch {
	case s.Zygosity == ga4gh.NoCall:
		s.Type = ga4gh.NoCallType
	case s.Zygosity == ga4gh.HomRef:
		s.Type = ga4gh.HomRefType
	case sum.indel:
		s.Type = ga4gh.Indel
	case sum.snps:
		s.Type = ga4gh.SNP
	default:
		s.Type = ga4gh.UnknownType
	}
}

func zygosityOf(low, high, ploidy int) ga4gh.Zygosity {
	switch {
	case high == vcf.Missing:
		return ga4gh.NoCall
	case low == vcf.Missing:
		return ga4gh.HalfCall
	case high == 0:
		return ga4gh.HomRef
	case ploidy == 1:
		return ga4gh.Hemi
	case low == 0:
		return ga4gh.Het
	case low == high:
		return ga4gh.HomAlt
	default:
		return ga4gh.HetAlt
	}
}
