package taxonomic

import (
	"fmt"
	"strings"

	"github.com/truthscore/truthscore/internal/report/chart"
)

const (
	margin = 24
	// plotTop leaves room for the title.
	plotTop    = 64
	lineHeight = 19
)

func font(size float64, anchor chart.Anchor) chart.Style {
	return chart.Style{Size: size, Color: chart.Ink, Anchor: anchor}
}

func turned(style chart.Style, angle float64) chart.Style {
	style.Angle = angle
	return style
}

func axisTitle() chart.Style {
	return chart.Style{Size: 14, Bold: true, Color: chart.Ink, Anchor: chart.Middle}
}

func newFigure(width float64, title string) *chart.Page {
	page := &chart.Page{Width: width, Title: title}
	style := chart.Style{Size: 18, Bold: true, Color: chart.Ink}
	// A long title shrinks before it is cut.
	style.Size = max(11, style.Size*min(1, (width-2*margin-1)/style.Width(title)))
	page.Text(margin, margin+8, style.Fit(title, width-2*margin), style)
	return page
}

// caption writes paragraphs from y down, and ends the page below them.
func caption(page *chart.Page, y float64, paragraphs ...string) {
	style := chart.Style{Size: 13, Color: chart.Muted}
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
