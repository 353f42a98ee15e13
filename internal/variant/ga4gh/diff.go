package ga4gh

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Difference is a line that only one of two results has.
type Difference struct {
	// InFirst tells which result has it.
	InFirst bool
	Contig  string
	// Pos is zero-based.
	Pos int32
	// Text is the line's site, filters and both samples' GT:BD:BK:BVT:BLT:BI.
	Text string
}

// Diff returns the lines that a and b do not share, by position. It looks at all
// that a score can depend on, and so not at the order of lines, QQ or INFO.
func Diff(a, b []Contig) (differences []Difference) {
	surplus := map[Difference]int{}
	for sign, contigs := range map[int][]Contig{1: a, -1: b} {
		for _, c := range contigs {
			for i := range c.Lines {
				key := Difference{Contig: c.Name, Pos: c.Lines[i].Pos, Text: c.Lines[i].decisions(c.Name)}
				surplus[key] += sign
				if surplus[key] == 0 {
					delete(surplus, key)
				}
			}
		}
	}
	for d, count := range surplus {
		d.InFirst = count > 0
		differences = append(differences, slices.Repeat([]Difference{d}, max(count, -count))...)
	}
	slices.SortFunc(differences, func(x, y Difference) int {
		return cmp.Or(cmp.Compare(x.Contig, y.Contig), cmp.Compare(x.Pos, y.Pos), cmp.Compare(x.Text, y.Text))
	})
	return differences
}

func (l *Line) decisions(contig string) string {
	side := func(s *Side) string {
		return fmt.Sprintf("%v:%v:%v:%v:%v:%v", s.GT, s.Decision, s.Match, s.Type, s.Zygosity, s.Tags)
	}
	filters := strings.Join(slices.Sorted(l.Filters()), ";")
	return fmt.Sprintf("%s %d %s %s %s %s %s", contig, l.Pos+1, l.Ref, orDot(l.Alt), orDot(filters), side(&l.Truth), side(&l.Query))
}
