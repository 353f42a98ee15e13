package taxonomic

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/truthscore/truthscore/internal/report/chart"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

const (
	margin = 24
	// plotTop leaves room for the title.
	plotTop    = 64
	lineHeight = 19
)

var (
	ink   = color.RGBA{0x1a, 0x1a, 0x1a, 0xff}
	muted = color.RGBA{0x55, 0x55, 0x55, 0xff}
	rule  = color.RGBA{0xe2, 0xe2, 0xe2, 0xff}
	white = color.RGBA{0xff, 0xff, 0xff, 0xff}
)

func font(size float64, anchor chart.Anchor) chart.Style {
	return chart.Style{Size: size, Color: ink, Anchor: anchor}
}

func turned(style chart.Style, angle float64) chart.Style {
	style.Angle = angle
	return style
}

func axisTitle() chart.Style {
	return chart.Style{Size: 14, Bold: true, Color: ink, Anchor: chart.Middle}
}

func newFigure(width float64, title string) *chart.Page {
	page := &chart.Page{Width: width, Title: title}
	style := chart.Style{Size: 18, Bold: true, Color: ink}
	page.Text(margin, margin+8, style.Fit(title, width-2*margin), style)
	return page
}

// caption writes paragraphs from y down, and ends the page below them.
func caption(page *chart.Page, y float64, paragraphs ...string) {
	style := chart.Style{Size: 13, Color: muted}
	for _, paragraph := range paragraphs {
		for _, line := range style.Wrap(paragraph, page.Width-2*margin) {
			page.Text(margin, y, line, style)
			y += lineHeight
		}
	}
	page.Height = y + margin/2
}

// decimals spells a score to the given places, with a true minus sign.
func decimals(value float64, places int) string {
	return strings.Replace(fmt.Sprintf("%.*f", places, value), "-", "−", 1)
}

// stated spells "name = 0.833".
func stated(name string, value float64) string { return name + " = " + decimals(value, 3) }

// taxonText spells a label, with its name if it has one.
func (r *Result) taxonText(label string) string {
	if label == taxon.Unclassified {
		return "unclassified (0)"
	}
	if name := r.names[label]; name != "" {
		return name + " (" + label + ")"
	}
	return label
}
