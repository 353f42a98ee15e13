package normalize

import (
	"slices"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
)

// maxShift is how far left a call may move.
const maxShift = 1024

func position(e edit.Edit) int32 {
	if e.IsBareInsertion() {
		return e.Pos - 1
	}
	return e.Pos
}

// decompose replaces each complex call with its pieces
// (VariantPrimitiveSplitter.cpp). A plain SNP or indel passes on untrimmed.
func (p *pipeline) decompose() {
	if len(p.batch) == 1 && p.batch[0].edits[0].IsSNP() {
		return // Most batches are one SNP, which need not be copied.
	}
	out := p.spare[:0]
	for i, c := range p.batch {
		if c.alts == 0 || c.failed || c.edits[0].IsSNP() {
			out = append(out, c)
			continue
		}
		trimmed := c.edits[0].Trim(0)
		if edit.TooLongToAlign(trimmed) {
			p.omissions.Unaligned++
		}
		if trimmed.Ref == "" || trimmed.Alt == "" || trimmed.IsSNP() || edit.TooLongToAlign(trimmed) {
			out = append(out, c)
			continue
		}
		c.seniority = int32(i) + 1
		if !c.gt.Uniform() {
			c.gt = vcf.GT(false, 1, 0) // The order of the entries decides how hets later merge.
		}
		pieces := p.decomposer.Pieces(trimmed)
		for _, snps := range []bool{true, false} {
			for _, piece := range pieces {
				if piece.IsSNP() == snps {
					c.edits[0], c.pos = piece, position(piece)
					out = append(out, c)
				}
			}
		}
	}
	p.batch, p.spare = out, p.batch
	queueOrder(p.batch)
}

// shiftLeft moves each call as far left as the calls before it allow, whatever
// their haplotype or filters (VariantAlleleNormalizer.cpp).
func (p *pipeline) shiftLeft() {
	reach := int32(maxShift)
	if p.Steps.NoShift {
		reach = 0
	}
	for i := range p.batch {
		c := &p.batch[i]
		if c.alts == 0 || c.failed {
			continue
		}
		if !c.edits[0].IsSNP() {
			c.edits[0] = shifted(p.Reference, c.edits[0], max(c.pos-reach, p.barrier))
			c.pos = position(c.edits[0])
		}
		p.barrier = max(p.barrier, c.edits[0].End()-1)
	}
	queueOrder(p.batch)
}

// shifted rolls an edit left until its start reaches floor or an N. An insertion
// stops one base earlier. An edit that cannot move keeps its spelling, which may
// be bare or anchored on the right.
func shifted(ref *fasta.Sequence, e edit.Edit, floor int32) edit.Edit {
	e = e.Trim(1)
	if e.Ref == e.Alt {
		return e // It changes nothing, and so could roll without end (RefVar.cpp).
	}
	if e.IsBareInsertion() || len(e.Ref) == 1 && len(e.Alt) > 1 && e.Alt[0] == e.Ref[0] {
		floor++
	}
	// The bases [start, end) are replaced by the first borrowed of them and then own.
	start, end, borrowed, own := e.Pos, e.End(), int32(0), e.Alt
	for moved := true; moved && start > floor && ref.At(start-1) != 'N'; {
		moved = false
		switch last := len(own) - 1; {
		case start == end:
		case last >= 0 && own[last] == ref.At(end-1):
			end, own, moved = end-1, own[:last], true
		case last < 0 && borrowed > 0 && ref.At(start+borrowed-1) == ref.At(end-1):
			end, borrowed, moved = end-1, borrowed-1, true
		}
		if start == end || borrowed == 0 && own == "" {
			start, borrowed, moved = start-1, borrowed+1, true
		}
	}
	return edit.Edit{Pos: start, Ref: ref.Like(e.Ref, start, end), Alt: ref.Slice(start, start+borrowed) + own}.Trim(1)
}

// mergeHets joins two hets at one position into one record
// (VariantLocationAggregator.cpp). The same het twice becomes a homozygote,
// unless the first has failed.
func (p *pipeline) mergeHets() {
	if len(p.batch) < 2 {
		return
	}
	merged := p.batch[:1]
	for _, c := range p.batch[1:] {
		last := &merged[len(merged)-1]
		if !mergeable(last, &c) {
			merged = append(merged, c)
			continue
		}
		if c.source != last.source {
			last.second = c.source.Line
		}
		last.qual = p.mergedScore(last.qual, c.qual)
		switch {
		case last.edits[0] == c.edits[0] && !last.failed:
			last.gt = vcf.GT(false, 1, 1)
		case last.gt.Alleles[0] == 0:
			last.edits[1], last.alts, last.gt = c.edits[0], 2, vcf.GT(false, 2, 1)
		default:
			last.edits[1], last.alts, last.gt = c.edits[0], 2, vcf.GT(false, 1, 2)
		}
	}
	p.batch = merged
}

func mergeable(first, second *call) bool {
	isHet := func(c *call) bool { return c.alts == 1 && !c.gt.Uniform() }
	return first.pos == second.pos && !second.failed && isHet(first) && isHet(second) &&
		first.edits[0].IsSNP() == second.edits[0].IsSNP() && sameFilters(first.source.Filter, second.source.Filter)
}

// sameFilters compares filter lists as sets, in which PASS is a member and "." is none.
func sameFilters(a, b string) bool {
	set := func(filter string) []string {
		return slices.Compact(slices.Sorted(slices.Values(vcf.FilterNames(filter))))
	}
	return a == b || slices.Equal(set(a), set(b))
}

// anchor gives a deletion of its whole record the base before, if the contig has
// one (VariantLeftPadding.cpp).
func (p *pipeline) anchor() {
	for i := range p.batch {
		c := &p.batch[i]
		for k := range c.alts {
			e := &c.edits[k]
			if e.Alt != "" {
				c.pos = min(c.pos, position(*e)) // This moves a bare insertion that was not shifted.
				continue
			}
			if start, end := c.cover(); start > 0 && e.Pos == start && e.End() == end {
				anchored := p.Reference.Slice(start-1, end)
				*e, c.pos = edit.Edit{Pos: start - 1, Ref: anchored, Alt: anchored[:1]}, start-1
			}
		}
	}
	queueOrder(p.batch)
}

// cover returns the interval that a call's record spells: its edits, and the base
// before a bare insertion.
func (c *call) cover() (start, end int32) {
	start, end = position(c.edits[0]), c.edits[0].End()
	if c.alts == 2 {
		start, end = min(start, position(c.edits[1])), max(end, c.edits[1].End())
	}
	return start, end
}
