package callsets

import (
	"embed"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/report/prose"
	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

var (
	//go:embed *.html
	pageTemplates embed.FS
	//go:embed report.css
	pageStyle string
)

// Setting is one thing that the scores depend on, such as the truth file. One with
// no value is not shown.
type Setting struct{ Name, Value string }

// page is what the template shows.
type page struct {
	Style    template.CSS
	Settings []Setting
	// Version is "v1" or "v2".
	Version  string
	Columns  []Column
	Sections []section
	// Verdicts tell what to make of the order.
	Verdicts   []string
	Notes      []string
	Sweep      *sweepFigure
	SideBySide *SideBySide
	Map        *errorMap
	MaxListed  int
	// Scale is the points that a full bar of the leaderboard stands for.
	Scale  float64
	Legend []segment
}

// section is one callset's part of the page.
type section struct {
	Standing
	Explanation
	// Name is the query without the folder that all share.
	Name     string
	Others   []string
	Segments []segment
	Map      *errorMap
}

// segment is the points lost in one way. Class is its colour in the style sheet.
type segment struct {
	Class, Name string
	Points      float64
}

// WriteHTML writes a page that needs no other file and runs no script. The report
// must have a callset.
func (r *Report) WriteHTML(w io.Writer, version string, settings []Setting) error {
	return writePage(w, "report.html", r.page(version, settings))
}

func writePage(w io.Writer, name string, content any) error {
	t, err := template.New(name).Funcs(template.FuncMap{
		"comma":    prose.Grouped[uint32],
		"commaInt": prose.Grouped[int],
		"fixed":    func(decimals int, x float64) string { return strconv.FormatFloat(x, 'f', decimals, 64) },
		"percent":  func(x, whole float64) string { return strconv.FormatFloat(100*x/whole, 'f', 1, 64) },
		"join":     strings.Join,
		"colour":   func(p Part) string { return segmentOf(p.Loss).Class },
		"f1": func(c *pb.ClassCounts) float64 {
			return minos.Counts{TP: int(c.GetTp()), FN: int(c.GetFn()), FP: int(c.GetFp())}.F1()
		},
	}).ParseFS(pageTemplates, "shared.html", name)
	if err != nil {
		return err
	}
	return t.Execute(w, content)
}

func (r *Report) page(version string, settings []Setting) *page {
	ruler := r.axis.ruler()
	var callsets []Callset
	var bins [][]bin
	for _, e := range r.entries {
		callsets, bins = append(callsets, e.Callset), append(bins, e.bins)
	}
	AddGaps(callsets, r.ranking)
	p := &page{
		Style: template.CSS(pageStyle), Version: version, MaxListed: maxListed, Settings: settings,
		Columns: Columns(callsets), Map: ruler.draw(bins...), SideBySide: r.sideBySide,
	}
	var curves []Curve
	folder := sharedFolder(callsets)
	for _, standing := range Rank(callsets) {
		e := r.entries[standing.Index]
		s := section{Standing: standing, Explanation: e.Explanation, Name: e.Query[len(folder):], Map: ruler.draw(e.bins)}
		for _, column := range p.Columns {
			s.Others = append(s.Others, column.Of(standing.Callset))
		}
		curve := standing.Curve()
		curve.Name = s.Name
		curves = append(curves, curve)
		for _, part := range e.Parts {
			s.Segments = addSegment(s.Segments, segmentOf(part.Loss))
			p.Legend = addSegment(p.Legend, segmentOf(part.Loss))
		}
		p.Sections = append(p.Sections, s)
	}
	for i := range callsets {
		callsets[i].Query = callsets[i].Query[len(folder):]
	}
	p.Notes, p.Scale = SharedNotes(callsets), barScale(p.Sections)
	p.Verdicts, p.Sweep = Verdicts(r.ranking, callsets[0].Result), drawSweeps(curves, version+" score")
	return p
}

// barScale lets the bars of a few hopeless callsets run off the end, so that they do
// not flatten the rest.
func barScale(sections []section) (scale float64) {
	const timesMedian = 3
	var lost []float64 // It ascends, since the sections are in order of rank.
	for _, s := range sections {
		if s.Lost > 0 {
			lost = append(lost, s.Lost)
		}
	}
	for _, points := range lost {
		if points <= timesMedian*lost[len(lost)/2] {
			scale = points
		}
	}
	return scale
}

func segmentOf(loss *pb.Loss) segment {
	switch part := loss.GetPart(); {
	case part == minos.GermlinePart:
		return segment{"c3", "germline", loss.GetPoints()}
	case part == minos.FPPart:
		return segment{"c3", "fp: false-call rate and callset size", loss.GetPoints()}
	case part == minos.QualityPart:
		return segment{"c4", "quality", loss.GetPoints()}
	case part == minos.GatePart || part == minos.OvercallPart:
		return segment{"c5", words(part), loss.GetPoints()}
	case loss.GetCause() == minos.Misses:
		return segment{"c1", "misses", loss.GetPoints()}
	case loss.GetCause() == minos.FalseCalls:
		return segment{"c2", "false calls", loss.GetPoints()}
	default:
		return segment{"c6", "other", loss.GetPoints()}
	}
}

// addSegment keeps the segments distinct, and in the order of their colours.
func addSegment(segments []segment, next segment) []segment {
	i, found := slices.BinarySearchFunc(segments, next, func(a, b segment) int { return strings.Compare(a.Class, b.Class) })
	if !found {
		return slices.Insert(segments, i, next)
	}
	segments[i].Points += next.Points
	return segments
}

func sharedFolder(callsets []Callset) string {
	folder, _ := filepath.Split(callsets[0].Query)
	for _, c := range callsets {
		for !strings.HasPrefix(c.Query, folder) {
			folder, _ = filepath.Split(folder[:len(folder)-1])
		}
	}
	return folder
}
