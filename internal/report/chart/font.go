package chart

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// emUnits is the size at which outlines are loaded, before they are scaled.
const emUnits = 1024

// glyph is measured in ems.
type glyph struct {
	outline sfnt.Segments
	advance float64
}

// typeface is one of the Go fonts, which cover Latin, Greek and Cyrillic.
type typeface struct {
	font   *sfnt.Font
	glyphs sync.Map // rune to glyph
}

var regular, bold = embedded(&goregular.TTF), embedded(&gobold.TTF)

func embedded(ttf *[]byte) func() *typeface {
	return sync.OnceValue(func() *typeface {
		parsed, err := sfnt.Parse(*ttf)
		if err != nil {
			panic(err) // the font is part of the program
		}
		return &typeface{font: parsed}
	})
}

// glyph returns a box for a rune that the font lacks.
func (s Style) glyph(r rune) glyph {
	face := regular
	if s.Bold {
		face = bold
	}
	t := face()
	if cached, ok := t.glyphs.Load(r); ok {
		return cached.(glyph)
	}
	// These fail only for a damaged font, and then leave a blank.
	index, _ := t.font.GlyphIndex(nil, r)
	outline, _ := t.font.LoadGlyph(nil, index, fixed.I(emUnits), nil)
	advance, _ := t.font.GlyphAdvance(nil, index, fixed.I(emUnits), font.HintingNone)
	g := glyph{outline, ems(advance)}
	t.glyphs.Store(r, g)
	return g
}

func ems(length fixed.Int26_6) float64 { return float64(length) / float64(fixed.I(emUnits)) }

// legible puts a space for each rune that has no shape.
func legible(content string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, content)
}

// Width returns how wide a text is in this style.
func (s Style) Width(content string) float64 {
	width := 0.0
	for _, r := range legible(content) {
		width += s.glyph(r).advance
	}
	return width * s.Size
}

// Fit shortens a text that is wider than width. It cuts from the middle, because
// ids and the names of runs differ at their ends.
func (s Style) Fit(content string, width float64) string {
	if s.Width(content) <= width {
		return content
	}
	runes, fitted := []rune(content), "…"
	for kept := 1; kept < len(runes); kept++ {
		tail := kept * 2 / 5
		longer := string(runes[:kept-tail]) + "…" + string(runes[len(runes)-tail:])
		if s.Width(longer) > width {
			break
		}
		fitted = longer
	}
	return fitted
}

// Wrap breaks a text at spaces into lines no wider than width.
func (s Style) Wrap(content string, width float64) []string {
	var lines []string
	for word := range strings.SplitSeq(content, " ") {
		if last := len(lines) - 1; last >= 0 && s.Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, s.Fit(word, width))
		}
	}
	return lines
}
