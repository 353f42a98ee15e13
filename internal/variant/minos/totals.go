package minos

import (
	"math"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Totals are the counts of any set of lines. They add up and subtract, so a callset
// can be scored with some of its lines repeated, replaced or left out.
type Totals struct {
	tally Tally
	rows  ga4gh.Counts
}

// Count adds lines of one contig, which must be in order.
func (t *Totals) Count(contig ga4gh.Contig, targets *Targets) {
	t.rows.Count(contig.Lines)
	for site := range targets.Sites(contig) {
		t.tally.count(site)
	}
}

// Add adds other weight times. A weight of -1 takes it out.
func (t *Totals) Add(other *Totals, weight int) {
	t.tally.add(&other.tally, weight)
	t.rows.Add(&other.rows, weight)
}

// Comparison returns the comparison that has these totals.
func (t *Totals) Comparison(targets *Targets) Comparison {
	return Comparison{Summary: t.rows.Summary(), Tally: t.tally, Targets: targets.Count}
}

// formula returns what the settings' formula makes of a comparison, or NaN if it has
// no answer. Nothing is withheld: that is decided on the callset as it is.
func (c Comparison) formula(settings Settings) float64 {
	m := NewMetrics(&c, settings.OvercallStrict)
	if settings.Version != V2 {
		return ScoreV1(&m).Score
	}
	v2, err := ScoreV2(&m, c.Tally.Classes(settings.Zygosity()))
	if err != nil {
		return math.NaN()
	}
	return v2.Score
}

// Worth returns the points that a callset with these totals would gain if one of its
// errors alone were mended: the miss at a site found, or its false call not made.
// It is 0 if the formula has no answer.
func (t *Totals) Worth(site Site, cause string, targets *Targets, settings Settings) float64 {
	var before Totals
	before.countSite(site)
	after := *t
	after.Add(&before, -1)

	rest := *site.Line
	if cause == Misses {
		found := ga4gh.Line{Ref: rest.Ref, Alt: rest.Alt, Truth: rest.Truth}
		found.Truth.Decision = ga4gh.TP
		found.Query = found.Truth
		after.countSite(Site{Line: &found, TruthAtTarget: site.TruthAtTarget})
		rest.Truth.Decision = ga4gh.Absent
	} else {
		rest.Query.Decision = ga4gh.Absent
	}
	site.Line = &rest
	after.countSite(site)
	if gain := after.Comparison(targets).formula(settings) - t.Comparison(targets).formula(settings); !math.IsNaN(gain) {
		return gain
	}
	return 0
}

func (t *Totals) countSite(site Site) {
	t.rows.Count([]ga4gh.Line{*site.Line})
	t.tally.count(site)
}
