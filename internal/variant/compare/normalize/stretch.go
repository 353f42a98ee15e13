package normalize

import (
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
)

// StretchGap is how many bases must lie between two stretches, so that no batch holds both.
const StretchGap = batchGap

// A StretchRewriter normalises a contig one stretch at a time, in any order. The stretches
// together give what [Contig.Normalize] does, provided that no record shifts to within a
// few bases of the stretch before, and that [Gaps] finds no call at a cut.
type StretchRewriter struct{ pipeline }

// ByStretch returns a StretchRewriter for the contig.
func (c Contig) ByStretch() *StretchRewriter { return &StretchRewriter{pipeline{Contig: c}} }

// Rewrite returns the rewritten records of a stretch, in spare if they fit.
func (s *StretchRewriter) Rewrite(spare, records []vcf.Record) ([]vcf.Record, error) {
	s.barrier, s.out, s.merges = 0, spare[:0], s.merges[:0]
	for len(records) > 0 {
		read, err := s.readBatch(records, len(records))
		if err == nil {
			_, err = s.rewriteBatch(math.MaxInt32)
		}
		if err != nil {
			return nil, err
		}
		records = records[read:]
	}
	return s.out, nil
}

// Gaps follows the stretches of a contig in order, to find the gaps at which hap.py may
// cut it into blocks. The zero value stands at the contig's start.
type Gaps struct{ end int32 }

// MaySpill takes the next stretch, as it was written and as it was rewritten. It reports
// whether a call has moved left across such a place, where two blocks would write it.
func (g *Gaps) MaySpill(records, rewritten []vcf.Record) bool {
	spills := false
	for i := range records {
		r := &records[i]
		if !CutterCounts(r) {
			continue
		}
		if end := g.end; r.Pos >= end+blockGap {
			spills = spills || slices.ContainsFunc(rewritten, func(w vcf.Record) bool { return end <= w.Pos && w.Pos < end+blockGap })
		}
		g.end = max(g.end, r.SpanEnd())
	}
	return spills
}
