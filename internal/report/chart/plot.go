package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// NewPlot returns a plot with a grid, in the fonts and colours of every figure. Add
// plotters to it, then set the ranges of its axes, which they widen, and put it on a page.
func NewPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.TextStyle.Font, p.Title.TextStyle.Color, p.Title.Padding = sans(15, true), Ink, 8
	p.Legend.TextStyle.Font, p.Legend.TextStyle.Color, p.Legend.Padding = sans(13, false), Ink, 3
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = sans(14, true), Ink, 8
		axis.Tick.Label.Font, axis.Tick.Label.Color = sans(12, false), Ink
		axis.LineStyle = draw.LineStyle{Color: Muted, Width: 1}
		axis.Tick.LineStyle, axis.Tick.Length, axis.Padding = axis.LineStyle, 5, 8
	}
	line := draw.LineStyle{Color: Rule, Width: 1}
	p.Add(&plotter.Grid{Vertical: line, Horizontal: line})
	return p
}

// Plot draws a finished plot into a rectangle of the page, given from its top left
// corner. It returns the function that tells where on the page a pair of values lies.
func (p *Page) Plot(x, y, width, height float64, figure *plot.Plot) func(x, y float64) Point {
	area := vg.Rectangle{Min: Point{x, y + height}.onCanvas(), Max: Point{x + width, y}.onCanvas()}
	p.shapes = append(p.shapes, func(canvas draw.Canvas) { figure.Draw(draw.Canvas{Canvas: canvas.Canvas, Rectangle: area}) })
	data := figure.DataCanvas(draw.Canvas{Rectangle: area})
	across, up := figure.Transforms(&data)
	return func(x, y float64) Point { return Point{float64(across(x)), -float64(up(y))} }
}

// Ticks returns round values from 0 to at least highest, about the given number of
// steps apart. None is a fraction, so they suit counts.
func Ticks(highest float64, steps int) []float64 {
	rough := max(1, highest/float64(steps))
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	ticks := []float64{0, step}
	for ticks[len(ticks)-1] < highest {
		ticks = append(ticks, float64(len(ticks))*step)
	}
	return ticks
}
