package quantify

import (
	"math"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/regions"
)

// Curves says which series have points.
type Curves uint8

// The choices.
const (
	AllCurves Curves = iota
	OverallCurves
	NoCurves
)

// Counter makes a table from the contigs of a comparison.
type Counter struct {
	Reference *fasta.Reference
	Strata    *regions.Strata
	// Confident is the intervals of [regions.Strata.Confident].
	Confident map[string][]bed.Interval
	// IgnoredFilters is those that SEL lets through; "*" is all. With none there is no SEL.
	IgnoredFilters []string
	Curves         Curves
	// Delta is how far above a curve's last score the next must be.
	Delta float64
	// Alpha is the share that confidence intervals leave out, or 0 for no intervals.
	Alpha float64
}

// Part is what the table needs of one contig.
type Part struct {
	// Contig is its name.
	Contig string
	// kinds and scores have two elements a line: the truth's, then the query's.
	kinds   []kind
	scores  []float32
	subsets []regions.Subset
	// byFilter counts the lines with each filter, by the name of its rows.
	byFilter    map[string]histogram
	paddingSize int64
}

// Count reduces a contig to a part, and also returns the regions of its lines. It may
// be called from several goroutines.
func (c *Counter) Count(contig ga4gh.Contig) (*Part, *regions.Placement) {
	placement := c.Strata.Place(c.Reference.Sequences[contig.Name], contig, c.Confident[contig.Name])
	p := &Part{
		Contig: contig.Name, kinds: make([]kind, 0, 2*len(contig.Lines)), subsets: placement.Subsets,
		byFilter: map[string]histogram{}, paddingSize: totalLength(contig.Padding),
	}
	if c.Curves != NoCurves {
		p.scores = make([]float32, 0, 2*len(contig.Lines))
	}
	for i := range contig.Lines {
		l := &contig.Lines[i]
		truth, query := kindOf(l.TruthEntry()), kindOf(l.QueryEntry())
		if l.Filtered() {
			fails := c.countFilters(p, l, truth, query)
			truth, query = truth|fails, query|fails
		}
		p.kinds = append(p.kinds, truth, query)
		if p.scores != nil {
			p.scores = append(p.scores, scoreOf(&l.Truth), scoreOf(&l.Query))
		}
	}
	return p, placement
}

// countFilters adds a line's entries to the rows of its filters, and returns what it fails.
func (c *Counter) countFilters(p *Part, l *ga4gh.Line, truth, query kind) (fails kind) {
	for name := range l.Filters() {
		fails |= failsPass
		if slices.Contains(c.IgnoredFilters, name) || slices.Contains(c.IgnoredFilters, "*") {
			name = "SEL_IGN_" + name
		} else {
			fails |= failsSelected
		}
		// hap.py joins the keys of a row with colons, and so loses such a filter's rows.
		if strings.Contains(name, ":") {
			continue
		}
		if p.byFilter[name] == nil {
			p.byFilter[strings.Clone(name)] = histogram{}
		}
		p.byFilter[name][truth]++
		p.byFilter[name][query]++
	}
	return fails
}

func scoreOf(s *ga4gh.Side) float32 {
	if !s.HasQual || math.IsNaN(float64(s.Qual)) {
		return 0
	}
	return s.Qual
}

func totalLength(intervals []bed.Interval) (length int64) {
	for _, i := range intervals {
		length += int64(i.End) - int64(i.Start)
	}
	return length
}
