// Package chart is a page of boxes, lines, dots and text, which renders as PNG or
// as SVG.
//
// Units are CSS pixels, from the top left. Plotting libraries are avoided because
// they parse fonts as the program starts, whatever it was started for.
package chart

import (
	"image/color"
	"math"
)

// Page is a drawing on white. Later shapes cover earlier ones.
type Page struct {
	Width, Height float64
	// Title describes the drawing to those who cannot see it.
	Title  string
	shapes []shape
}

type shape interface {
	paint(*canvas)
	svg() string
}

// Point is a place on a page.
type Point struct{ X, Y float64 }

// Anchor is the share of a text's width that comes before its place.
type Anchor float64

// The places by which a text can be held.
const (
	Start  Anchor = 0
	Middle Anchor = 0.5
	End    Anchor = 1
)

// Style is how a text looks.
type Style struct {
	Size   float64
	Bold   bool
	Color  color.RGBA
	Anchor Anchor
	// Angle turns the text about its place, in degrees against the clock.
	Angle float64
}

type (
	box struct {
		at            Point
		width, height float64
		color         color.RGBA
	}
	line struct {
		from, to Point
		width    float64
		color    color.RGBA
	}
	dot struct {
		at     Point
		radius float64
		color  color.NRGBA
	}
	text struct {
		at      Point
		content string
		Style
	}
)

// RGB returns the colour that CSS writes as #rrggbb.
func RGB(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// Mix returns the colour that lies a share of the way between two.
func Mix(from, to color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + (float64(b)-float64(a))*share)) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
}

// Box fills a rectangle from its top left corner. Its edges are sharp.
func (p *Page) Box(x, y, width, height float64, c color.RGBA) {
	p.shapes = append(p.shapes, box{Point{x, y}, width, height, c})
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
	if from != to {
		p.shapes = append(p.shapes, line{from, to, width, c})
	}
}

// Dot fills a circle, which may be translucent.
func (p *Page) Dot(at Point, radius float64, c color.NRGBA) {
	p.shapes = append(p.shapes, dot{at, radius, c})
}

// Text writes one line, with the middle of its capitals at the height of y.
func (p *Page) Text(x, y float64, content string, style Style) {
	p.shapes = append(p.shapes, text{Point{x, y}, legible(content), style})
}

// baselineDrop is half the height of a capital, as a share of the font's size.
const baselineDrop = 0.36

// Ticks returns round values from 0 to at least highest, about the given number of
// steps apart. None is a fraction.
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
