package engine

import (
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// collector turns the lines of a comparison, whichever engine made them, into an
// Outcome. It keeps no lines, so memory follows the largest contig.
type collector struct {
	benchmark *benchmark
	wants     Wants

	mu      sync.Mutex
	counts  ga4gh.Counts
	tally   *minos.Tally
	outside [2]int
	// These are by contig.
	records [][][]byte
	parts   []*ga4gh.Part
}

func newCollector(b *benchmark, wants Wants, contigs int) *collector {
	return &collector{
		benchmark: b, wants: wants, tally: minos.NewTally(b.targets),
		records: make([][][]byte, contigs), parts: make([]*ga4gh.Part, contigs),
	}
}

// add takes the contig with the given index. Contigs may come at the same time.
func (c *collector) add(index int, contig ga4gh.Contig) (err error) {
	c.count(contig)
	if c.records[index], err = encodeRecords(contig, c.benchmark.targets, c.wants); err != nil {
		return err
	}
	if c.wants.Files {
		c.parts[index], err = ga4gh.Encode(contig, c.benchmark.Reference.Sequences[contig.Name].Len())
	}
	return err
}

func (c *collector) count(contig ga4gh.Contig) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts.Count(contig.Lines)
	c.tally.Count(contig, c.benchmark.targets)
	for i := range contig.Lines {
		if l := &contig.Lines[i]; l.Truth.Decision == ga4gh.NotConfident {
			for side, s := range [...]*ga4gh.Side{&l.Truth, &l.Query} {
				if s.GT.Highest() != vcf.Missing {
					c.outside[side]++
				}
			}
		}
	}
}

// outcome finishes the comparison, given its summary and the engine's own notes.
func (c *collector) outcome(summary ga4gh.Summary, notes compare.Notes) (o *Outcome, err error) {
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
		o.AnnotatedVCF, o.Index, err = ga4gh.Join(c.parts)
	}
	return o, err
}
