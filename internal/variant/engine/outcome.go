package engine

import (
	"cmp"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// collector turns the lines of a comparison, whichever engine made them, into an
// Outcome. It makes what hap.py would, and leaves all that Minos adds to its scoring.
// It keeps no lines, so memory follows the largest contig.
type collector struct {
	benchmark *benchmark
	scoring   *scoring
	// parts are by contig, and nil unless files are wanted.
	parts []*ga4gh.Part

	mu      sync.Mutex
	counts  ga4gh.Counts
	outside compare.Notes
}

func newCollector(b *benchmark, wants Wants, contigs int) *collector {
	c := &collector{benchmark: b, scoring: newScoring(b, wants, contigs), outside: compare.Notes{}}
	if wants.Files {
		c.parts = make([]*ga4gh.Part, contigs)
	}
	return c
}

// add takes the contig with the given index. Contigs may come at the same time.
func (c *collector) add(index int, contig ga4gh.Contig) error {
	var encoding errgroup.Group
	if c.parts != nil {
		encoding.Go(func() (err error) {
			c.parts[index], err = ga4gh.Encode(contig, c.benchmark.Reference.Sequences[contig.Name].Len())
			return err
		})
	}
	c.count(contig)
	return cmp.Or(c.scoring.add(index, contig), encoding.Wait())
}

func (c *collector) count(contig ga4gh.Contig) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts.Count(contig.Lines)
	c.outside.AddNotConfident(contig.Lines)
}

// outcome finishes the comparison, given its summary and the engine's own notes.
func (c *collector) outcome(summary ga4gh.Summary, notes compare.Notes) (o *Outcome, err error) {
	if len(summary) == 0 {
		return nil, fault.New(fault.NothingToCount, "there is nothing to count: neither the truth nor the query has a variant to assess")
	}
	notes.Merge(c.benchmark.notes)
	notes.Merge(c.outside)
	o = &Outcome{Notes: notes, Confident: c.benchmark.confident}
	if err := c.scoring.finish(o, summary); err != nil {
		return nil, err
	}
	if c.parts == nil {
		return o, nil
	}
	file, err := ga4gh.Assemble(c.parts)
	o.AnnotatedVCF, o.Index, o.IndexIsCSI = file.Content, file.Index, file.IndexSuffix == ".csi"
	return o, err
}
