package taxonomic

import (
	"image"
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/report/chart"
)

// labeller writes names beside dots, where they cover no mark and cross no other
// name or its line.
type labeller struct {
	page           *chart.Page
	frame          image.Rectangle
	marks, written []image.Rectangle
}

func square(middle chart.Point, half float64) image.Rectangle {
	return image.Rect(int(middle.X-half), int(middle.Y-half), int(middle.X+half), int(middle.Y+half))
}

// label tries places ever further from the dot, and gives up if none is free.
func (l *labeller) label(dot chart.Point, radius float64, name taxonName) {
	ways := []chart.Point{{X: -1}, {X: 1}, {X: -0.8, Y: -0.6}, {X: 0.8, Y: 0.6}, {X: 0.4, Y: 0.9}, {X: -0.4, Y: -0.9}, {X: 0.4, Y: -0.9}, {X: -0.4, Y: 0.9}, {Y: -1}, {Y: 1}}
	width := name.width()
	for _, distance := range []float64{radius + 4, 18, 30, 44, 60, 80} {
		for _, way := range ways {
			along := func(d float64) chart.Point { return chart.Point{X: dot.X + way.X*d, Y: dot.Y + way.Y*d} }
			end := along(distance)
			left := end.X + 2
			switch {
			case way.X < 0:
				left = end.X - 2 - width
			case way.X == 0: // Above or below the dot, a name may slide to stay in the frame.
				left = max(end.X-width/2, float64(l.frame.Min.X+1))
			}
			areas := []image.Rectangle{image.Rect(int(left), int(end.Y-7), int(left+width), int(end.Y+7))}
			for d := radius; d < distance; d += 3 {
				areas = append(areas, square(along(d), 1))
			}
			if l.isFree(areas) {
				l.page.Line(along(radius), along(distance-7*math.Abs(math.Trunc(way.Y))), 0.5, chart.Muted)
				name.write(l.page, left, end.Y)
				l.written = append(l.written, areas...)
				return
			}
		}
	}
}

// isFree takes the area of a name, and then those along its line.
func (l *labeller) isFree(areas []image.Rectangle) bool {
	crosses := func(area image.Rectangle) bool { return slices.ContainsFunc(l.written, area.Overlaps) }
	return areas[0].In(l.frame) && !slices.ContainsFunc(areas, crosses) && !slices.ContainsFunc(l.marks, areas[0].Overlaps)
}
