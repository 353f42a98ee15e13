package minos

import (
	"cmp"
	"iter"
	"slices"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// indelTolerance is how far from an indel target a record still hits it.
const indelTolerance = 10

// Targets are a round's planted mutations. The zero value is a round with none.
type Targets struct {
	Count   TargetCount
	contigs map[string]targetCursor
}

// TargetCount counts the targets' single ALT alleles.
type TargetCount struct {
	Total int
	// Placed tells whether a mutations VCF gave their places, and so their types.
	Placed bool
	ByType[int]
}

// Known reports whether the round has targets, by place or only by number.
func (c TargetCount) Known() bool { return c.Placed || c.Total > 0 }

func (c TargetCount) onlyCounted() bool { return c.Known() && !c.Placed }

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
	t := &Targets{Count: TargetCount{Placed: true}, contigs: map[string]targetCursor{}}
	var alts []string
	for _, c := range mutations.Contigs {
		var own targetCursor
		for _, r := range c.Records {
			if len(r.Ref) == len(cmp.Or(r.Alt, ".")) {
				own.snps = append(own.snps, r)
			} else {
				own.indels = append(own.indels, r)
			}
			alts = vcf.AppendAlts(alts[:0], r.Alt)
			for _, alt := range alts {
				switch {
				case alt == ".":
				case len(alt) == len(r.Ref):
					t.Count.SNP++
				default:
					t.Count.Indel++
				}
			}
		}
		t.contigs[c.Name] = own
	}
	t.Count.Total = t.Count.SNP + t.Count.Indel
	return t
}

// CheckIn refuses targets of which most are not in the truth, as those of another
// round would be: every callset would then get a v1 of 0. The truth has been cut to
// the region, which may be nil.
func (t *Targets) CheckIn(truth *vcf.File, region *Region, name string) error {
	records := map[string][]vcf.Record{}
	for _, c := range truth.Contigs {
		records[c.Name] = c.Records
	}
	inside, found := 0, 0
	for contig, own := range t.contigs {
		for tolerance, targets := range map[int32][]vcf.Record{0: own.snps, indelTolerance: own.indels} {
			for _, target := range targets {
				if region == nil || region.overlaps(contig, &target) {
					inside++
					if hasRecordNear(records[contig], target.Pos, tolerance) {
						found++
					}
				}
			}
		}
	}
	switch {
	case inside == 0 && !t.Empty():
		return fault.New(fault.TargetsNotInTruth, "no target of %s lies in the region %v; is it from another round?", name, region)
	case 2*found < inside:
		return fault.New(fault.TargetsNotInTruth, "%s has only %d of the %d targets of %s that it should have; are they from the same round?",
			truth.Name, found, inside, name)
	default:
		return nil
	}
}

func hasRecordNear(sorted []vcf.Record, pos, tolerance int32) bool {
	i, _ := slices.BinarySearchFunc(sorted, pos-tolerance, func(r vcf.Record, from int32) int { return cmp.Compare(r.Pos, from) })
	return i < len(sorted) && sorted[i].Pos <= pos+tolerance
}

// Sites yields each of a contig's lines, which must be in order.
func (t *Targets) Sites(contig ga4gh.Contig) iter.Seq[Site] {
	return func(yield func(Site) bool) {
		cursor := t.contigs[contig.Name]
		for i := range contig.Lines {
			l := &contig.Lines[i]
			if !yield(Site{l, cursor.hits(l, &l.Truth), cursor.hits(l, &l.Query), t.Count.Placed}) {
				return
			}
		}
	}
}

// targetCursor walks one contig's targets beside its lines.
type targetCursor struct {
	snps, indels []vcf.Record
}

// hits reports whether a side of a line is at a target: a SNP exactly, anything
// else near an indel. Targets are not used up. Lines must come in order.
func (c *targetCursor) hits(l *ga4gh.Line, side *ga4gh.Side) bool {
	if side.Type == ga4gh.NoCallType && !side.Decision.Assessed() {
		return false
	}
	if side.Type != ga4gh.SNP {
		for len(c.indels) > 0 && c.indels[0].Pos < l.Pos-indelTolerance {
			c.indels = c.indels[1:]
		}
		return len(c.indels) > 0 && c.indels[0].Pos <= l.Pos+indelTolerance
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

// Empty reports whether there was a mutations VCF with no records.
func (t *Targets) Empty() bool { return t.Count.Placed && len(t.contigs) == 0 }
