package taxonomic

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/report/chart"
	"github.com/truthscore/truthscore/internal/report/prose"
)

const (
	scatterSide  = 500
	maxNamedDots = 12
	// Past this ratio of the largest abundance to the median, most dots of a linear
	// plot would crowd its corner.
	logRatio = 30
)

// scale places counts along both axes of a square plot.
type scale struct {
	ticks           []float64
	lowest, highest float64
	logarithmic     bool
	left            float64
}

// newScale takes the true taxa from the most reads to the fewest.
func newScale(taxa []total) scale {
	s := scale{lowest: math.Inf(1), highest: 1}
	for _, t := range taxa {
		s.lowest, s.highest = min(s.lowest, float64(min(t.truth, t.called))), max(s.highest, float64(max(t.truth, t.called)))
	}
	if s.logarithmic = len(taxa) > 0 && s.highest > logRatio*float64(taxa[len(taxa)/2].truth); s.logarithmic {
		for reads := 0.0; reads <= s.highest; reads = max(10, 10*reads) {
			if reads <= s.lowest {
				s.ticks = nil // the axes start at the last round count below every dot
			}
			s.ticks = append(s.ticks, reads)
		}
	} else {
		s.ticks = chart.Ticks(s.highest, 5)
	}
	last := s.ticks[len(s.ticks)-1]
	s.lowest, s.highest = s.ticks[0], max(s.highest, last)
	s.left = math.Ceil(margin + 38 + font(12, chart.End).Width(prose.Grouped(last)))
	return s
}

func (s scale) at(called, truth float64) chart.Point {
	const inset = 14 // keeps dots off the frame
	along := func(reads float64) float64 {
		share := reads / s.highest
		if s.logarithmic {
			share = (math.Log1p(reads) - math.Log1p(s.lowest)) / (math.Log1p(s.highest) - math.Log1p(s.lowest))
		}
		return inset + share*(scatterSide-2*inset)
	}
	return chart.Point{X: s.left + along(called), Y: plotTop + scatterSide - along(truth)}
}

// drawAxes leaves out a number below the plot where it would touch the one before.
func (s scale) drawAxes(page *chart.Page) {
	const bottom = plotTop + scatterSide
	across, free := font(12, chart.Middle), 0.0
	for _, reads := range s.ticks {
		p, text := s.at(reads, reads), prose.Grouped(reads)
		page.Box(p.X-0.5, plotTop, 1, scatterSide, rule)
		page.Box(s.left, p.Y-0.5, scatterSide, 1, rule)
		page.Text(s.left-8, p.Y, text, font(12, chart.End))
		if half := across.Width(text) / 2; p.X-half > free {
			page.Text(p.X, bottom+14, text, across)
			free = p.X + half + 6
		}
	}
	page.Line(chart.Point{X: s.left, Y: bottom}, chart.Point{X: s.left + scatterSide, Y: plotTop}, 1, chart.RGB(0xd55e00))
	page.Frame(s.left, plotTop, scatterSide, scatterSide, 1, muted)
	page.Text(s.left+scatterSide/2, bottom+40, "Predicted reads, p", axisTitle())
	page.Text(margin+6, plotTop+scatterSide/2, "True reads, n", turned(axisTitle(), 90))
}

// scatter draws each true taxon's reads against the reads called as it.
func (r *Result) scatter(a *Annotator) *chart.Page {
	taxa := a.trueTaxa()
	s := newScale(taxa)
	page := newFigure(s.left+scatterSide+2*margin, r.atRank("Abundances called by "+a.Scores.GetAnnotator()))
	s.drawAxes(page)

	radius, opacity := 5.0, uint8(0xe0)
	if len(taxa) > maxAxisLabels {
		radius, opacity = 3, 0x90
	}
	namer := dotNamer{page: page, frame: square(chart.Point{X: s.left + scatterSide/2, Y: plotTop + scatterSide/2}, scatterSide/2-3)}
	for along := 0.0; along < scatterSide; along += 4 {
		namer.marks = append(namer.marks, square(chart.Point{X: s.left + along, Y: plotTop + scatterSide - along}, 1))
	}
	drawn := map[image.Rectangle]int{}
	for _, t := range taxa {
		p := s.at(float64(t.called), float64(t.truth))
		// More dots on one spot would not show, and only swell the page.
		if spot := square(p, radius); drawn[spot] < 4 {
			drawn[spot]++
			page.Dot(p, radius, color.NRGBA{0x00, 0x72, 0xb2, opacity})
			namer.marks = append(namer.marks, spot)
		}
	}
	// The largest errors weigh most in R², so they are named first.
	for _, i := range largest(taxa, maxNamedDots, func(t total) uint64 { return max(t.truth, t.called) - min(t.truth, t.called) }) {
		namer.name(s.at(float64(taxa[i].called), float64(taxa[i].truth)), radius, r.taxonText(taxa[i].label))
	}

	notes := "Each dot is a true taxon t (" + prose.Grouped(len(taxa)) + " in all): n is its reads, and p all reads predicted to be t, rightly or not. The line is y = x."
	if s.logarithmic {
		notes += " Both axes are log10(reads + 1)."
	}
	if len(taxa) > maxNamedDots {
		notes += " The largest errors are named where there is room."
	}
	if r.Summary.GetEqualAbundances() {
		notes += " All n are equal, so R² is 0 by convention."
	}
	caption(page, plotTop+scatterSide+72, r.atRank("Scores")+": "+stated("R² (current)", a.Scores.GetR2())+", from R² = 1 − Σ(p − n)² / Σ(n − mean n)².", notes)
	return page
}

func square(middle chart.Point, half float64) image.Rectangle {
	return image.Rect(int(middle.X-half), int(middle.Y-half), int(middle.X+half), int(middle.Y+half))
}

// dotNamer writes names where they cover neither a dot nor the diagonal, and cross no
// other name or its line.
type dotNamer struct {
	page           *chart.Page
	frame          image.Rectangle
	marks, written []image.Rectangle
}

// name tries places ever further from the dot, and gives up if none is free.
func (n *dotNamer) name(dot chart.Point, radius float64, text string) {
	style := font(11, chart.Start)
	text = style.Fit(text, 200)
	width := style.Width(text)
	for _, distance := range []float64{radius + 4, 18, 30, 44, 60} {
		for _, way := range []chart.Point{{X: -1}, {X: 1}, {X: -0.8, Y: -0.6}, {X: 0.8, Y: 0.6}, {X: 0.4, Y: 0.9}, {X: -0.4, Y: -0.9}, {X: 0.4, Y: -0.9}} {
			along := func(d float64) chart.Point { return chart.Point{X: dot.X + way.X*d, Y: dot.Y + way.Y*d} }
			end := along(distance)
			left := end.X + 2
			if way.X < 0 {
				left = end.X - 2 - width
			}
			areas := []image.Rectangle{image.Rect(int(left), int(end.Y-7), int(left+width), int(end.Y+7))}
			for d := radius; d < distance; d += 3 {
				areas = append(areas, square(along(d), 1))
			}
			if n.isFree(areas) {
				n.page.Line(along(radius), end, 0.5, muted)
				n.page.Text(left, end.Y, text, style)
				n.written = append(n.written, areas...)
				return
			}
		}
	}
}

// isFree takes the area of a name, and then those along its line.
func (n *dotNamer) isFree(areas []image.Rectangle) bool {
	crosses := func(area image.Rectangle) bool { return slices.ContainsFunc(n.written, area.Overlaps) }
	return areas[0].In(n.frame) && !slices.ContainsFunc(areas, crosses) && !slices.ContainsFunc(n.marks, areas[0].Overlaps)
}
