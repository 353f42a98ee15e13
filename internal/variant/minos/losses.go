package minos

import (
	"cmp"
	"slices"
)

// The causes that a part's loss is split by.
const (
	Misses     = "misses"
	FalseCalls = "false_calls"
)

// Loss is some of the points that a callset did not get.
type Loss struct {
	// Part is a class or another part of the score. Cause is Misses, FalseCalls or "".
	Part, Cause string
	Points      float64
	// Records counts the records behind it, where that has a meaning.
	Records int
}

// Losses splits 100 minus the score into parts, largest first. It returns nil if
// there is no score.
func (s Scores) Losses() (losses []Loss) {
	switch _, ok := s.Value(); {
	case !ok:
		return nil
	case s.Settings.Version == V2:
		losses = s.v2Losses()
	default:
		losses = s.v1Losses()
	}
	losses = slices.DeleteFunc(losses, func(l Loss) bool { return l.Points == 0 })
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(b.Points, a.Points) })
	return losses
}

func (s Scores) v2Losses() (losses []Loss) {
	v2, weight := s.V2[s.Settings.FPZygosity], s.Classes.weight()
	for class, c := range s.Classes {
		if c != (Counts{}) {
			share := 100 * v2CoreWeight * classes[class].weight / weight
			losses = append(losses, byCause(Class(class).String(), share*(1-c.F1()), c.FN, c.FP)...)
		}
	}
	return append(losses,
		Loss{"germline", FalseCalls, 100 * v2GermlineWeight * (1 - v2.Germline), int(s.Metrics["region_fp_total"])},
		Loss{Part: "gate", Points: v2.beforeGate() - v2.Score})
}

func (s Scores) v1Losses() []Loss {
	both := func(key string) int { return int(s.Metrics[key+"_snp"] + s.Metrics[key+"_indel"]) }
	return append(byCause("core", 100*v1CoreWeight*(1-s.V1.Core), both("fn"), both("fp")),
		Loss{"completeness", Misses, 100 * v1CompletenessWeight * (1 - s.V1.Completeness), both("fn")},
		Loss{Part: "fp", Points: 100 * v1FPWeight * (1 - s.V1.FP)},
		Loss{Part: "quality", Points: 100 * v1QualityWeight * (1 - s.V1.Quality)},
		Loss{"overcall_penalty", FalseCalls, s.V1.beforePenalty() - s.V1.Score, int(s.Metrics["region_fp_total"])})
}

// byCause splits the points lost on an F1 evenly over the errors, since
// 1 - F1 = (FN + FP) / (2 TP + FN + FP).
func byCause(part string, points float64, misses, falseCalls int) []Loss {
	if misses+falseCalls == 0 {
		return []Loss{{Part: part, Points: points}}
	}
	return []Loss{
		{part, Misses, points * fraction(misses, misses+falseCalls), misses},
		{part, FalseCalls, points * fraction(falseCalls, misses+falseCalls), falseCalls},
	}
}
