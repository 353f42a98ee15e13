package minos

import (
	"cmp"
	"slices"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// The causes that a part's loss is split by.
const (
	Misses     = "misses"
	FalseCalls = "false_calls"
)

// The parts of a score that are not classes.
const (
	GermlinePart     = "germline"
	GatePart         = "gate"
	CorePart         = "core"
	CompletenessPart = "completeness"
	FPPart           = "fp"
	QualityPart      = "quality"
	OvercallPart     = "overcall_penalty"
)

// LossName names a loss. Part is a class or another part of the score, and Cause is
// Misses, FalseCalls or "".
type LossName struct{ Part, Cause string }

// Loss is some of the points that a callset did not get.
type Loss struct {
	LossName
	Points float64
	// Records counts the records behind it, where that has a meaning.
	Records int
}

// Losses splits 100 minus the score into parts, largest first. It returns nil if
// there is no score.
func (s *Scores) Losses() (losses []Loss) {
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

func (s *Scores) v2Losses() (losses []Loss) {
	v2, weight := s.V2[s.Settings.Zygosity()], s.Classes.weight()
	for class, c := range s.Classes {
		if c != (Counts{}) {
			share := 100 * v2CoreWeight * classes[class].weight / weight
			losses = append(losses, byCause(Class(class).String(), share*(1-c.F1()), c.FN, c.FP)...)
		}
	}
	return append(losses,
		Loss{LossName{GermlinePart, FalseCalls}, 100 * v2GermlineWeight * (1 - v2.Germline), int(s.Metrics.FalseCalls)},
		Loss{LossName{Part: GatePart}, v2.beforeGate() - v2.Score, 0})
}

func (s *Scores) v1Losses() []Loss {
	m, v1 := &s.Metrics, s.V1
	misses, falseCalls := int(m.SNP.FN+m.Indel.FN), int(m.SNP.FP+m.Indel.FP)
	return append(byCause(CorePart, 100*v1CoreWeight*(1-v1.Core), misses, falseCalls),
		Loss{LossName{CompletenessPart, Misses}, 100 * v1CompletenessWeight * (1 - v1.Completeness), misses},
		Loss{LossName{Part: FPPart}, 100 * v1FPWeight * (1 - v1.FP), 0},
		Loss{LossName{Part: QualityPart}, 100 * v1QualityWeight * (1 - v1.Quality), 0},
		Loss{LossName{OvercallPart, FalseCalls}, v1.beforePenalty() - v1.Score, int(m.FalseCalls)})
}

// Site is a line, with which of its sides hit a target.
type Site struct {
	*ga4gh.Line
	TruthAtTarget, QueryAtTarget bool
	// placed tells whether the targets' places are known.
	placed bool
}

// IsMiss reports whether the truth side counts as missed. Without targets, v1 reads
// the summary's PASS rows, in which a filtered call was never made.
func (s Site) IsMiss(version Version) bool {
	return s.Truth.Decision == ga4gh.FN || version != V2 && !s.placed && s.Truth.Decision == ga4gh.TP && s.Filtered()
}

// IsFalseCall reports whether the query side is a false call.
func (s Site) IsFalseCall() bool { return s.Query.Decision == ga4gh.FP }

// Losses names those that count the site among their records.
func (s Site) Losses(settings Settings) (names []LossName) {
	addIf := func(counts bool, part, cause string) {
		if counts {
			names = append(names, LossName{part, cause})
		}
	}
	missed, falseCall := s.IsMiss(settings.Version), s.IsFalseCall()
	switch settings.Version {
	case V2:
		class := ClassOf(s.Line, settings.Zygosity()).String()
		addIf(missed, class, Misses)
		addIf(falseCall, class, FalseCalls)
		addIf(falseCall, GermlinePart, FalseCalls)
	case V1:
		missed = missed && (s.TruthAtTarget || !s.placed)
		addIf(missed, CorePart, Misses)
		addIf(missed, CompletenessPart, Misses)
		addIf(falseCall && (s.QueryAtTarget || !s.placed && !s.Filtered()), CorePart, FalseCalls)
		addIf(falseCall && s.placed, OvercallPart, FalseCalls)
	}
	return names
}

// byCause splits the points lost on an F1 evenly over the errors, since
// 1 - F1 = (FN + FP) / (2 TP + FN + FP).
func byCause(part string, points float64, misses, falseCalls int) []Loss {
	if misses+falseCalls == 0 {
		return []Loss{{LossName{Part: part}, points, 0}}
	}
	return []Loss{
		{LossName{part, Misses}, points * fraction(misses, misses+falseCalls), misses},
		{LossName{part, FalseCalls}, points * fraction(falseCalls, misses+falseCalls), falseCalls},
	}
}
