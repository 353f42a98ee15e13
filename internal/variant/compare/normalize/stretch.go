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
// few bases of the stretch before, and that none [MaySpill].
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

// CallsEnd returns where the last of some records' calls ends, or 0.
func CallsEnd(records []vcf.Record) (end int32) {
	for i := range records {
		if CutterCounts(&records[i]) {
			end = max(end, records[i].SpanEnd())
		}
	}
	return end
}

// MayHoldCut reports whether the bases from start up to end are enough for hap.py to cut the
// contig there.
func MayHoldCut(start, end int32) bool { return end-start >= blockGap }

// MaySpill reports whether a call of a stretch has moved left across a place where hap.py
// may cut the contig, so that two blocks would write it. The calls of the earlier stretches
// end at callsEnd.
func MaySpill(callsEnd int32, records, rewritten []vcf.Record) bool {
	inGap := func(r vcf.Record) bool { return callsEnd <= r.Pos && !MayHoldCut(callsEnd, r.Pos) }
	for i := range records {
		if r := &records[i]; CutterCounts(r) {
			if MayHoldCut(callsEnd, r.Pos) && slices.ContainsFunc(rewritten, inGap) {
				return true
			}
			callsEnd = max(callsEnd, r.SpanEnd())
		}
	}
	return false
}
