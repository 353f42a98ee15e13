package callsets

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// maxNamed is how many callsets a note names before it only counts them.
const maxNamed = 3

type noteKind struct {
	title   string
	tallies func(*pb.Result) []*pb.Tally
}

func noteKinds() []noteKind {
	return []noteKind{
		{"not assessed", (*pb.Result).GetUnassessed},
		{"hap.py would fail on or misread", (*pb.Result).GetDepartures},
	}
}

func subject(t *pb.Tally) string { return t.GetInput() + " " + words(t.GetReason()) }

// Notes returns what a score does not show, such as records that were left out.
func (c Callset) Notes() (notes []string) {
	for _, kind := range noteKinds() {
		var items []string
		for _, t := range kind.tallies(c.Result) {
			items = append(items, fmt.Sprintf("%s (%d)", subject(t), t.GetCount()))
		}
		if len(items) > 0 {
			notes = append(notes, kind.title+": "+strings.Join(items, ", "))
		}
	}
	for _, w := range c.Result.GetWarnings() {
		notes = append(notes, "warning: "+w.GetMessage())
	}
	if shadow := c.Result.GetShadow(); shadow != nil {
		notes = append(notes, fmt.Sprintf("shadow: %d lines differ between the native engine and hap.py", shadow.GetDifferences()))
		for _, example := range shadow.GetExamples() {
			notes = append(notes, "  "+example)
		}
	}
	return notes
}

// SharedNotes is Notes for a leaderboard: one line for each reason, however many
// callsets have it.
func SharedNotes(callsets []Callset) (notes []string) {
	for _, kind := range append(noteKinds(), noteKind{"warning", (*pb.Result).GetWarnings}) {
		bySubject := map[string]spread{}
		for _, c := range callsets {
			for _, t := range kind.tallies(c.Result) {
				bySubject[subject(t)] = bySubject[subject(t)].with(c, t.GetCount())
			}
		}
		for _, name := range slices.Sorted(maps.Keys(bySubject)) {
			notes = append(notes, fmt.Sprintf("%s: %s (%s)", kind.title, name, bySubject[name]))
		}
	}
	var differing spread
	shadowed := false
	for _, c := range callsets {
		shadowed = shadowed || c.Result.GetShadow() != nil
		if lines := c.Result.GetShadow().GetDifferences(); lines > 0 {
			differing = differing.with(c, lines)
		}
	}
	if len(differing.counts) > 0 {
		notes = append(notes, fmt.Sprintf("shadow: lines differ between the native engine and hap.py (%s)", differing))
	} else if shadowed {
		notes = append(notes, "shadow: no line differs between the native engine and hap.py")
	}
	return notes
}

// spread is how often something occurs in each of the callsets that have it.
type spread struct {
	queries []string
	counts  []uint32
}

func (s spread) with(c Callset, count uint32) spread {
	return spread{append(s.queries, c.Query), append(s.counts, count)}
}

func (s spread) String() string {
	fewest, most := slices.Min(s.counts), slices.Max(s.counts)
	switch {
	case len(s.counts) > 1 && fewest == most:
		return fmt.Sprintf("%d in each of %d callsets", most, len(s.counts))
	case len(s.counts) > maxNamed:
		return fmt.Sprintf("%d to %d in %d callsets, most in %s", fewest, most, len(s.counts), s.queries[slices.Index(s.counts, most)])
	}
	items := make([]string, len(s.counts))
	for i, count := range s.counts {
		items[i] = fmt.Sprintf("%d in %s", count, s.queries[i])
	}
	return strings.Join(items, ", ")
}
