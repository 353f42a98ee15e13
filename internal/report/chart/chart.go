// Package chart lays out figures, and has gonum/plot render them as PNG, SVG or PDF.
//
// A [Page] holds plots, and the boxes, lines, dots and text around them. Its units
// are CSS pixels, from the top left.
package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Page is a drawing on white. Later shapes cover earlier ones.
type Page struct {
	Width, Height float64
	// Title describes the drawing to those who cannot see it.
	Title string
	// shapes are kept until the page is rendered, since its height may not be known
	// before. They draw on a canvas whose origin is the page's top left corner.
	shapes []func(draw.Canvas)
}

// Point is a place on a page.
type Point struct{ X, Y float64 }

// onCanvas turns the y axis, which points up on a canvas.
func (p Point) onCanvas() vg.Point { return vg.Point{X: vg.Length(p.X), Y: vg.Length(-p.Y)} }

// Box fills a rectangle from its top left corner. Its edges are sharp.
func (p *Page) Box(x, y, width, height float64, c color.RGBA) {
	snap := func(length float64) float64 { return math.Round(length*pixelsPerUnit) / pixelsPerUnit }
	area := vg.Rectangle{Min: Point{snap(x), snap(y + height)}.onCanvas(), Max: Point{snap(x + width), snap(y)}.onCanvas()}
	p.shapes = append(p.shapes, func(canvas draw.Canvas) {
		canvas.SetColor(c)
		canvas.Fill(area.Path())
	})
}

// Frame outlines a rectangle, on the inside.
func (p *Page) Frame(x, y, width, height, stroke float64, c color.RGBA) {
	p.Box(x, y, width, stroke, c)
	p.Box(x, y+height-stroke, width, stroke, c)
	p.Box(x, y, stroke, height, c)
	p.Box(x+width-stroke, y, stroke, height, c)
}

// Line draws a line at any angle.
func (p *Page) Line(from, to Point, width float64, c color.RGBA) {
	p.shapes = append(p.shapes, func(canvas draw.Canvas) {
		canvas.StrokeLines(draw.LineStyle{Color: c, Width: vg.Length(width)}, []vg.Point{from.onCanvas(), to.onCanvas()})
	})
}

// Dot fills a circle, which may be translucent.
func (p *Page) Dot(at Point, radius float64, c color.NRGBA) {
	p.shapes = append(p.shapes, func(canvas draw.Canvas) {
		canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: c, Radius: vg.Length(radius), Shape: draw.CircleGlyph{}}, at.onCanvas())
	})
}
