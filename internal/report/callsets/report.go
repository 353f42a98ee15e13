package callsets

import (
	"slices"

	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// maxListed is how many of the best callsets have their records in a report.
const maxListed = 100

// Report gathers a batch's results for one page. It keeps a few kilobytes of each
// callset, however many errors that has.
type Report struct {
	axis    axis
	entries []*entry
	listed  []*entry
	// ranking and sideBySide are nil unless the stream ended with them.
	ranking    *pb.Ranking
	sideBySide *SideBySide
}

type entry struct {
	Callset
	Explanation
	bins []bin
}

// NewReport starts a report on a region, which may be nil.
func NewReport(region *minos.Region) *Report {
	r := &Report{axis: axis{spans: map[string]*span{}}}
	if region != nil {
		interval := region.Interval()
		r.axis.include(region.Contig, int64(interval.Start), int64(interval.End)-1)
	}
	return r
}

// Add takes the next callset with its error records, which are not kept.
func (r *Report) Add(c Callset, records []*pb.Record) {
	e := &entry{c, Explain(c.Result, records), r.axis.bin(records)}
	r.entries = append(r.entries, e)
	r.listed = append(r.listed, e)
	if len(r.listed) > maxListed {
		r.unlistWorst()
	}
}

// Conclude takes what the stream said of the batch as a whole. Either may be nil.
func (r *Report) Conclude(ranking *pb.Ranking, sideBySide *SideBySide) {
	r.ranking, r.sideBySide = ranking, sideBySide
}

func (r *Report) unlistWorst() {
	listed := make([]Callset, len(r.listed))
	for i, e := range r.listed {
		listed[i] = e.Callset
	}
	worst := Rank(listed)[maxListed].Index
	r.listed[worst].Groups = nil
	r.listed = slices.Delete(r.listed, worst, worst+1)
}
