package minos

import (
	"cmp"
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Class is one of v2's kinds of variant.
type Class int

// The classes.
const (
	SNPHom Class = iota
	SNPHet
	Indel1
	Indel2To3
	Indel4To7
	Indel8Plus
	classCount
)

var classes = [classCount]struct {
	name   string
	weight float64
}{
	{"snp_hom", 0.02}, {"snp_het", 0.18},
	{"indel_1bp", 0.40}, {"indel_2_3bp", 0.16}, {"indel_4_7bp", 0.10}, {"indel_8bp", 0.14},
}

func (c Class) String() string { return classes[c].name }

// Counts are truth variants found and missed, and false calls.
type Counts struct{ TP, FN, FP int }

// Classes holds the counts of each Class.
type Classes [classCount]Counts

// ClassOf returns a line's class. Its allele is the first ALT that the truth GT
// names, else the query GT, else the first; an MNP is a SNP.
func ClassOf(l *ga4gh.Line, zygosity FPZygosity) Class {
	allele := cmp.Or(l.Alt, ".")
	if len(allele) > 1 {
		alts := vcf.AppendAlts(make([]string, 0, 4), allele)
		allele = alts[cmp.Or(firstAlt(l.Truth.GT), firstAlt(l.Query.GT), 1)-1]
	}
	switch size := max(len(l.Ref)-len(allele), len(allele)-len(l.Ref)); {
	case size >= 8:
		return Indel8Plus
	case size >= 4:
		return Indel4To7
	case size >= 2:
		return Indel2To3
	case size == 1:
		return Indel1
	case isHom(l.Truth.GT), zygosity == ByCall && l.Truth.GT.Highest() == vcf.Missing && isHom(l.Query.GT):
		return SNPHom
	default:
		return SNPHet
	}
}

// firstAlt returns the number of the first ALT that a genotype names, or 0.
func firstAlt(gt *vcf.Genotype) int {
	if i := slices.IndexFunc(gt.Alleles, func(allele int) bool { return allele > 0 }); i >= 0 {
		return gt.Alleles[i]
	}
	return 0
}

func isHom(gt *vcf.Genotype) bool { return gt.Ploidy() >= 2 && gt.Alleles[0] > 0 && gt.Uniform() }
