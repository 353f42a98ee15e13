// Package normalize rewrites a callset as hap.py's preprocessing does: it splits
// genotypes into single calls, decomposes complex alleles, shifts indels left,
// merges hets at one position and spells the result against the reference.
//
// This is not a canonical form. Calls block each other, duplicates may turn into
// a homozygote, and a call can come out twice; the comparison depends on all of
// it, so each quirk is kept, and named where it is.
package normalize

import (
	"context"

	"github.com/truthscore/truthscore/internal/compare/edit"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// batchGap is how far after the last base of a batch the next one may start.
const batchGap = 300

// Contig is the setting in which one contig's records are rewritten.
type Contig struct {
	Reference *fasta.Sequence
	// DoubleHaploid reads a one-entry GT as homozygous, as on a male's X and Y.
	DoubleHaploid bool
}

// CountWrongRefs counts the records whose REF contradicts the reference.
func (c Contig) CountWrongRefs(records []vcf.Record) (wrong int) {
	for i := range records {
		if c.Reference.Contradicts(records[i].Pos, records[i].Ref) {
			wrong++
		}
	}
	return wrong
}

// Omissions counts the records of which something was lost.
type Omissions struct {
	// Polyploid records are dropped, as are those whose called ALTs are all Symbolic.
	Polyploid, Symbolic int
	// Unaligned alleles are left whole, where hap.py would have crashed on them.
	Unaligned int
	// WrongRef records had their REF replaced without a word.
	WrongRef int
}

// call is a record on its way through the stages.
type call struct {
	// edits are ALT 1 and ALT 2. A call with none is a placeholder.
	edits [2]edit.Edit
	alts  int
	gt    *vcf.Genotype
	// source gives the filters, and the line for messages.
	source *vcf.Record
	// pos is where the call sorts: its start, or the base before a bare insertion.
	pos int32
	// seniority breaks ties in the queue order.
	seniority int32
	qual      float32
	// failed marks a record with an ALT that hap.py cannot read. It is neither
	// decomposed nor shifted.
	failed bool
}

// Query returns the rewritten records of one contig of a query, in order. A
// record that hap.py would fail on gives a [vcf.RecordError].
func (c Contig) Query(ctx context.Context, records []vcf.Record) ([]vcf.Record, Omissions, error) {
	p := pipeline{Contig: c, out: make([]vcf.Record, 0, len(records)+len(records)/16)}
	for _, b := range blocks(records) {
		if err := p.runBlock(ctx, records, b); err != nil {
			return nil, Omissions{}, err
		}
	}
	p.omissions.WrongRef = p.wrongRefs + c.CountWrongRefs(records[p.checked:])
	return p.out, p.omissions, nil
}

// pipeline holds the buffers that the stages reuse, and what carries over from
// one batch to the next.
type pipeline struct {
	Contig
	decomposer   edit.Decomposer
	batch, spare []call
	alts         []string
	text         []byte

	// barrier is the last base of the calls so far, which no later call shifts past.
	barrier   int32
	omissions Omissions
	// checked records have had their REF checked, and wrongRefs failed.
	checked, wrongRefs int
	out                []vcf.Record
}

// checkAhead checks REFs a stretch ahead of the stages. Its tight loop waits for many
// cache misses at once, and leaves the stages none.
func (p *pipeline) checkAhead(ctx context.Context, records []vcf.Record, next int) error {
	const stretch = 128
	if next < p.checked {
		return nil
	}
	end := min(len(records), next+stretch)
	p.wrongRefs, p.checked = p.wrongRefs+p.CountWrongRefs(records[p.checked:end]), end
	return ctx.Err()
}

// runBlock rewrites records from the block's first until one lands past its end.
func (p *pipeline) runBlock(ctx context.Context, records []vcf.Record, b block) error {
	p.barrier = 0
	first := len(p.out)
	counted := p.omissions
	for next, open := b.first, true; open && next < len(records); {
		if err := p.checkAhead(ctx, records, next); err != nil {
			return err
		}
		own := next < b.next
		read, err := p.readBatch(records[next:], b.next-next)
		if err != nil {
			return err
		}
		next += read
		p.sortSplitCalls()
		p.decompose()
		p.shiftLeft()
		p.mergeHets()
		p.anchor()
		if open, err = p.write(first, b.lastPos); err != nil {
			return err
		}
		if own {
			counted = p.omissions
		}
	}
	p.omissions = counted // the next block counts its own records
	interleaveSpill(p.out, first)
	return nil
}
