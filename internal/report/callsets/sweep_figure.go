package callsets

import (
	"html/template"
	"image/color"
	"math"
	"slices"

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

// drawSweeps takes curves best first. It returns nil if none has a score.
func drawSweeps(curves []Curve, yLabel string) *sweepFigure {
	const width, height, margin, lineWidth, peakRadius = 760, 380, 12, 2, 4.5
	curves = slices.DeleteFunc(curves, func(c Curve) bool { return c.peak() < 0 })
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
	page := &chart.Page{Width: width, Height: height, Title: yLabel + " at each cut-off"}
	at := page.Plot(margin, margin, width-2*margin, height-2*margin, p)
	for _, c := range figure.Curves {
		peak := c.points[c.peak()]
		page.Dot(at(peak.threshold, peak.score), peakRadius, color.NRGBA(c.Color))
	}
	figure.SVG = template.HTML(page.SVG()) //nolint:gosec // The page escapes its texts.
	return figure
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
