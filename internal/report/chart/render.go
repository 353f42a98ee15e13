package chart

import (
	"image/png"
	"io"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
)

const (
	// pixelsPerUnit makes a page 900 wide six inches at 300 dots per inch.
	pixelsPerUnit = 2
	// maxPixels bounds the memory of a very long page, which is drawn smaller.
	maxPixels = 24 << 20
)

// Format is a kind of file that a page can be written as.
type Format struct {
	// Extension ends the file's name, and starts with a dot.
	Extension string
	Write     func(*Page, io.Writer) error
}

// Formats returns PNG, SVG and PDF.
func Formats() []Format {
	return []Format{{".png", (*Page).WritePNG}, {".svg", (*Page).WriteSVG}, {".pdf", (*Page).WritePDF}}
}

// size takes one of the page's units for one point.
func (p *Page) size() (width, height vg.Length) {
	return vg.Length(math.Ceil(p.Width)), vg.Length(math.Ceil(p.Height))
}

func (p *Page) drawOn(target vg.Canvas) {
	width, height := p.size()
	target.Push()
	defer target.Pop()
	target.Translate(vg.Point{Y: height})
	canvas := draw.Canvas{Canvas: target, Rectangle: vg.Rectangle{Min: vg.Point{Y: -height}, Max: vg.Point{X: width}}}
	for _, shape := range p.shapes {
		shape(canvas)
	}
}

// WritePNG writes the page as a picture.
func (p *Page) WritePNG(w io.Writer) error {
	scale := min(pixelsPerUnit, math.Sqrt(maxPixels/(p.Width*p.Height)))
	canvas := vgimg.NewWith(vgimg.UseWH(p.size()), vgimg.UseDPI(int(scale*vg.Inch.Points())))
	p.drawOn(&outlinedText{Canvas: canvas})
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, canvas.Image())
}

// WritePDF writes the page as a document that needs no font.
func (p *Page) WritePDF(w io.Writer) error {
	canvas := vgpdf.New(p.size())
	p.drawOn(&outlinedText{Canvas: canvas})
	_, err := canvas.WriteTo(w)
	return err
}

// WriteSVG writes the page as a drawing whose texts can be edited.
func (p *Page) WriteSVG(w io.Writer) error {
	_, err := io.WriteString(w, p.SVG())
	return err
}
