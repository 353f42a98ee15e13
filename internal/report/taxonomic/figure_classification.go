package taxonomic

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/truthscore/truthscore/internal/report/chart"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

const (
	panelSide = 440
	// definitions ends the caption of each figure here.
	definitions = "Sensitivity is correct / all reads, and precision is correct / (correct + wrong). " +
		"A call above the rank on the true lineage is neither correct nor wrong."
)

// sensitivityFigure draws each annotator's sensitivity against its precision.
func (r *Result) sensitivityFigure() *chart.Page {
	axes := chart.NewPlot("Precision", "Sensitivity")
	var names, undefined []string
	for _, a := range r.Annotators {
		name, c := a.Scores.GetAnnotator(), a.Classification
		if c == nil || c.Precision == nil {
			undefined = append(undefined, name)
			continue
		}
		axes.Add(&plotter.Scatter{XYs: plotter.XYs{{X: c.GetPrecision(), Y: c.GetSensitivity()}}, GlyphStyle: chart.Marker(len(names))})
		names = append(names, name+" ("+decimals(c.GetPrecision(), 3)+", "+decimals(c.GetSensitivity(), 3)+")")
	}
	reachToOne(&axes.X)
	reachToOne(&axes.Y)

	const keyLeft = panelSide + 3*margin
	page := newFigure(keyLeft+chart.KeyWidth(names)+margin, r.atRank("Sensitivity and precision"))
	page.Plot(margin, plotTop, panelSide+margin, panelSide, axes)
	keyEnd := page.Key(keyLeft, plotTop+8, names)
	notes := definitions
	if len(undefined) > 0 {
		notes += " Not shown, for want of a precision: " + strings.Join(undefined, ", ") + "."
	}
	caption(page, max(plotTop+panelSide, keyEnd)+28, r.atRank("Reads classified")+". "+notes)
	return page
}

// byRankFigure draws each annotator's sensitivity and precision from rank to rank.
func byRankFigure(results []*Result) *chart.Page {
	var names []string
	var ticks plot.ConstantTicks
	for i, r := range results {
		rank := r.Summary.GetRank()
		if rank == string(taxon.NoRank) {
			rank = "as given"
		}
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: rank})
		for _, a := range r.Annotators {
			if name := a.Scores.GetAnnotator(); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	panelWidth := max(panelSide, 64*float64(len(results)+1))
	keyLeft := 2*panelWidth + 3*margin
	page := newFigure(keyLeft+chart.KeyWidth(names)+margin, "Sensitivity and precision by rank")
	for panel, measure := range []struct {
		name string
		of   func(*Annotator) *float64
	}{
		{"Sensitivity", func(a *Annotator) *float64 { return a.Classification.Sensitivity }},
		{"Precision", func(a *Annotator) *float64 { return a.Classification.Precision }},
	} {
		axes := chart.NewPlot("Rank", measure.name)
		for i, name := range names {
			if points := acrossRanks(results, name, measure.of); len(points) > 0 {
				marker := chart.Marker(i)
				axes.Add(&plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: marker.Color, Width: 1.5}}, &plotter.Scatter{XYs: points, GlyphStyle: marker})
			}
		}
		axes.X.Min, axes.X.Max, axes.X.Tick.Marker = -0.3, float64(len(results))-0.7, ticks
		reachToOne(&axes.Y)
		page.Plot(margin+float64(panel)*(panelWidth+margin), plotTop, panelWidth, panelSide*0.85, axes)
	}
	keyEnd := page.Key(keyLeft, plotTop+8, names)
	caption(page, max(plotTop+panelSide*0.85, keyEnd)+28, definitions)
	return page
}

// acrossRanks returns an annotator's values at the ranks where it has one.
func acrossRanks(results []*Result, annotator string, measure func(*Annotator) *float64) (points plotter.XYs) {
	for i, r := range results {
		for _, a := range r.Annotators {
			if a.Scores.GetAnnotator() == annotator && a.Classification != nil && measure(a) != nil {
				points = append(points, plotter.XY{X: float64(i), Y: *measure(a)})
			}
		}
	}
	return points
}

// reachToOne makes an axis of shares run from a round number below its values up to 1.
func reachToOne(axis *plot.Axis) {
	step := 0.2
	switch {
	case axis.Min > 0.95:
		step = 0.01
	case axis.Min > 0.75:
		step = 0.05
	case axis.Min > 0.4:
		step = 0.1
	}
	steps := max(1, math.Ceil((1-min(1, axis.Min))/step))
	var ticks plot.ConstantTicks
	for below := steps; below >= 0; below-- {
		ticks = append(ticks, plot.Tick{Value: 1 - below*step, Label: decimals(math.Abs(1-below*step), 2)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = ticks[0].Value, 1, ticks
}
