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

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
)

// batchGap is how far after the last base of a batch the next one may start.
const batchGap = 300

// Contig is the setting in which one contig's records are rewritten.
type Contig struct {
	Reference *fasta.Sequence
	// DoubleHaploid reads a one-entry GT as homozygous, as on a male's X and Y.
	DoubleHaploid bool
	Steps         Steps
	// Score is the field that the records' Qual was read from.
	Score vcf.Field
	// Memo may be nil.
	Memo *edit.Memo
}

// Steps switches off steps of [Contig.Normalize]. The zero value takes them all.
type Steps struct {
	// NoShift still trims a call, and lets it move back to where it was written.
	NoShift     bool
	NoDecompose bool
}

// None reports whether both steps are off, in which case hap.py does not normalise.
func (s Steps) None() bool { return s.NoShift && s.NoDecompose }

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
	// Polyploid records are dropped, as are those whose called ALTs are all Symbolic
	// and those with NoEnd.
	Polyploid, Symbolic, NoEnd int
	// Unaligned alleles are left whole, where hap.py would have crashed on them.
	Unaligned int
	// WrongRef records had their REF replaced without a word.
	WrongRef int
}

func (o *Omissions) add(other Omissions) {
	o.Polyploid += other.Polyploid
	o.Symbolic += other.Symbolic
	o.NoEnd += other.NoEnd
	o.Unaligned += other.Unaligned
	o.WrongRef += other.WrongRef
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
	// second is the line of another record that was merged into the call, or 0.
	second int32
	// failed marks a record with an ALT that hap.py cannot read. It is neither
	// decomposed nor shifted.
	failed bool
}

// Result is what became of some records.
type Result struct {
	// Records are in order. Each has the Line of the record that it was made from.
	Records   []vcf.Record
	Merges    []Merge
	Omissions Omissions
}

// Merge is a record that was made from two of the file's, on the given lines. Its own Line
// is the first.
type Merge struct {
	Pos   int32
	Lines [2]int32
}

// Normalize rewrites the records of one contig. A record that hap.py would fail on gives a
// [vcf.RecordError].
func (c Contig) Normalize(ctx context.Context, records []vcf.Record) (Result, error) {
	cut := blocks(records)
	parts := make([]Result, len(cut))
	err := parallel.Each(len(cut), func(i int) (err error) {
		parts[i], err = c.rewriteBlock(ctx, records, cut[i])
		return err
	})
	if err != nil {
		return Result{}, err
	}
	var whole Result
	written := make([][]vcf.Record, len(cut))
	for i, part := range parts {
		written[i], whole.Merges = part.Records, append(whole.Merges, part.Merges...)
		whole.Omissions.add(part.Omissions)
	}
	whole.Records = joinBlocks(written)
	return whole, nil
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
	out       []vcf.Record
	merges    []Merge
}

// rewriteBlock rewrites records from the block's first until one lands past its end.
// It counts omissions among the block's own records only.
func (c Contig) rewriteBlock(ctx context.Context, records []vcf.Record, b block) (Result, error) {
	// REFs are checked a stretch ahead of the stages. That tight loop waits for many
	// cache misses at once, and leaves the stages none.
	const stretch = 128
	p := pipeline{Contig: c, out: make([]vcf.Record, 0, (b.next-b.first)*17/16+4)}
	p.decomposer.Memo = c.Memo
	var own Omissions
	checked, wrongRefs := b.first, 0
	for next, open := b.first, true; open && next < len(records); {
		if next >= checked {
			if err := ctx.Err(); err != nil {
				return Result{}, err
			}
			end := min(next+stretch, b.next)
			wrongRefs, checked = wrongRefs+c.CountWrongRefs(records[checked:end]), end
		}
		read, err := p.readBatch(records[next:], b.next-next)
		if err == nil {
			open, err = p.rewriteBatch(b.lastPos)
		}
		if err != nil {
			return Result{}, err
		}
		next += read
		if next <= b.next {
			own = p.omissions
		}
	}
	own.WrongRef = wrongRefs + c.CountWrongRefs(records[checked:b.next])
	return Result{p.out, p.merges, own}, nil
}

func (p *pipeline) rewriteBatch(lastPos int32) (open bool, err error) {
	p.sortSplitCalls()
	if !p.Steps.NoDecompose {
		p.decompose()
	}
	p.shiftLeft()
	p.mergeHets()
	p.anchor()
	return p.write(lastPos)
}
