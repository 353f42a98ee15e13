package taxonomic

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/report/chart"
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
	ticks       []float64
	logarithmic bool
	left        float64
}

func newScale(truth, called map[string]uint64) scale {
	abundances := slices.Sorted(maps.Values(truth))
	highest := 1.0
	for label, reads := range truth {
		highest = max(highest, float64(reads), float64(called[label]))
	}
	s := scale{ticks: chart.Ticks(highest, 5)}
	if len(abundances) > 0 && highest > logRatio*float64(abundances[len(abundances)/2]) {
		s.logarithmic, s.ticks = true, []float64{0, 10}
		for s.ticks[len(s.ticks)-1] < highest {
			s.ticks = append(s.ticks, 10*s.ticks[len(s.ticks)-1])
		}
	}
	s.left = math.Ceil(margin + 38 + font(12, chart.End).Width(s.tickText(s.ticks[len(s.ticks)-1])))
	return s
}

// tickText shortens round counts, so that neighbours do not touch.
func (s scale) tickText(reads float64) string {
	if reads >= 1e6 && math.Mod(reads, 1e6) == 0 && s.logarithmic {
		return grouped(reads/1e6) + " M"
	}
	return grouped(reads)
}

func (s scale) at(called, truth float64) chart.Point {
	const inset = 14 // keeps dots off the frame
	along := func(reads float64) float64 {
		end := s.ticks[len(s.ticks)-1]
		share := reads / end
		if s.logarithmic {
			share = shade(reads, end)
		}
		return inset + share*(scatterSide-2*inset)
	}
	return chart.Point{X: s.left + along(called), Y: plotTop + scatterSide - along(truth)}
}

// scatter draws each true taxon's reads against the reads called as it.
func (r *Result) scatter(a *Annotator) *chart.Page {
	truth, called := a.margins()
	s := newScale(truth, called)
	page := newFigure(s.left+scatterSide+2*margin, r.atRank("Abundances called by "+a.Scores.GetAnnotator()))
	const bottom = plotTop + scatterSide
	for _, reads := range s.ticks {
		p := s.at(reads, reads)
		page.Box(p.X-0.5, plotTop, 1, scatterSide, rule)
		page.Box(s.left, p.Y-0.5, scatterSide, 1, rule)
		page.Text(p.X, bottom+14, s.tickText(reads), font(12, chart.Middle))
		page.Text(s.left-8, p.Y, s.tickText(reads), font(12, chart.End))
	}
	page.Line(chart.Point{X: s.left, Y: bottom}, chart.Point{X: s.left + scatterSide, Y: plotTop}, 1, chart.RGB(0xd55e00))
	page.Frame(s.left, plotTop, scatterSide, scatterSide, 1, muted)
	page.Text(s.left+scatterSide/2, bottom+40, "Predicted reads, p", axisTitle())
	page.Text(margin+6, plotTop+scatterSide/2, "True reads, n", turned(axisTitle(), 90))

	// The largest errors weigh most in R², so they are named first.
	miss := func(label string) float64 { return math.Abs(float64(called[label]) - float64(truth[label])) }
	labels := slices.SortedFunc(maps.Keys(truth), func(x, y string) int { return cmp.Or(cmp.Compare(miss(y), miss(x)), byReads(truth)(x, y)) })
	radius, opacity := 5.0, uint8(0xe0)
	if len(labels) > maxAxisLabels {
		radius, opacity = 3, 0x90
	}
	namer := dotNamer{page: page, frame: square(chart.Point{X: s.left + scatterSide/2, Y: plotTop + scatterSide/2}, scatterSide/2-3)}
	drawn := map[image.Rectangle]int{}
	for _, label := range labels {
		p := s.at(float64(called[label]), float64(truth[label]))
		// More dots on one spot would not show, and only swell the page.
		if spot := square(p, radius); drawn[spot] < 4 {
			drawn[spot]++
			page.Dot(p, radius, color.NRGBA{0x00, 0x72, 0xb2, opacity})
			namer.taken = append(namer.taken, spot)
		}
	}
	for _, label := range labels[:min(len(labels), maxNamedDots)] {
		namer.name(s.at(float64(called[label]), float64(truth[label])), radius, r.taxonText(label))
	}

	notes := "Each dot is a true taxon t (" + grouped(len(labels)) + " in all): n is its reads, and p all reads predicted to be t, rightly or not. The line is y = x."
	if s.logarithmic {
		notes += " Both axes are log10(reads + 1)."
	}
	if len(labels) > maxNamedDots {
		notes += " The largest errors are named."
	}
	if r.Summary.GetEqualAbundances() {
		notes += " All n are equal, so R² is 0 by convention."
	}
	caption(page, bottom+72, r.atRank("Scores")+": "+stated("R² (current)", a.Scores.GetR2())+", from R² = 1 − Σ(p − n)² / Σ(n − mean n)².", notes)
	return page
}

func square(middle chart.Point, half float64) image.Rectangle {
	return image.Rect(int(middle.X-half), int(middle.Y-half), int(middle.X+half), int(middle.Y+half))
}

// dotNamer writes names where they cover no dot and no other name.
type dotNamer struct {
	page  *chart.Page
	frame image.Rectangle
	taken []image.Rectangle
}

// name tries places ever further from the dot, and gives up if none is free.
func (n *dotNamer) name(dot chart.Point, radius float64, text string) {
	style := font(11, chart.Start)
	text = style.Fit(text, 200)
	width := style.Width(text)
	for _, distance := range []float64{radius + 4, 24, 44, 68, 96} {
		for _, way := range []chart.Point{{X: -1}, {X: 1}, {X: -0.8, Y: -0.6}, {X: 0.8, Y: 0.6}, {X: 0.4, Y: 0.9}, {X: -0.4, Y: -0.9}} {
			at := chart.Point{X: dot.X + way.X*distance, Y: dot.Y + way.Y*distance}
			left := at.X + 2
			if way.X < 0 {
				left = at.X - 2 - width
			}
			area := image.Rect(int(left), int(at.Y-7), int(left+width), int(at.Y+7))
			if !area.In(n.frame) || slices.ContainsFunc(n.taken, area.Overlaps) {
				continue
			}
			n.page.Line(chart.Point{X: dot.X + way.X*radius, Y: dot.Y + way.Y*radius}, at, 0.5, muted)
			n.page.Text(left, at.Y, text, style)
			n.taken = append(n.taken, area)
			for along := radius; along < distance; along += 4 {
				n.taken = append(n.taken, square(chart.Point{X: dot.X + way.X*along, Y: dot.Y + way.Y*along}, 1))
			}
			return
		}
	}
}
