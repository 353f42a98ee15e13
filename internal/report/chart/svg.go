package chart

import (
	"fmt"
	"html"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// SVG returns the page as an element that can stand in HTML. Its texts are escaped.
//
// vgsvg's root has no title and is sized in points, so it is replaced. Its texts name a
// font that few readers have, so they get others to fall back on, and the width that any
// of them must keep to.
func (p *Page) SVG() string {
	width, height := p.size()
	canvas := vgsvg.New(width, height)
	texts := &measuredText{Canvas: canvas}
	p.drawOn(texts)
	var document, out strings.Builder
	_, _ = canvas.WriteTo(&document) // A Builder takes all that it is given.
	_, shapes, _ := strings.Cut(document.String(), "<g ")
	shapes = strings.ReplaceAll(shapes, `style="font-family:Liberation Sans;`, `style="`)

	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %.0f" width="%.0[1]f" role="img" aria-label="%[3]s" `+
		`font-family="Liberation Sans, Arial, Helvetica, sans-serif" xml:space="preserve"><g `, width, height, html.EscapeString(legible(p.Title)))
	for _, length := range texts.widths {
		var before string
		before, shapes, _ = strings.Cut(shapes, "<text ")
		fmt.Fprintf(&out, `%s<text textLength="%.1f" lengthAdjust="spacingAndGlyphs" `, before, length)
	}
	return out.String() + shapes
}

// measuredText is a canvas that notes the width of each text, and keeps control
// characters out of a plot's labels.
type measuredText struct {
	vg.Canvas
	widths []vg.Length
}

func (c *measuredText) FillString(face font.Face, at vg.Point, text string) {
	text = legible(text)
	c.widths = append(c.widths, face.Width(text))
	c.Canvas.FillString(face, at, text)
}
