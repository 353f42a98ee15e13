package vcf

import (
	"bytes"
	"slices"
	"strconv"
)

// Missing is the allele number of ".".
const Missing = -1

// Genotype is a GT value. It is immutable, so records share the common ones.
type Genotype struct {
	// Alleles has at least one entry: 0 for REF, n for the nth ALT, or Missing.
	Alleles []int
	Phased  bool

	text            string
	lowest, highest int
}

// sharedAlleles is how many allele numbers, from Missing up, have shared genotypes.
const sharedAlleles = 5

var haploids, diploids = sharedGenotypes()

func sharedGenotypes() (one [sharedAlleles]*Genotype, two [2][sharedAlleles][sharedAlleles]*Genotype) {
	for a := range sharedAlleles {
		one[a] = newGenotype(false, a-1)
		for b := range sharedAlleles {
			two[0][a][b], two[1][a][b] = newGenotype(false, a-1, b-1), newGenotype(true, a-1, b-1)
		}
	}
	return one, two
}

// GT returns the genotype with the given entries.
func GT(phased bool, alleles ...int) *Genotype {
	switch a := alleles[0] + 1; {
	case a >= sharedAlleles || len(alleles) > 2:
	case len(alleles) == 1:
		return haploids[a]
	case alleles[1]+1 >= sharedAlleles:
	case phased:
		return diploids[1][a][alleles[1]+1]
	default:
		return diploids[0][a][alleles[1]+1]
	}
	return newGenotype(phased, alleles...)
}

func newGenotype(phased bool, alleles ...int) *Genotype {
	separator := byte('/')
	if phased {
		separator = '|'
	}
	text := make([]byte, 0, 8)
	for _, allele := range alleles {
		if allele == Missing {
			text = append(text, '.', separator)
		} else {
			text = append(strconv.AppendInt(text, int64(allele), 10), separator)
		}
	}
	return &Genotype{
		Alleles: slices.Clone(alleles), Phased: phased, text: string(text[:len(text)-1]),
		lowest: slices.Min(alleles), highest: slices.Max(alleles),
	}
}

// ParseGT reads a GT value, or returns nil if text is none.
func ParseGT(text []byte) *Genotype {
	if len(text) == 3 && text[0]-'0' < sharedAlleles-1 && text[2]-'0' < sharedAlleles-1 { // nearly all are
		switch text[1] {
		case '/':
			return diploids[0][text[0]-'0'+1][text[2]-'0'+1]
		case '|':
			return diploids[1][text[0]-'0'+1][text[2]-'0'+1]
		}
	}
	alleles, phased := make([]int, 0, 4), false
	for i := 0; ; i++ {
		allele, start := 0, i
		for ; i < len(text) && text[i]-'0' <= 9 && i-start < 6; i++ {
			allele = allele*10 + int(text[i]-'0')
		}
		if i == start {
			if i == len(text) || text[i] != '.' {
				return nil
			}
			allele, i = Missing, i+1
		}
		alleles = append(alleles, allele)
		if i == len(text) {
			return GT(phased, alleles...)
		}
		if text[i] != '/' && text[i] != '|' {
			return nil
		}
		phased = phased || text[i] == '|'
	}
}

// readGT is ParseGT for a value that may have spaces around it, or a phase mark before its
// first allele. That mark adds nothing to the others for a diploid call.
func readGT(written []byte, odd *odditySet) *Genotype {
	if gt := ParseGT(written); gt != nil {
		return gt
	}
	text := bytes.Trim(written, " ")
	odd.note(StraySpace, len(text) < len(written))
	if len(text) > 0 && (text[0] == '/' || text[0] == '|') {
		odd.note(LeadingPhase, true)
		text = text[1:]
	}
	return ParseGT(text)
}

func (g *Genotype) String() string { return g.text }

// Ploidy returns the number of entries.
func (g *Genotype) Ploidy() int { return len(g.Alleles) }

// Highest returns the largest allele number: Missing for a no-call, and more
// than 0 only if the genotype names an ALT.
func (g *Genotype) Highest() int { return g.highest }

// Uniform reports whether all entries are the same.
func (g *Genotype) Uniform() bool { return g.lowest == g.highest }

// Renumbered returns the genotype with each ALT number n replaced by number(n).
func (g *Genotype) Renumbered(number func(int) int) *Genotype {
	alleles := append(make([]int, 0, 4), g.Alleles...)
	for i, allele := range alleles {
		if allele > 0 {
			alleles[i] = number(allele)
		}
	}
	return GT(g.Phased, alleles...)
}
