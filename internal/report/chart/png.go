package chart

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"slices"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/vector"
)

const (
	// pixelsPerUnit makes a page 900 wide six inches at 300 dots per inch.
	pixelsPerUnit = 2
	// maxPixels bounds the memory of a very long page, which is drawn smaller.
	maxPixels = 64 << 20
)

// WritePNG renders the page. Opaque colours are exact, if there are under 256.
func (p *Page) WritePNG(w io.Writer) error {
	c := &canvas{scale: min(pixelsPerUnit, math.Sqrt(maxPixels/(p.Width*p.Height))), palette: newPalette(RGB(0xffffff))}
	c.image = image.NewPaletted(image.Rect(0, 0, c.pixel(p.Width), c.pixel(p.Height)), nil)
	for _, s := range p.shapes { // before smoothed edges take up the room
		switch s := s.(type) {
		case box:
			c.palette.solid(s.color)
		case line:
			c.palette.solid(s.color)
		case text:
			c.palette.solid(s.Color)
		}
	}
	for _, s := range p.shapes {
		s.paint(c)
	}
	for _, entry := range c.palette.colors {
		c.image.Palette = append(c.image.Palette, entry)
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, c.image)
}

// canvas fills outlines, which it takes in the page's units.
type canvas struct {
	image      *image.Paletted
	palette    *palette
	scale      float64
	outline    []segment
	rasterizer vector.Rasterizer
	coverage   []uint8
}

// segment starts a contour, or goes on to a point by way of a control point. A
// straight one is its own control.
type segment struct {
	starts      bool
	control, to Point
}

func (c *canvas) pixel(length float64) int { return int(math.Round(length * c.scale)) }

func (c *canvas) moveTo(p Point)           { c.outline = append(c.outline, segment{true, p, p}) }
func (c *canvas) curveTo(control, p Point) { c.outline = append(c.outline, segment{false, control, p}) }
func (c *canvas) lineTo(p Point)           { c.curveTo(p, p) }

// fill paints the outline and forgets it. Only its bounding box is rasterised.
func (c *canvas) fill(ink color.NRGBA) {
	var bounds image.Rectangle
	for _, s := range c.outline {
		for _, p := range []Point{s.control, s.to} {
			x, y := c.pixel(p.X), c.pixel(p.Y)
			bounds = bounds.Union(image.Rect(x-1, y-1, x+1, y+1))
		}
	}
	outline := c.outline
	c.outline = c.outline[:0]
	if bounds = bounds.Intersect(c.image.Rect); bounds.Empty() {
		return
	}
	local := func(p Point) (x, y float32) {
		return float32(p.X*c.scale - float64(bounds.Min.X)), float32(p.Y*c.scale - float64(bounds.Min.Y))
	}
	r := &c.rasterizer
	r.Reset(bounds.Dx(), bounds.Dy())
	for _, s := range outline {
		x, y := local(s.to)
		switch {
		case s.starts:
			r.ClosePath()
			r.MoveTo(x, y)
		case s.control == s.to:
			r.LineTo(x, y)
		default:
			controlX, controlY := local(s.control)
			r.QuadTo(controlX, controlY, x, y)
		}
	}
	r.ClosePath()
	size := bounds.Dx() * bounds.Dy()
	c.coverage = slices.Grow(c.coverage[:0], size)[:size]
	r.DrawOp = draw.Src
	r.Draw(&image.Alpha{Pix: c.coverage, Stride: bounds.Dx(), Rect: r.Bounds()}, r.Bounds(), image.Opaque, image.Point{})
	c.blend(bounds, ink)
}

// blend lays ink over an area, as far as the coverage goes.
func (c *canvas) blend(area image.Rectangle, ink color.NRGBA) {
	const full = 0xff * 0xff
	over := c.palette.blender(color.RGBA{ink.R, ink.G, ink.B, 0xff})
	for y := range area.Dy() {
		row := c.row(area, area.Min.Y+y)
		for x, covered := range c.coverage[y*len(row):][:len(row)] {
			if opacity := (int(covered)*int(ink.A)*opacities + full/2) / full; opacity > 0 {
				row[x] = over(row[x], opacity)
			}
		}
	}
}

func (c *canvas) row(area image.Rectangle, y int) []uint8 {
	return c.image.Pix[c.image.PixOffset(area.Min.X, y):][:area.Dx()]
}

func (b box) paint(c *canvas) {
	area := image.Rect(c.pixel(b.at.X), c.pixel(b.at.Y), c.pixel(b.at.X+b.width), c.pixel(b.at.Y+b.height)).Intersect(c.image.Rect)
	index := c.palette.solid(b.color)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := c.row(area, y)
		for x := range row {
			row[x] = index
		}
	}
}

func (l line) paint(c *canvas) {
	dx, dy := l.to.X-l.from.X, l.to.Y-l.from.Y
	half := l.width / 2 / math.Hypot(dx, dy)
	acrossX, acrossY := -dy*half, dx*half
	c.moveTo(Point{l.from.X + acrossX, l.from.Y + acrossY})
	c.lineTo(Point{l.to.X + acrossX, l.to.Y + acrossY})
	c.lineTo(Point{l.to.X - acrossX, l.to.Y - acrossY})
	c.lineTo(Point{l.from.X - acrossX, l.from.Y - acrossY})
	c.fill(color.NRGBA(l.color))
}

func (d dot) paint(c *canvas) {
	const sides = 24
	c.moveTo(Point{d.at.X + d.radius, d.at.Y})
	for i := 1; i < sides; i++ {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		c.lineTo(Point{d.at.X + d.radius*cos, d.at.Y + d.radius*sin})
	}
	c.fill(d.color)
}

func (t text) paint(c *canvas) {
	sin, cos := math.Sincos(t.Angle * math.Pi / 180)
	pen := -float64(t.Anchor) * t.Width(t.content)
	for _, r := range t.content {
		g := t.glyph(r)
		for _, s := range g.outline {
			var points [2]Point
			for i := range points {
				x, y := pen+ems(s.Args[i].X)*t.Size, (ems(s.Args[i].Y)+baselineDrop)*t.Size
				points[i] = Point{t.at.X + x*cos + y*sin, t.at.Y - x*sin + y*cos}
			}
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				c.moveTo(points[0])
			case sfnt.SegmentOpLineTo:
				c.lineTo(points[0])
			default: // TrueType has no cubic curves
				c.curveTo(points[0], points[1])
			}
		}
		c.fill(color.NRGBA(t.Color))
		pen += g.advance * t.Size
	}
}
