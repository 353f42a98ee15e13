package chart

import "gonum.org/v1/plot/vg/draw"

const (
	keyLineHeight = 22
	keyIndent     = 18
	maxKeyText    = 360
)

var keyStyle = Style{Size: 13, Color: Ink}

// Marker returns the mark of the i-th series. Marks differ in shape as well as in
// colour, so that they survive printing in grey.
func Marker(i int) draw.GlyphStyle {
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}
	return draw.GlyphStyle{Color: SeriesColor(i), Radius: 5.5, Shape: shapes[i%len(shapes)]}
}

// KeyWidth returns how wide [Page.Key] would be.
func KeyWidth(names []string) (width float64) {
	for _, name := range names {
		width = max(width, keyIndent+min(keyStyle.Width(name), maxKeyText))
	}
	return width
}

// Key lists the series' names beside their markers, outside any plot so that it hides
// no data. It returns the height at which it ends.
func (p *Page) Key(x, y float64, names []string) float64 {
	for i, name := range names {
		at := Point{x + 6, y}.onCanvas()
		p.shapes = append(p.shapes, func(canvas draw.Canvas) { canvas.DrawGlyphNoClip(Marker(i), at) })
		for _, line := range keyStyle.Wrap(name, maxKeyText) {
			p.Text(x+keyIndent, y, line, keyStyle)
			y += keyLineHeight
		}
	}
	return y
}
