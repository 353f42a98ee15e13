package comparison

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/truthscore/truthscore/internal/report/chart"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/quantify"
)

const (
	figureWidth, figureHeight = 540, 340
	// maxPlotted is about one point for each pixel of a figure's width.
	maxPlotted = 500
	// lastRecall is the share of the full recall at which the axis of thresholds ends. A
	// few very high scores would otherwise squeeze all the others into a corner.
	lastRecall = 0.05
)

// typeCurves is the figures of one type. They are empty if all calls score the same.
type typeCurves struct {
	Type                  ga4gh.Type
	TradeOff, ByThreshold template.HTML
	// BestOfAll and BestOfPass are the thresholds on all calls and on those that pass.
	BestOfAll, BestOfPass threshold
}

// threshold is the score at which a curve's F1 is highest. Score is "" if none beats keeping
// every call.
type threshold struct {
	Score string
	F1    float64
}

func bestThreshold(s *quantify.Series) threshold {
	best := threshold{F1: s.Totals.All.F1()}
	// The first point is left out because it differs from the totals by one tied call alone.
	for _, point := range plottable(s)[1:] {
		if f1 := point.Tally.F1(); f1 > best.F1 {
			best = threshold{strconv.FormatFloat(float64(point.Score), 'g', 6, 32), f1}
		}
	}
	return best
}

// drawCurves takes a type's overall series under ALL, PASS and perhaps SEL.
func drawCurves(series []*quantify.Series, field string) typeCurves {
	all, pass := series[0], series[1]
	points, title := plottable(pass), typeTitles[pass.Type]
	if len(points) < 2 || len(plottable(all)) < 2 {
		return typeCurves{Type: pass.Type}
	}
	return typeCurves{
		Type: pass.Type, BestOfAll: bestThreshold(all), BestOfPass: bestThreshold(pass),
		TradeOff:    figure(title+": precision against recall", tradeOffPlot(series)),
		ByThreshold: figure(title+": precision and recall by "+field, thresholdPlot(points, field)),
	}
}

// plottable returns the points at which precision has a value, by rising score.
func plottable(s *quantify.Series) []quantify.Point {
	points := slices.DeleteFunc(slices.Clone(s.Points), func(p quantify.Point) bool {
		return p.Tally[ga4gh.QueryTP]+p.Tally.QueryFP() == 0 || math.IsInf(float64(p.Score), 0)
	})
	slices.SortFunc(points, func(a, b quantify.Point) int { return cmp.Compare(a.Score, b.Score) })
	return points
}

// tradeOffPlot shows the end of the curves at which a threshold would be chosen: the
// fewer errors there are, the closer it looks.
func tradeOffPlot(all []*quantify.Series) *plot.Plot {
	p := newPercentPlot("Recall", "Precision")
	p.X.Tick.Marker = percentTicks{}
	p.Legend.Left = true
	pass := &all[1].Totals.All
	from := max(0, pass.Recall()-max(0.01, 3*(2-pass.Recall()-pass.Precision())))
	for i, s := range all {
		// Filters that keep the same calls share a line.
		var names []string
		for _, other := range all {
			if *other.Totals == *s.Totals {
				names = append(names, other.Filter)
			}
		}
		if names[0] != s.Filter {
			continue
		}
		whole := plotter.XY{X: s.Totals.All.Recall(), Y: s.Totals.All.Precision()}
		xys := plotter.XYs{whole}
		for _, point := range plottable(s) {
			if xys[len(xys)-1].X < from {
				break
			}
			xys = append(xys, plotter.XY{X: point.Tally.Recall(), Y: point.Tally.Precision()})
		}
		style := addLine(p, strings.Join(names, ", "), xys, i)
		p.Add(&plotter.Scatter{XYs: plotter.XYs{whole}, GlyphStyle: draw.GlyphStyle{Color: style.Color, Radius: 4, Shape: draw.CircleGlyph{}}})
	}
	p.X.Min, p.X.Max = from, 1
	p.Y.Min, p.Y.Max = max(0, p.Y.Min-max(0.0005, (1-p.Y.Min)/4)), 1
	return p
}

func thresholdPlot(points []quantify.Point, field string) *plot.Plot {
	p := newPercentPlot("Lowest "+chart.Style{Size: 14}.Fit(field, figureWidth/2)+" kept", "")
	p.Legend.Left = true
	var recall, precision plotter.XYs
	for i := range points {
		point := &points[i]
		recall = append(recall, plotter.XY{X: float64(point.Score), Y: point.Tally.Recall()})
		precision = append(precision, plotter.XY{X: float64(point.Score), Y: point.Tally.Precision()})
		if point.Tally.Recall() < lastRecall*recall[0].Y {
			break
		}
	}
	addLine(p, "Precision", precision, 4)
	addLine(p, "Recall", recall, 6)
	p.Y.Min, p.Y.Max = 0, 1
	return p
}

func newPercentPlot(xLabel, yLabel string) *plot.Plot {
	p := chart.NewPlot(xLabel, yLabel)
	p.Y.Tick.Marker = percentTicks{}
	return p
}

func addLine(p *plot.Plot, name string, xys plotter.XYs, colour int) draw.LineStyle {
	line := &plotter.Line{XYs: thin(xys), LineStyle: draw.LineStyle{Color: chart.SeriesColor(colour), Width: vg.Length(2)}}
	p.Add(line)
	p.Legend.Add(name, line)
	return line.LineStyle
}

// thin drops the points that are too close to the one before to be seen.
func thin(xys plotter.XYs) plotter.XYs {
	left, right, bottom, top := plotter.XYRange(xys)
	kept := plotter.XYs{xys[0]}
	for i, xy := range xys[1:] {
		last := kept[len(kept)-1]
		if i == len(xys)-2 || math.Abs(xy.X-last.X)*maxPlotted > right-left || math.Abs(xy.Y-last.Y)*maxPlotted > top-bottom {
			kept = append(kept, xy)
		}
	}
	return kept
}

// percentTicks labels round fractions as percentages.
type percentTicks struct{}

func (percentTicks) Ticks(from, to float64) (ticks []plot.Tick) {
	const scale = 1e6 // chart.Ticks gives whole numbers
	step := chart.Ticks((to-from)*scale, 6)[1]
	for at := math.Ceil(from*scale/step) * step; at <= to*scale; at += step {
		ticks = append(ticks, plot.Tick{Value: at / scale, Label: fmt.Sprintf("%g%%", at/(scale/100))})
	}
	return ticks
}

func figure(title string, p *plot.Plot) template.HTML {
	page := &chart.Page{Width: figureWidth, Height: figureHeight, Title: title}
	page.Plot(4, 8, figureWidth-16, figureHeight-12, p)
	return template.HTML(page.SVG())
}
