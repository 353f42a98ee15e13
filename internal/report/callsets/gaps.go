package callsets

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/report/prose"
	"github.com/truthscore/truthscore/internal/variant/ranking"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const withinNoise = "within noise"

func isTie(gap *pb.Gap) bool { return gap != nil && math.Abs(gap.GetPoints()) <= ranking.TieTolerance }

// AddGaps gives each of a batch's callsets its gap in the batch's ranking, which may be nil.
func AddGaps(callsets []Callset, ranked *pb.Ranking) {
	for _, standing := range ranked.GetStandings() {
		for _, score := range standing.GetScores() {
			if index := int(score.GetQueryIndex()); index < len(callsets) {
				callsets[index].Gap = standing.GetGap()
			}
		}
	}
}

// GapPoints returns how far a gap is, or "-" for none.
func GapPoints(gap *pb.Gap) string {
	if gap == nil {
		return "-"
	}
	return fmt.Sprintf("%.4f", gap.GetPoints())
}

// GapInterval returns a gap's 95% interval, or "-" for none.
func GapInterval(gap *pb.Gap) string {
	if gap == nil {
		return "-"
	}
	return fmt.Sprintf("%.2f to %.2f", gap.GetLow(), gap.GetHigh())
}

// RulesWord returns "published" or "network".
func RulesWord(rules pb.Rules) string {
	return strings.ToLower(strings.TrimPrefix(rules.String(), "RULES_"))
}

// Verdicts tell in plain words how far a ranking, which may be nil, can be trusted.
// result is any of those that were ranked.
func Verdicts(ranked *pb.Ranking, result *pb.Result) (verdicts []string) {
	standings := ranked.GetStandings()
	if len(standings) == 0 {
		return nil
	}
	var tied, noisy, ahead, unshared, order []string
	compared := 0
	for place, s := range standings {
		order = append(order, s.GetConfig())
		switch {
		case isTie(s.GetGap()):
			tied = append(tied, s.GetConfig())
		case s.GetGap().GetWithinNoise():
			noisy = append(noisy, s.GetConfig())
		case s.GetGap().GetPoints() < 0:
			ahead = append(ahead, s.GetConfig())
		case s.GetGap() != nil:
			compared++
		case place > 0 && s.Mean != nil:
			unshared = append(unshared, s.GetConfig())
		}
	}
	switch leader := order[0]; {
	case len(ahead) > 0:
		verdicts = append(verdicts, fmt.Sprintf("No config beats all others: %s is behind %s on the rounds that they share. Score them all on the same rounds.", leader, someOf(ahead)))
	case len(tied) > 0 && len(noisy) > 0:
		verdicts = append(verdicts, fmt.Sprintf("%s ties with %s, and the lead over %s is within noise.", leader, someOf(tied), someOf(noisy)))
	case len(tied) > 0:
		verdicts = append(verdicts, fmt.Sprintf("%s ties with %s.", leader, someOf(tied)))
	case len(noisy) > 0:
		verdicts = append(verdicts, fmt.Sprintf("The lead of %s over %s is within noise: on other stretches of the genome it could go either way.", leader, someOf(noisy)))
	case compared > 0:
		verdicts = append(verdicts, fmt.Sprintf("The lead of %s is more than noise: no 95%% interval includes 0.", leader))
	}
	if len(unshared) > 0 {
		verdicts = append(verdicts, fmt.Sprintf("%s cannot be compared with %s: they have no scored round in common.", order[0], someOf(unshared)))
	}
	if other := ranked.GetOrderUnderOtherRules(); len(other) > 0 {
		verdicts = append(verdicts, otherOrder(order, other, result.GetProvenance().GetRules()))
	}
	return verdicts
}

// otherOrder names the first place that the rules not used would give to another config.
func otherOrder(order, other []string, used pb.Rules) string {
	rules := pb.Rules_RULES_NETWORK
	if used == rules {
		rules = pb.Rules_RULES_PUBLISHED
	}
	sentence := fmt.Sprintf("Under the %s rules the order would differ", RulesWord(rules))
	for place := range min(len(order), len(other)) {
		if order[place] != other[place] {
			return fmt.Sprintf("%s: place %d would go to %s, not to %s.", sentence, place+1, other[place], order[place])
		}
	}
	return sentence + "."
}

// someOf lists a few names, and counts the rest.
func someOf(names []string) string {
	if len(names) > maxNamed+1 {
		names = append(slices.Clone(names[:maxNamed]), prose.Grouped(len(names)-maxNamed)+" others")
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
