package taxonomic

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/report/chart"
	"github.com/truthscore/truthscore/internal/report/prose"
)

const (
	maxAxisLabels   = 40
	minHeatmapWidth = 640
	colorBarRoom    = 130
	shades          = 64
)

// grid is the cells of a heatmap.
type grid struct {
	truths, calls   []string // across and down
	left, top, cell float64
}

func (g grid) right() float64  { return g.left + g.cell*float64(len(g.truths)) }
func (g grid) bottom() float64 { return g.top + g.cell*float64(len(g.calls)) }

// heatmap draws the confusion matrix of the collapsed calls.
func (r *Result) heatmap(a *Annotator) *chart.Page {
	taxa, calls := a.trueTaxa(), a.totals()
	g := grid{top: plotTop}
	// Both axes have the same taxa, so that right calls form a diagonal. The calls
	// that are no true taxon, 0 and other, come last.
	others := calls[len(taxa):]
	for _, t := range taxa[:min(len(taxa), maxAxisLabels-len(others))] {
		g.truths = append(g.truths, t.label)
	}
	g.calls = slices.Clone(g.truths)
	for _, t := range others {
		g.calls = append(g.calls, t.label)
	}
	g.cell = min(88, max(17, math.Floor(520/float64(max(len(g.truths), len(g.calls))))))

	style := font(min(14, g.cell*0.7), chart.End)
	names, downWidth := r.axisNames(g.calls, style)
	_, acrossWidth := r.axisNames(g.truths, style)
	anchor, angle, reachLeft, reachDown := slant(style.Size, acrossWidth, g.cell)
	g.left = math.Ceil(margin + max(28+downWidth+8, reachLeft-g.cell/2))
	g.left += math.Floor(max(0, minHeatmapWidth-g.right()-colorBarRoom) / 2)
	page := newFigure(max(minHeatmapWidth, g.right()+colorBarRoom), r.atRank("Confusion matrix of "+a.Scores.GetAnnotator()))

	for i, name := range names {
		name.write(page, g.left-8, g.top+g.cell*(float64(i)+0.5))
	}
	for i, name := range names[:len(g.truths)] {
		name.style.Anchor, name.style.Angle = anchor, angle
		name.write(page, g.left+g.cell*(float64(i)+0.5), g.bottom()+12)
	}
	page.Text(g.left-downWidth-28, (g.top+g.bottom())/2, "Call", turned(axisTitle(), 90))
	below := g.bottom() + reachDown + 36
	page.Text((g.left+g.right())/2, below, "Truth", axisTitle())
	barEnd := colorBar(page, g, g.fill(page, a))

	s := a.Scores
	reads := s.GetNReads()
	notes := "Colour is log10(reads + 1), and right calls are outlined. “other” is any call that is not a true taxon."
	if len(g.truths) < len(taxa) {
		notes += fmt.Sprintf(" Shown are the %d largest of %s true taxa; the scores cover all.", len(g.truths), prose.Grouped(len(taxa)))
	}
	caption(page, max(below, barEnd)+32,
		fmt.Sprintf("%s: %s, from F1 = 2PR / (P + R) = TP / N = %s / %s.",
			r.atRank("Scores"), stated("F1 (current)", s.GetF1()), prose.Grouped(math.Round(s.GetF1()*float64(reads))), prose.Grouped(reads)),
		strings.Join([]string{
			stated("P-macro", s.GetPrecisionMacro()), stated("R-macro", s.GetRecallMacro()),
			stated("F1-macro", s.GetF1Macro()), stated("F1-weighted", s.GetF1Weighted()),
		}, ", ")+".",
		notes)
	return page
}

// slant turns the labels below a grid as far as they need to stand clear of each
// other, and returns how far the widest then reaches.
func slant(fontSize, widest, cell float64) (anchor chart.Anchor, angle, left, down float64) {
	switch {
	case widest <= cell-6:
		return chart.Middle, 0, 0, 0
	case cell >= 2*fontSize:
		return chart.End, 45, widest / math.Sqrt2, widest / math.Sqrt2
	default:
		return chart.End, 90, 0, widest
	}
}

func (r *Result) axisNames(labels []string, style chart.Style) (names []taxonName, widest float64) {
	for _, label := range labels {
		name := r.taxonName(label, style)
		names, widest = append(names, name), max(widest, name.width())
	}
	return names, widest
}

// fill draws the cells, and returns the reads of the darkest.
func (g grid) fill(page *chart.Page, a *Annotator) (most float64) {
	type shown struct{ x, y, reads float64 }
	var cells []shown
	most = 1
	for _, cell := range a.Confusion {
		column := slices.Index(g.truths, cell.GetTruth())
		if column < 0 {
			continue
		}
		if row := slices.Index(g.calls, cell.GetCall()); row >= 0 {
			cells = append(cells, shown{g.left + g.cell*float64(column), g.top + g.cell*float64(row), float64(cell.GetReads())})
			most = max(most, float64(cell.GetReads()))
		}
	}
	for i := range g.truths {
		page.Box(g.left+g.cell*float64(i), g.top, 0.5, g.bottom()-g.top, chart.Rule)
	}
	for i := range g.calls {
		page.Box(g.left, g.top+g.cell*float64(i), g.right()-g.left, 0.5, chart.Rule)
	}
	page.Frame(g.left-1, g.top-1, g.right()-g.left+2, g.bottom()-g.top+2, 1, chart.Muted)

	style := font(min(15, g.cell/3), chart.Middle)
	numbered := style.Size >= 9 && style.Width(prose.Grouped(most)) <= g.cell-6
	for _, c := range cells {
		depth := shade(c.reads, most)
		page.Box(c.x, c.y, g.cell, g.cell, blue(depth))
		style.Color = chart.Ink
		if depth > 0.6 {
			style.Color = chart.White
		}
		if numbered {
			page.Text(c.x+g.cell/2, c.y+g.cell/2, prose.Grouped(c.reads), style)
		}
	}
	for column, label := range g.truths {
		if row := slices.Index(g.calls, label); row >= 0 {
			page.Frame(g.left+g.cell*float64(column), g.top+g.cell*float64(row), g.cell, g.cell, min(2.5, math.Round(g.cell/6)/2), chart.RGB(0xe69f00))
		}
	}
	return most
}

// shade places a count on the colour scale, from 0 to 1.
func shade(reads, most float64) float64 { return math.Log1p(reads) / math.Log1p(most) }

// blue darkens steadily with depth, so that the scale survives printing in grey.
func blue(depth float64) color.RGBA {
	stops := []uint32{0xffffff, 0xc6dbef, 0x6baed6, 0x2171b5, 0x08306b}
	place := math.Round(depth*shades) / shades * float64(len(stops)-1)
	i := min(int(place), len(stops)-2)
	return chart.Mix(chart.RGB(stops[i]), chart.RGB(stops[i+1]), place-float64(i))
}

// colorBar draws the scale beside the grid, and returns the height at which it ends.
func colorBar(page *chart.Page, g grid, most float64) float64 {
	const width, steps = 14, shades + 1
	x, top := g.right()+24, g.top+22
	height := min(288, max(144, g.bottom()-top))
	page.Text(x, g.top+5, "Reads", font(13, chart.Start))
	for i := range steps {
		// Each step reaches to the end, so that none leaves a seam.
		page.Box(x, top, width, height*float64(steps-i)/steps, blue(float64(i)/shades))
	}
	page.Frame(x, top, width, height, 0.5, chart.Muted)

	ticks := []float64{most, 0}
	for reads := 1.0; reads < most; reads *= 10 {
		ticks = append(ticks, reads)
	}
	var taken []float64
	for _, reads := range ticks {
		y := top + height*(1-shade(reads, most))
		if !slices.ContainsFunc(taken, func(other float64) bool { return math.Abs(other-y) < 14 }) {
			taken = append(taken, y)
			page.Box(x+width, y-0.5, 4, 1, chart.Muted)
			page.Text(x+width+8, y, prose.Grouped(reads), font(12, chart.Start))
		}
	}
	return top + height
}
