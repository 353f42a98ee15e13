package callsets

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/truthscore/truthscore/internal/report/prose"
	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// maxDifferences is how many of a callset's own errors are shown.
const maxDifferences = 20

// SideBySide is what two callsets do not get wrong alike.
type SideBySide struct{ Sides [2]Side }

// Side is the errors that only one callset has.
type Side struct {
	Summary string
	// Table is a header and the dearest errors. Its lines hold text from the user's files.
	Table []string
	// More counts the errors that are not in Table.
	More int
}

// NewSideBySide sorts the differences between two queries.
func NewSideBySide(queries []string, differences []*pb.Difference) *SideBySide {
	var both SideBySide
	for index := range both.Sides {
		own := slices.DeleteFunc(slices.Clone(differences), func(d *pb.Difference) bool { return int(d.GetQueryIndex()) != index })
		slices.SortStableFunc(own, func(a, b *pb.Difference) int { return cmp.Compare(b.GetPoints(), a.GetPoints()) })
		rows, points := [][]string{append([]string{"points", "counts as"}, recordHeader...)}, 0.0
		for i, d := range own {
			points += d.GetPoints()
			if i < maxDifferences {
				rows = append(rows, append([]string{fmt.Sprintf("%.4f", d.GetPoints()), causeOfOne(d.GetCause())}, cells(d.GetRecord())...))
			}
		}
		side := &both.Sides[index]
		side.Summary = fmt.Sprintf("%s has no error that the other does not have", queries[index])
		if len(own) > 0 {
			side.Summary = fmt.Sprintf("Only %s has %s, worth %.4f points", queries[index], prose.Counted(len(own), "error", "errors"), points)
			side.Table, side.More = aligned(rows), len(own)-len(rows[1:])
		}
	}
	return &both
}

func causeOfOne(cause string) string {
	if cause == minos.Misses {
		return "miss"
	}
	return "false call"
}

// Caveat tells what the points mean.
func (*SideBySide) Caveat() string {
	return "An error is worth what mending it alone would gain, so the points add up to about the gap, not exactly."
}
