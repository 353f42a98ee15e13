package chart

import (
	"fmt"
	"html"
	"image/color"
	"strings"
)

// SVG returns the page as an element that can stand in HTML. Its texts are escaped.
func (p *Page) SVG() string {
	var out strings.Builder
	// Arial's letters are about as wide as those that the texts were measured in.
	fmt.Fprintf(&out, `<svg viewBox="0 0 %.0f %.0f" width="%.0[1]f" role="img" aria-label="%[3]s" font-family="Go, Arial, Helvetica, sans-serif">`,
		p.Width, p.Height, html.EscapeString(legible(p.Title)))
	for _, s := range p.shapes {
		out.WriteString("\n" + s.svg())
	}
	out.WriteString("\n</svg>")
	return out.String()
}

func css(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func (b box) svg() string {
	return fmt.Sprintf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, b.at.X, b.at.Y, b.width, b.height, css(b.color))
}

func (l line) svg() string {
	return fmt.Sprintf(`<path d="M%.1f %.1fL%.1f %.1f" stroke-width="%.1f" stroke="%s"/>`, l.from.X, l.from.Y, l.to.X, l.to.Y, l.width, css(l.color))
}

func (d dot) svg() string {
	return fmt.Sprintf(`<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s%02x"/>`, d.at.X, d.at.Y, d.radius, css(color.RGBA(d.color)), d.color.A)
}

func (t text) svg() string {
	extra := map[Anchor]string{Middle: ` text-anchor="middle"`, End: ` text-anchor="end"`}[t.Anchor]
	if t.Bold {
		extra += ` font-weight="bold"`
	}
	if t.Angle != 0 {
		extra += fmt.Sprintf(` transform="rotate(%.0f %.1f %.1f)"`, -t.Angle, t.at.X, t.at.Y)
	}
	return fmt.Sprintf(`<text x="%.1f" y="%.1f" font-size="%.1f" fill="%s"%s>%s</text>`,
		t.at.X, t.at.Y+baselineDrop*t.Size, t.Size, css(t.Color), extra, html.EscapeString(t.content))
}
