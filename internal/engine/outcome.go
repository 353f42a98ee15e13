package engine

import (
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/annotated"
	"github.com/truthscore/truthscore/internal/compare"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/minos"
)

// collector turns the lines of a comparison, whichever engine made them, into an
// Outcome. It keeps no lines, so memory follows the largest contig.
type collector struct {
	benchmark *benchmark
	wants     Wants

	mu      sync.Mutex
	counts  annotated.Counts
	tally   *minos.Tally
	outside [2]int
	// These are by contig.
	records [][][]byte
	parts   []*annotated.Part
}

func newCollector(b *benchmark, wants Wants, contigs int) *collector {
	return &collector{
		benchmark: b, wants: wants, tally: minos.NewTally(b.targets),
		records: make([][][]byte, contigs), parts: make([]*annotated.Part, contigs),
	}
}

// add takes the contig with the given index. Contigs may come at the same time.
func (c *collector) add(index int, contig annotated.Contig) (err error) {
	c.count(contig)
	if c.records[index], err = encodeRecords(contig, c.benchmark.targets, c.wants); err != nil {
		return err
	}
	if c.wants.Files {
		c.parts[index], err = annotated.Encode(contig, c.benchmark.Reference.Sequences[contig.Name].Len())
	}
	return err
}

func (c *collector) count(contig annotated.Contig) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts.Count(contig.Lines)
	c.tally.Count(contig, c.benchmark.targets)
	for i := range contig.Lines {
		if l := &contig.Lines[i]; l.Truth.Decision == annotated.NotConfident {
			for side, s := range [...]*annotated.Side{&l.Truth, &l.Query} {
				if s.GT.Highest() != vcf.Missing {
					c.outside[side]++
				}
			}
		}
	}
}

// outcome finishes the comparison, given its summary and the engine's own notes.
func (c *collector) outcome(summary annotated.Summary, notes compare.Notes) (o *Outcome, err error) {
	switch {
	case len(summary) == 0:
		return nil, fault.New(fault.NothingToCount, "there is nothing to count: neither the truth nor the query has a variant to assess")
	case c.benchmark.targets != nil && c.benchmark.targets.Empty():
		return nil, fault.New(fault.NoTargets, "the mutations VCF has no records")
	}
	notes.Merge(c.benchmark.notes)
	notes.Add(compare.Unassessed, compare.TruthInput, "not_confident", c.outside[0])
	notes.Add(compare.Unassessed, compare.QueryInput, "not_confident", c.outside[1])
	o = &Outcome{Summary: summary, Tally: *c.tally, Notes: notes, Confident: c.benchmark.confident, Records: slices.Concat(c.records...)}
	if c.wants.Files {
		o.AnnotatedVCF, o.Index, err = annotated.Join(c.parts)
	}
	return o, err
}
