// Package callsets presents ScoreVCF's results to the people who made the callsets:
// who leads, where the points went, and which records are to blame.
//
// It scores nothing. Every point and interval comes from the server, which also tells
// which losses each record is behind.
package callsets

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/variant/ranking"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Callset is one query and what became of it.
type Callset struct {
	// Query is the file as the user named it.
	Query  string
	Result *pb.Result
	// Gap is how far it is behind the leader, if the server ranked the batch.
	Gap *pb.Gap
}

// Scored reports whether there is a score. Its absence is never a 0.
func (c Callset) Scored() bool { return c.Result.GetNoScore() == nil }

// Compared reports whether there are counts, as there may be without a score.
func (c Callset) Compared() bool { return len(c.Result.GetClasses()) > 0 }

// Totals sums the classes.
func (c Callset) Totals() *pb.ClassCounts { return sumOf(c.Result.GetClasses()) }

func sumOf(classes []*pb.ClassCounts) *pb.ClassCounts {
	sum := &pb.ClassCounts{}
	for _, class := range classes {
		sum.Tp, sum.Fn, sum.Fp = sum.GetTp()+class.GetTp(), sum.GetFn()+class.GetFn(), sum.GetFp()+class.GetFp()
	}
	return sum
}

// Unassessed counts the records of either side that were left out.
func (c Callset) Unassessed() (records uint32) {
	for _, t := range c.Result.GetUnassessed() {
		records += t.GetCount()
	}
	return records
}

// Remark tells why the score is absent or 0, if the counts do not, or that its gap to
// the leader may be chance.
func (c Callset) Remark() string {
	switch {
	case c.Result.GetV2().GetGateFailure() != "":
		return "gate failed"
	case c.Gap.GetWithinNoise() && !isTie(c.Gap):
		return withinNoise
	default:
		return c.Result.GetNoScore().GetReason()
	}
}

// Standing is a callset's row on a leaderboard.
type Standing struct {
	Callset
	// Index is the callset's place in the order given.
	Index int
	// Rank is "1", "2=" for a tie, or "-" without a score.
	Rank string
	// Score has as many decimals as it takes to tell the ranks apart.
	Score string
}

// Rank orders callsets from the best score down to those with none. A tie is all
// within ranking.TieTolerance of its best, and keeps the order given.
func Rank(callsets []Callset) []Standing {
	var scored, unscored []Standing
	for i, c := range callsets {
		if c.Scored() {
			scored = append(scored, Standing{Callset: c, Index: i})
		} else {
			unscored = append(unscored, Standing{Callset: c, Index: i, Rank: "-", Score: "no score"})
		}
	}
	slices.SortStableFunc(scored, func(a, b Standing) int { return cmp.Compare(b.Result.GetScore(), a.Result.GetScore()) })
	var levels []float64
	for first := 0; first < len(scored); {
		best, end := scored[first].Result.GetScore(), first+1
		for end < len(scored) && best-scored[end].Result.GetScore() <= ranking.TieTolerance {
			end++
		}
		tie, rank := scored[first:end], strconv.Itoa(first+1)
		if len(tie) > 1 {
			rank += "="
		}
		slices.SortFunc(tie, func(a, b Standing) int { return cmp.Compare(a.Index, b.Index) })
		for i := range tie {
			tie[i].Rank = rank
		}
		levels, first = append(levels, best), end
	}
	decimals := decimalsToTellApart(levels)
	for i := range scored {
		scored[i].Score = strconv.FormatFloat(scored[i].Result.GetScore(), 'f', decimals, 64)
	}
	return append(scored, unscored...)
}

func decimalsToTellApart(descending []float64) int {
	for decimals := 4; ; decimals++ {
		shown := make([]string, len(descending))
		for i, score := range descending {
			shown[i] = strconv.FormatFloat(score, 'f', decimals, 64)
		}
		if len(slices.Compact(shown)) == len(descending) || math.Pow10(-decimals) <= ranking.TieTolerance {
			return decimals
		}
	}
}

// Column is something that a leaderboard shows beside the score that it ranks by.
type Column struct {
	Name string
	// Of returns "-" for a callset that lacks it.
	Of func(Callset) string
}

// IsVersion reports whether the name starts with a version, which takes no capital.
func (c Column) IsVersion() bool { return strings.HasPrefix(c.Name, "v") }

// Columns returns what a leaderboard shows between the score and the counts. The first
// callset must have the service's answer.
func Columns(callsets []Callset) (columns []Column) {
	if slices.ContainsFunc(callsets, func(c Callset) bool { return c.Gap != nil }) {
		columns = append(columns,
			Column{"behind", func(c Callset) string { return GapPoints(c.Gap) }},
			Column{"95% interval", func(c Callset) string { return GapInterval(c.Gap) }})
	}
	if slices.ContainsFunc(callsets, func(c Callset) bool { return c.Result.GetSweep() != nil }) {
		columns = append(columns,
			Column{"best cut-off", func(c Callset) string { return c.Curve().BestThreshold() }},
			Column{"score there", func(c Callset) string { return c.Curve().BestScore() }})
	}
	return append(columns, otherScores(callsets[0].Result)...)
}

// otherScores returns nothing under v1. Under v2 it returns v2 by the other
// fp_zygosity, and v1.
func otherScores(r *pb.Result) []Column {
	if r.GetRound().GetVersion() != pb.ScoringVersion_SCORING_VERSION_V2 {
		return nil
	}
	name, other := "v2 (het)", (*pb.V2Score).GetScoreHet
	if r.GetProvenance().GetFpZygosity() == pb.FpZygosity_FP_ZYGOSITY_HET {
		name, other = "v2 (call)", (*pb.V2Score).GetScoreCall
	}
	shown := func(present bool, score float64) string {
		if !present {
			return "-"
		}
		return strconv.FormatFloat(score, 'f', 4, 64)
	}
	return []Column{
		{name, func(c Callset) string { return shown(c.Result.GetV2() != nil, other(c.Result.GetV2())) }},
		{"v1", func(c Callset) string { return shown(c.Result.GetV1() != nil, c.Result.GetV1().GetScore()) }},
	}
}

// words turns a stable name such as too_complex into prose.
func words(name string) string { return strings.ReplaceAll(name, "_", " ") }
