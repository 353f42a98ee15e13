package taxonomic

import (
	"image/color"
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/report/chart"
)

const (
	barWidth     = 16
	groupGap     = 30
	groupsInRow  = 6
	barsLeft     = margin + 50
	unitHeight   = 280 // from a score of 0 to 1
	minBarsWidth = 640
)

// barColor orders the series' colours so that neighbours differ in lightness too.
func barColor(i int) color.RGBA { return chart.SeriesColor([]int{0, 5, 2, 3, 1, 6, 4, 7}[i]) }

// scoresFigure draws a group of bars for each annotator, in rows if there are many.
func (r *Result) scoresFigure() *chart.Page {
	rows := max(1, (len(r.Annotators)+groupsInRow-1)/groupsInRow)
	inRow := max(1, (len(r.Annotators)+rows-1)/rows)
	width := max(minBarsWidth, barsLeft+float64(inRow*(len(Headlines)*barWidth+groupGap))+margin)
	page := newFigure(width, r.Title())
	if !r.HasScores() {
		caption(page, plotTop, "No read has a true taxid, so there are no scores.")
		return page
	}

	lowest := 0.0
	for _, a := range r.Annotators {
		lowest = min(lowest, a.Scores.GetR2())
	}
	// R² has no floor, and following it down would flatten all other bars.
	axis := barAxis{top: legend(page) + 50, floor: max(-0.6, math.Floor(lowest*5)/5), pitch: (width - barsLeft - margin) / float64(inRow)}
	for row := range slices.Chunk(r.Annotators, inRow) {
		axis.draw(page, row)
		axis.top = axis.y(axis.floor) + 100
	}

	text := r.atRank("Scores") + " over " + r.Scope() + ". Macro averages count unclassified and other as classes. " +
		"R² compares abundances. Purity is how well the calls on each true taxon agree, on whatever name."
	if lowest < axis.floor {
		text += " A broken bar runs below the axis."
	}
	if r.Summary.GetEqualAbundances() {
		text += " R² is 0 because all true abundances are equal."
	}
	caption(page, axis.top-30, text)
	return page
}

// legend returns the height at which it ends.
func legend(page *chart.Page) float64 {
	style := font(13, chart.Start)
	x, y := float64(barsLeft), float64(plotTop)
	for i, h := range Headlines {
		width := 18 + style.Width(h.Name)
		if x+width > page.Width-margin {
			x, y = barsLeft, y+lineHeight+2
		}
		page.Box(x, y-6, 12, 12, barColor(i))
		page.Text(x+18, y, h.Name, style)
		x += width + 16
	}
	return y + 6
}

// barAxis is one row of groups.
type barAxis struct {
	top   float64 // where a score is 1
	floor float64 // the lowest score shown
	pitch float64 // from one group to the next
}

func (b barAxis) y(score float64) float64 { return b.top + (1-score)*unitHeight }

func (b barAxis) draw(page *chart.Page, row []*Annotator) {
	width := b.pitch * float64(len(row))
	for fifth := int(math.Round(b.floor * 5)); fifth <= 5; fifth++ {
		score := float64(fifth) / 5
		page.Box(barsLeft, b.y(score)-0.5, width, 1, chart.Rule)
		page.Text(barsLeft-8, b.y(score), decimals(score, 1), font(12, chart.End))
	}
	page.Text(margin+6, b.y((1+b.floor)/2), "Score", turned(axisTitle(), 90))

	// With few annotators there is room for wider bars.
	bar := min(2*barWidth, (b.pitch-groupGap)/float64(len(Headlines)))
	for i, a := range row {
		middle := barsLeft + b.pitch*(float64(i)+0.5)
		for j, h := range Headlines {
			score := h.Of(a.Scores)
			x := middle + bar*(float64(j)-float64(len(Headlines))/2)
			top, bottom := b.y(max(score, 0)), b.y(max(min(score, 0), b.floor))
			page.Box(x+1, top, bar-2, bottom-top, barColor(j))
			if score < b.floor {
				page.Line(chart.Point{X: x, Y: bottom - 10}, chart.Point{X: x + bar, Y: bottom - 18}, 3, chart.White)
			}
			page.Text(x+bar/2, top-4, decimals(score, 3), turned(font(11, chart.Start), 90))
		}
		name := font(14, chart.Middle)
		for line, text := range name.Wrap(name.Fit(a.Scores.GetAnnotator(), 1.8*b.pitch), b.pitch-10) {
			page.Text(middle, b.y(b.floor)+18+16*float64(line), text, name)
		}
	}
	page.Box(barsLeft, b.y(0)-0.5, width, 1, chart.Ink)
}
