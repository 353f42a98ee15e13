package callsets

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/truthscore/truthscore/internal/report/chart"
	"github.com/truthscore/truthscore/internal/report/prose"
)

// barHeight is the height of a layer's tallest bar in the units of its drawing,
// whose columns are one unit wide.
const barHeight = 100

// ruler is a finished axis, cut into columns.
type ruler struct {
	width int64
	// spans are in the order drawn. A last nil stands for the other contigs.
	spans       []*span
	firstColumn map[*span]int

	Columns int
	// Bands shades every other contig.
	Bands  string
	Labels []label
	// Scale tells what the axis shows.
	Scale string
}

// label is a text under the axis. Left and Width are percentages, and a label
// with no width marks a position.
type label struct {
	Text        string
	Left, Width float64
}

func (a *axis) ruler() *ruler {
	r := &ruler{width: a.binWidth(), firstColumn: map[*span]int{}}
	for _, contig := range slices.SortedFunc(maps.Keys(a.spans), byNumber) {
		r.spans = append(r.spans, a.spans[contig])
	}
	if a.crowded {
		r.spans = append(r.spans, nil)
	}
	for i, s := range r.spans {
		r.firstColumn[s] = r.Columns
		if i%2 == 1 {
			r.Bands += fmt.Sprintf("M%d 0h%dv%dh-%[2]dz", r.Columns, r.columnsOf(s), barHeight)
		}
		r.Columns += r.columnsOf(s)
	}
	if len(r.spans) == 1 {
		r.markPositions(r.spans[0])
	} else {
		r.nameContigs()
	}
	return r
}

func (r *ruler) columnsOf(s *span) int {
	if s == nil {
		return 1
	}
	return s.bins(r.width)
}

func (r *ruler) percent(columns float64) float64 { return 100 * columns / float64(r.Columns) }

func (r *ruler) markPositions(s *span) {
	r.Scale = fmt.Sprintf("%s, in bins of %s", s.contig, bases(r.width, r.width))
	origin, length := s.first/r.width*r.width, int64(r.Columns)*r.width
	step := int64(chart.Ticks(float64(length), 6)[1])
	for at := (origin/step + 1) * step; at < origin+length; at += step {
		const margin = 4 // This many percent hold half of a label.
		if left := r.percent(float64(at-origin) / float64(r.width)); left > margin && left < 100-margin {
			r.Labels = append(r.Labels, label{Text: bases(at, max(s.last, step)), Left: left})
		}
	}
}

func (r *ruler) nameContigs() {
	r.Scale = fmt.Sprintf("Each contig from its first error to its last, in bins of %s", bases(r.width, r.width))
	for _, s := range r.spans {
		if s == nil {
			r.Scale += fmt.Sprintf("; the last bin holds all contigs but these %d", maxContigs)
			continue
		}
		r.Labels = append(r.Labels,
			label{strings.TrimPrefix(s.contig, "chr"), r.percent(float64(r.firstColumn[s])), r.percent(float64(r.columnsOf(s)))})
	}
}

// bases writes a length in the unit that suits scale.
func bases(length, scale int64) string {
	switch {
	case scale >= 1e6:
		return humanize.Commaf(float64(length)/1e6) + " Mb"
	case scale >= 1e3:
		return humanize.Commaf(float64(length)/1e3) + " kb"
	default:
		return humanize.Comma(length) + " bp"
	}
}

// errorMap is a drawing of where errors lie.
type errorMap struct {
	*ruler
	Misses, FalseCalls layer
}

// layer is the bars of one cause, as SVG paths. Each layer has its own scale, or an
// overcaller's misses could not be seen.
type layer struct {
	All, AtTargets string
	Caption        string
}

// draw adds up the bins of any number of callsets. It returns nil if there are none.
func (r *ruler) draw(callsets ...[]bin) *errorMap {
	columns := make([]tally, r.Columns)
	for _, bins := range callsets {
		for _, b := range bins {
			column := r.firstColumn[b.span]
			if b.span != nil {
				column += int(b.start/r.width - b.span.first/r.width)
			}
			columns[column].add(b.tally)
		}
	}
	if !slices.ContainsFunc(columns, func(t tally) bool { return t != tally{} }) {
		return nil
	}
	return &errorMap{r, r.layer(columns, missLayer, "miss", "misses"), r.layer(columns, falseCallLayer, "false call", "false calls")}
}

func (r *ruler) layer(columns []tally, which int, one, many string) layer {
	total, peak := 0, 0
	for i, t := range columns {
		total += int(t[which].all)
		if t[which].all > columns[peak][which].all {
			peak = i
		}
	}
	if total == 0 {
		return layer{Caption: "No " + many}
	}
	most := columns[peak][which].all
	l := layer{
		All:     outline(columns, most, func(t tally) uint32 { return t[which].all }),
		Caption: fmt.Sprintf("%s; the tallest bar is %s, in %s", prose.Counted(total, one, many), prose.Grouped(most), r.place(peak)),
	}
	if slices.ContainsFunc(columns, func(t tally) bool { return t[which].atTargets > 0 }) {
		l.AtTargets = outline(columns, most, func(t tally) uint32 { return t[which].atTargets })
	}
	return l
}

// outline returns the path around bars that stand on y = 0.
func outline(columns []tally, most uint32, count func(tally) uint32) string {
	const leastVisible = 3
	var path strings.Builder
	path.WriteString("M0 0")
	level := 0
	for x, t := range columns {
		height := 0
		if n := count(t); n > 0 {
			height = max(leastVisible, int(barHeight*int64(n)/int64(most)))
		}
		if height != level {
			fmt.Fprintf(&path, "H%dV%d", x, height)
			level = height
		}
	}
	fmt.Fprintf(&path, "H%dV0z", len(columns))
	return path.String()
}

// place returns a column's region, one-based and inclusive.
func (r *ruler) place(column int) string {
	for _, s := range r.spans {
		if within := column - r.firstColumn[s]; s != nil && within < s.bins(r.width) {
			start := (s.first/r.width + int64(within)) * r.width
			return fmt.Sprintf("%s:%d-%d", s.contig, start+1, start+r.width)
		}
	}
	return "the other contigs"
}
