package minos

import (
	"cmp"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// indelTolerance is how far from an indel target a record still hits it.
const indelTolerance = 10

// Targets are a round's planted mutations.
type Targets struct {
	contigs map[string]TargetCursor
	// Totals counts the single ALT alleles.
	Totals ByType[int]
}

// ByType holds a value for SNPs and one for indels.
type ByType[T any] struct{ SNP, Indel T }

// of returns the value for a side. Whatever is not a SNP counts as an indel.
func (b *ByType[T]) of(t ga4gh.Type) *T {
	if t == ga4gh.SNP {
		return &b.SNP
	}
	return &b.Indel
}

// NewTargets takes the records of a mutations VCF. For hitting, a target is a SNP
// if REF is as long as the whole ALT column, commas and all.
func NewTargets(mutations *vcf.File) *Targets {
	t := &Targets{contigs: map[string]TargetCursor{}}
	var alts []string
	for _, c := range mutations.Contigs {
		var own TargetCursor
		for _, r := range c.Records {
			if len(r.Ref) == len(cmp.Or(r.Alt, ".")) {
				own.snps = append(own.snps, r)
			} else {
				own.indels = append(own.indels, r.Pos)
			}
			alts = vcf.AppendAlts(alts[:0], r.Alt)
			for _, alt := range alts {
				switch {
				case alt == ".":
				case len(alt) == len(r.Ref):
					t.Totals.SNP++
				default:
					t.Totals.Indel++
				}
			}
		}
		t.contigs[c.Name] = own
	}
	return t
}

// TargetCursor walks one contig's targets beside its lines.
type TargetCursor struct {
	snps   []vcf.Record
	indels []int32
}

// On returns a cursor at the start of a contig. Nil Targets are never hit.
func (t *Targets) On(contig string) TargetCursor {
	if t == nil {
		return TargetCursor{}
	}
	return t.contigs[contig]
}

// Hits reports whether a side of a line is at a target: a SNP exactly, anything
// else near an indel. Targets are not used up. Lines must come in order.
func (c *TargetCursor) Hits(l *ga4gh.Line, side *ga4gh.Side) bool {
	if side.Type != ga4gh.SNP {
		for len(c.indels) > 0 && c.indels[0] < l.Pos-indelTolerance {
			c.indels = c.indels[1:]
		}
		return len(c.indels) > 0 && c.indels[0] <= l.Pos+indelTolerance
	}
	for len(c.snps) > 0 && c.snps[0].Pos < l.Pos {
		c.snps = c.snps[1:]
	}
	for i := 0; i < len(c.snps) && c.snps[i].Pos == l.Pos; i++ {
		if c.snps[i].Ref == l.Ref && c.snps[i].Alt == l.Alt {
			return true
		}
	}
	return false
}

// Empty reports whether the mutations VCF had no records.
func (t *Targets) Empty() bool { return len(t.contigs) == 0 }
