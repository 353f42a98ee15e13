package callsets

import (
	"html/template"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/truthscore/truthscore/internal/report/chart"
)

// sweepFigure is the curves of the best few callsets or configs.
type sweepFigure struct {
	SVG    template.HTML
	Curves []drawnCurve
	// More counts the curves that are not drawn.
	More int
}

type drawnCurve struct {
	Curve
	Color color.RGBA
}

// drawable reports whether an axis can span the thresholds, which come from the user's file.
func (c Curve) drawable() bool {
	const largest = 1e15
	return c.points[0].threshold > -largest && c.points[len(c.points)-1].threshold < largest
}

// drawSweeps takes curves best first. It returns nil if none has a score.
func drawSweeps(curves []Curve, yLabel string) *sweepFigure {
	const width, height, margin, lineWidth, peakRadius = 760, 380, 12, 2, 4.5
	curves = slices.DeleteFunc(curves, func(c Curve) bool { return c.peak() < 0 || !c.drawable() })
	if len(curves) == 0 {
		return nil
	}
	figure := &sweepFigure{More: max(0, len(curves)-chart.SeriesColors)}
	curves = curves[:len(curves)-figure.More]
	floor, ceiling := scoreRange(curves)
	p := chart.NewPlot("Lowest "+curves[0].Field+" kept", yLabel)
	for i, c := range curves {
		figure.Curves = append(figure.Curves, drawnCurve{c, chart.SeriesColor(i)})
		line := &plotter.Line{XYs: c.until(floor)}
		line.Color, line.Width = chart.SeriesColor(i), lineWidth
		p.Add(line)
	}
	p.Y.Min, p.Y.Max = floor, ceiling
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks)
	page := &chart.Page{Width: width, Height: height, Title: yLabel + " at each cut-off"}
	at := page.Plot(margin, margin, width-2*margin, height-2*margin, p)
	for _, c := range figure.Curves {
		peak := c.points[c.peak()]
		page.Dot(at(peak.threshold, peak.score), peakRadius, color.NRGBA(c.Color))
	}
	figure.SVG = template.HTML(page.SVG()) //nolint:gosec // The page escapes its texts.
	return figure
}

// roundTicks labels an axis at multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const steps = 8
	// chart.Ticks gives no fractions, so it is asked in a smaller unit.
	unit := math.Pow(10, math.Floor(math.Log10(high-low))-2)
	step := chart.Ticks((high-low)/unit, steps)[1] * unit
	for i := range steps + 1 {
		if value := (math.Ceil(low/step) + float64(i)) * step; value <= high {
			ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 8, 64)})
		}
	}
	return ticks
}

// scoreRange shows the curves from their start to a little past their peaks. Further
// on they all fall towards 0, which would flatten the part that matters.
func scoreRange(curves []Curve) (floor, ceiling float64) {
	floor = 100
	for _, c := range curves {
		for _, p := range c.points[:c.peak()+1] {
			if !math.IsNaN(p.score) {
				floor, ceiling = min(floor, p.score), max(ceiling, p.score)
			}
		}
	}
	span := max(1, ceiling-floor)
	return max(0, floor-span/2), ceiling + span/10
}

// until returns the points that have a score, as far as the first after the peak that
// is below floor.
func (c Curve) until(floor float64) (points plotter.XYs) {
	peak := c.peak()
	for i, p := range c.points {
		if !math.IsNaN(p.score) {
			points = append(points, plotter.XY{X: p.threshold, Y: p.score})
		}
		if i > peak && p.score < floor {
			break
		}
	}
	return points
}
