package quantify

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/libstdcxx"
)

func oneOf[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

func randomLines(random *rand.Rand) []ga4gh.Line {
	side := func(decisions ...ga4gh.Decision) ga4gh.Side {
		s := ga4gh.Side{
			Decision: oneOf(random, decisions...), Match: ga4gh.Match(random.IntN(4)), Zygosity: ga4gh.Zygosity(random.IntN(6)),
			Type: ga4gh.SNP, Tags: oneOf(random, ga4gh.Transition, ga4gh.Transversion, ga4gh.Transition|ga4gh.Transversion),
			Qual: oneOf[float32](random, -3, 0, 0, 0.25, 7.5, 7.9, 8.25, 12, 102), HasQual: true,
		}
		if random.IntN(2) == 0 {
			s.Type, s.Tags = ga4gh.Indel, 1<<random.IntN(9)|1<<random.IntN(11)
		}
		return s
	}
	lines := make([]ga4gh.Line, 1+random.IntN(400))
	filters := oneOf(random, []string{""}, []string{"", "", "PASS", "low", "bias", "bias;low"})
	for i := range lines {
		lines[i] = ga4gh.Line{
			Filter: oneOf(random, filters...),
			Truth:  side(ga4gh.TP, ga4gh.TP, ga4gh.FN, ga4gh.NotConfident, ga4gh.Absent),
			Query:  side(ga4gh.TP, ga4gh.TP, ga4gh.FP, ga4gh.NotConfident, ga4gh.NotAssessed),
		}
	}
	return lines
}

func tableOf(lines []ga4gh.Line) *Table {
	c := Counter{
		Reference:      &fasta.Reference{Names: []string{"c"}, Sequences: map[string]*fasta.Sequence{"c": fasta.NewSequence([]byte("NACGTN"))}},
		IgnoredFilters: []string{"low"}, Delta: 0.5,
	}
	part, _ := c.Count(ga4gh.Contig{Name: "c", Lines: lines})
	return c.Table([]*Part{part})
}

func TestTheTableHasTheSummaryThatIsScored(t *testing.T) {
	for seed := range uint64(50) {
		lines := randomLines(rand.New(rand.NewPCG(seed, 0)))
		var counts ga4gh.Counts
		counts.Count(lines)
		if diff := cmp.Diff(string(counts.Summary().CSV()), string(tableOf(lines).Summary().CSV())); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

type scoredEntry struct {
	ga4gh.Entry
	score float64
}

func entriesOf(lines []ga4gh.Line, t ga4gh.Type, filter string) (entries []scoredEntry) {
	for i := range lines {
		l := &lines[i]
		for _, e := range []scoredEntry{{l.TruthEntry(), float64(l.Truth.Qual)}, {l.QueryEntry(), float64(l.Query.Qual)}} {
			if filter == Pass && l.Filtered() || filter == Selected && slices.Contains(slices.Collect(l.Filters()), "bias") {
				e.Entry = e.Filtered()
			}
			if e.score == 0 && (e.Outcome == ga4gh.TruthFN || e.Outcome == ga4gh.Uncounted) {
				e.score = math.SmallestNonzeroFloat64
			}
			if e.Type == t {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// slowCurve sorts the entries in place four times, and then counts each row afresh.
func slowCurve(entries []scoredEntry, s subtype) map[string]ga4gh.Tally {
	for range 4 {
		libstdcxx.SortFunc(entries, func(a, b *scoredEntry) int { return slices.Compare([]float64{a.score}, []float64{b.score}) })
	}
	own := slices.DeleteFunc(slices.Clone(entries), func(e scoredEntry) bool { return !s.holds(e.Entry) })
	rows, last := map[string]ga4gh.Tally{}, math.Inf(-1)
	for i, first := range own {
		if first.score-last <= 0.5 {
			continue
		}
		var tally ga4gh.Tally
		for j, e := range own {
			if j > i {
				tally[e.Outcome]++
			} else if e.Outcome == ga4gh.TruthTP || e.Outcome == ga4gh.TruthFN {
				tally[ga4gh.TruthFN]++
			}
		}
		rows[fmt.Sprintf("%f", first.score)], last = tally, first.score
	}
	return rows
}

func TestTwoSortsGiveTheCurvesOfForty(t *testing.T) {
	for seed := range uint64(100) {
		lines := randomLines(rand.New(rand.NewPCG(seed, 1)))
		for _, series := range tableOf(lines).Series {
			if series.OneFilter {
				continue
			}
			entries := entriesOf(lines, series.Type, series.Filter)
			var want map[string]ga4gh.Tally
			for _, s := range subtypes[series.Type] {
				want = slowCurve(entries, s)
				if s.name == series.Subtype {
					break
				}
			}
			ti, tv := slowCurve(entries, subtype{tag: ga4gh.Transition}), slowCurve(entries, subtype{tag: ga4gh.Transversion})
			same := len(series.Points) == len(want)
			for i, point := range series.Points {
				score := string(AppendScore(nil, point.Score))
				same = same && point.Tally == want[score]
				if series.Type == ga4gh.SNP {
					same = same && isRow(series.Parts[i].Ti, ti, score) && isRow(series.Parts[i].Tv, tv, score)
				}
			}
			if !same {
				t.Fatalf("seed %d, %v %s %s:\n got %v\nwant %v", seed, series.Type, series.Subtype, series.Filter, series.Points, want)
			}
		}
	}
}

func isRow(tally *ga4gh.Tally, rows map[string]ga4gh.Tally, score string) bool {
	want, found := rows[score]
	return found == (tally != nil) && (!found || *tally == want)
}

func TestScoresPrintAsPrintfPrintsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scores := []float32{0, float32(math.Copysign(0, -1)), 1.0 / 128, 3.0 / 128, -1e-9, 12345.7, 1e9, 3e38}
	for range 10_000 {
		scores = append(scores, float32(random.NormFloat64()*math.Pow(10, float64(random.IntN(16)-6))))
	}
	for _, score := range scores {
		if got, want := string(AppendScore(nil, score)), strconv.FormatFloat(float64(score), 'f', 6, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
