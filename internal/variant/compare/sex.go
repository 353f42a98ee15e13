package compare

import (
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
)

// Sex tells whether a haploid call on X or Y is read as homozygous, as a male's is.
type Sex uint8

const (
	// GuessedSex is hap.py's guess from the truth's X, with a warning where it is unclear.
	GuessedSex Sex = iota
	// UnstatedSex is the same guess, but refuses where it is unclear.
	UnstatedSex
	// Male doubles the haploid calls on X and Y, in both files.
	Male
	// Female leaves the truth's haploid calls as they are, and makes the query's
	// heterozygous.
	Female
)

// sexOf returns whether the sample is taken for male. hap.py guesses so if X has a
// haploid genotype and no heterozygous one, among all the truth's records, filtered or
// not (vcfcheck.cpp). With both, as in a male's pseudoautosomal regions, the guess is
// female and is unclear.
func sexOf(truth *vcf.File, stated Sex) (male, unclear bool) {
	if stated == Male || stated == Female {
		return stated == Male, false
	}
	var haploid, haploidCall, het bool
	for _, c := range truth.Contigs {
		if c.Name != "X" && c.Name != "chrX" && c.Name != "chrx" {
			continue
		}
		for _, r := range recordsOf(c) {
			if r.GT != nil {
				haploid, haploidCall = haploid || r.GT.Ploidy() == 1, haploidCall || isHaploidCall(r)
				het = het || r.GT.Ploidy() > 2 || !r.GT.Uniform()
			}
		}
	}
	return haploid && !het, haploidCall && het
}

func isHaploidCall(r vcf.Record) bool { return r.GT != nil && r.GT.Ploidy() == 1 && r.GT.Highest() > 0 }

func isSexContig(name string) bool { return slices.Contains([]string{"X", "Y", "chrX", "chrY"}, name) }

// sexMatters reports whether an unclear guess changes how the query's compared calls are read.
func (t *Truth) sexMatters(query *vcf.File) bool {
	return t.unclearSex && t.hasHaploidCall(query)
}

// mayBeMale reports the other signs that a guess of female costs correct calls: haploid
// calls where the truth gave no hint, as on Y alone, or an unclear truth under xcmp, which
// does not match its haploid calls with homozygous ones.
func (t *Truth) mayBeMale(query *vcf.File) bool {
	guessedFemale := !t.male && t.options.Sex != Female
	return guessedFemale && (t.hasHaploidCall(query) || t.unclearSex && t.options.Engine == XCmp)
}

func (t *Truth) hasHaploidCall(query *vcf.File) bool {
	return slices.ContainsFunc(query.Contigs, func(c *vcf.Contig) bool {
		if !isSexContig(c.Name) || t.byName[c.Name] == nil {
			return false
		}
		selects := t.selection.on(c.Name)
		return slices.ContainsFunc(recordsOf(c), func(r vcf.Record) bool {
			return isHaploidCall(r) && !t.options.dropsFromQuery(&r) && selects(&r)
		})
	})
}
