package taxonomic

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/truthscore/truthscore/internal/report/chart"
	"github.com/truthscore/truthscore/internal/report/prose"
)

const (
	scatterSide  = 580
	maxNamedDots = 12
	// minOutlierGap is how far from the diagonal a dot must be drawn to be named.
	minOutlierGap = 12
	// Past logRatio between the largest abundance and the median, most dots of a
	// linear plot would crowd its corner.
	logRatio = 30
)

// logPlusOne is a logarithmic scale that has a place for 0.
type logPlusOne struct{}

func (logPlusOne) Normalize(lowest, highest, reads float64) float64 {
	return (math.Log1p(reads) - math.Log1p(lowest)) / (math.Log1p(highest) - math.Log1p(lowest))
}

// abundancePlot returns equal axes for the true taxa, which it takes from the most
// reads to the fewest.
func abundancePlot(taxa []total) (p *plot.Plot, logarithmic bool) {
	lowest, highest := math.Inf(1), 1.0
	for _, t := range taxa {
		lowest, highest = min(lowest, float64(min(t.truth, t.called))), max(highest, float64(max(t.truth, t.called)))
	}
	logarithmic = len(taxa) > 0 && highest > logRatio*float64(taxa[len(taxa)/2].truth)
	values, scale := chart.Ticks(highest, 5), plot.Normalizer(plot.LinearScale{})
	if logarithmic {
		values, scale = nil, logPlusOne{}
		for reads := 0.0; reads <= highest; reads = max(10, 10*reads) {
			if reads <= lowest {
				values = nil // The axes start at the last round count below every dot.
			}
			values = append(values, reads)
		}
	}
	var ticks plot.ConstantTicks
	for _, reads := range values {
		ticks = append(ticks, plot.Tick{Value: reads, Label: prose.Grouped(reads)})
	}
	p = chart.NewPlot("Predicted reads, p", "True reads, n")
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max, axis.Scale, axis.Tick.Marker = values[0], max(highest, values[len(values)-1]), scale, ticks
	}
	return p, logarithmic
}

// scatter draws each true taxon's reads against the reads called as it.
func (r *Result) scatter(a *Annotator) *chart.Page {
	taxa := a.trueTaxa()
	axes, logarithmic := abundancePlot(taxa)
	page := newFigure(scatterSide+3*margin, r.atRank("Abundances called by "+a.Scores.GetAnnotator()))
	at := page.Plot(margin, plotTop, scatterSide+margin/2, scatterSide-margin/2, axes)
	low, high := at(axes.X.Min, axes.Y.Min), at(axes.X.Max, axes.Y.Max)
	page.Line(low, high, 1, chart.SeriesColor(1))
	labels := labeller{page: page, frame: image.Rect(int(low.X), int(high.Y)-8, int(page.Width)-4, int(low.Y)+6)}
	for share := 0.0; share < 1; share += 4.0 / scatterSide {
		labels.marks = append(labels.marks, square(chart.Point{X: low.X + share*(high.X-low.X), Y: low.Y + share*(high.Y-low.Y)}, 1))
	}

	radius, fill := 5.0, color.NRGBA(chart.SeriesColor(0))
	fill.A = 0xe0
	if len(taxa) > maxAxisLabels {
		radius, fill.A = 3, 0x90
	}
	type outlier struct {
		label string
		dot   chart.Point
		gap   float64
	}
	var outliers []outlier
	drawn := map[image.Rectangle]int{}
	for _, t := range taxa {
		dot := at(float64(t.called), float64(t.truth))
		// More dots on one spot would not show, and only swell the page.
		if spot := square(dot, radius); drawn[spot] < 4 {
			drawn[spot]++
			page.Dot(dot, radius, fill)
			labels.marks = append(labels.marks, spot)
		}
		if gap := math.Abs(dot.X-at(float64(t.truth), float64(t.truth)).X) / math.Sqrt2; gap >= minOutlierGap {
			outliers = append(outliers, outlier{t.label, dot, gap})
		}
	}
	slices.SortStableFunc(outliers, func(x, y outlier) int { return cmp.Compare(y.gap, x.gap) })
	for _, o := range outliers[:min(len(outliers), maxNamedDots)] {
		labels.label(o.dot, radius, r.taxonName(o.label, font(11, chart.Start)))
	}

	notes := "Each dot is a true taxon t (" + prose.Grouped(len(taxa)) + " in all): n is its reads, and p all reads predicted to be t, rightly or not. The line is y = x."
	if logarithmic {
		notes += " Both axes are log10(reads + 1)."
	}
	if len(outliers) > 0 {
		notes += " The taxa furthest from the line are named where there is room."
	}
	if r.Summary.GetEqualAbundances() {
		notes += " All n are equal, so R² is 0 by convention."
	}
	caption(page, plotTop+scatterSide+16, r.atRank("Scores")+": "+stated("R² (current)", a.Scores.GetR2())+", from R² = 1 − Σ(p − n)² / Σ(n − mean n)².", notes)
	return page
}
