package chart

import (
	"image/color"
	"math"
	"sort"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// baselineDrop is half the height of a capital, as a share of the font's size.
const baselineDrop = 0.35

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
	Size  float64
	Bold  bool
	Color color.RGBA
	// Italics is how many bytes at the start of the text are in italics.
	Italics int
	Anchor  Anchor
	// Angle turns the text about its place, in degrees against the clock.
	Angle float64
}

// sans returns Liberation Sans, which has Latin, Greek and Cyrillic letters as wide
// as those of Arial and Helvetica.
func sans(size float64, bold bool) font.Font {
	f := font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Length(size)}
	if bold {
		f.Weight = xfont.WeightBold
	}
	return f
}

// run is a part of a text in one face.
type run struct {
	face font.Face
	text string
}

func (s Style) runs(content string) (runs []run) {
	upright := sans(s.Size, s.Bold)
	italic, cut := upright, min(s.Italics, len(content))
	italic.Style = xfont.StyleItalic
	if cut > 0 {
		runs = append(runs, run{font.DefaultCache.Lookup(italic, italic.Size), legible(content[:cut])})
	}
	if cut < len(content) {
		runs = append(runs, run{font.DefaultCache.Lookup(upright, upright.Size), legible(content[cut:])})
	}
	return runs
}

// legible puts a space for each rune that has no shape. XML forbids some of them.
func legible(content string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, content)
}

// Text writes one line, with the middle of its capitals at the height of y.
func (p *Page) Text(x, y float64, content string, style Style) {
	start := vg.Point{X: vg.Length(-float64(style.Anchor) * style.Width(content)), Y: vg.Length(-baselineDrop * style.Size)}
	p.shapes = append(p.shapes, func(canvas draw.Canvas) {
		pen := start.Add(Point{x, y}.onCanvas())
		if style.Angle != 0 {
			canvas.Push()
			defer canvas.Pop()
			canvas.Translate(Point{x, y}.onCanvas())
			canvas.Rotate(style.Angle * math.Pi / 180)
			pen = start
		}
		canvas.SetColor(style.Color)
		for _, r := range style.runs(content) {
			canvas.FillString(r.face, pen, r.text)
			pen.X += r.face.Width(r.text)
		}
	})
}

// Width returns how wide a text is in this style.
func (s Style) Width(content string) (width float64) {
	for _, r := range s.runs(content) {
		width += float64(r.face.Width(r.text))
	}
	return width
}

// Fit cuts the end off a text that is wider than width.
func (s Style) Fit(content string, width float64) string {
	if s.Width(content) <= width {
		return content
	}
	return content[:s.fitting(content, width-s.Width("…"))] + "…"
}

// fitting returns the length of the longest start of a text that is no wider than
// width, and at least that of its first rune.
func (s Style) fitting(content string, width float64) int {
	runes := []rune(content)
	count := sort.Search(len(runes), func(last int) bool { return s.Width(string(runes[:last+1])) > width })
	for offset := range content {
		if count <= 0 && offset > 0 {
			return offset
		}
		count--
	}
	return len(content)
}

// Wrap breaks a text into lines no wider than width: at spaces, and inside a word
// that no line could hold.
func (s Style) Wrap(content string, width float64) (lines []string) {
	for word := range strings.SplitSeq(content, " ") {
		if last := len(lines) - 1; last >= 0 && s.Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
			continue
		}
		for word != "" {
			cut := s.fitting(word, width)
			lines, word = append(lines, word[:cut]), word[cut:]
		}
	}
	return lines
}
