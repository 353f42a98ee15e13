package chart

import (
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// outlinedText is a canvas that fills the outlines of letters. gonum/plot's own text
// is blurred in a PNG once it is turned, and in a PDF is limited to Windows-1252.
type outlinedText struct {
	vg.Canvas
	buffer sfnt.Buffer
}

func (c *outlinedText) FillString(face font.Face, at vg.Point, text string) {
	em := fixed.I(int(face.Face.UnitsPerEm()))
	length := func(units fixed.Int26_6) vg.Length { return face.Font.Size * vg.Length(units) / vg.Length(em) }
	var path vg.Path
	var previous sfnt.GlyphIndex
	for _, r := range legible(text) {
		// These fail for a pair with no kerning, and otherwise only for a damaged font.
		glyph, _ := face.Face.GlyphIndex(&c.buffer, r)
		kerning, _ := face.Face.Kern(&c.buffer, previous, glyph, em, xfont.HintingNone)
		advance, _ := face.Face.GlyphAdvance(&c.buffer, glyph, em, xfont.HintingNone)
		segments, _ := face.Face.LoadGlyph(&c.buffer, glyph, em, nil)

		at.X += length(kerning)
		place := func(p fixed.Point26_6) vg.Point { return vg.Point{X: at.X + length(p.X), Y: at.Y - length(p.Y)} }
		for _, s := range segments {
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(place(s.Args[0]))
			case sfnt.SegmentOpLineTo:
				path.Line(place(s.Args[0]))
			default:
				// TrueType's curves are quadratic, and PDF has only cubic ones.
				from, control, to := path[len(path)-1].Pos, place(s.Args[0]).Scale(2), place(s.Args[1])
				path.CubeTo(from.Add(control).Scale(1./3), to.Add(control).Scale(1./3), to)
			}
		}
		if len(path) > 0 {
			c.Fill(path)
		}
		path = path[:0]
		at.X += length(advance)
		previous = glyph
	}
}
