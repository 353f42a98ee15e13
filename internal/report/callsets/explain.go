package callsets

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/report/prose"
	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	// maxRows is how many records of a group are shown.
	maxRows = 10
	// negligible is a loss that prints as 0.0000.
	negligible = 0.00005
)

// Explanation tells where a callset's points went. Its size does not depend on the
// number of errors.
type Explanation struct {
	// Rule tells which errors cost points.
	Rule string
	// Parts add up to Lost, largest first. A callset with no score has none.
	Parts []Part
	Lost  float64
	// Groups hold the errors, dearest first.
	Groups []Group
}

// Part is a loss, in words.
type Part struct {
	*pb.Loss
	Title, Detail string
}

// Group is the errors that cost points in the same way.
type Group struct {
	Title string
	// Summary counts the records by what went wrong.
	Summary string
	// Table is a header and the first records, those at targets before the others. Its
	// lines hold text from the user's files.
	Table []string
	// More counts the records that are not in Table.
	More int
}

// Explain matches a result's losses with the error records that came before it.
func Explain(result *pb.Result, records []*pb.Record) Explanation {
	e := Explanation{Rule: rule(result)}
	var listed []func(*pb.Record) bool
	for _, loss := range result.GetLosses() {
		e.Lost += loss.GetPoints()
		part := Part{loss, title(loss), detail(result, loss)}
		if loss.GetPoints() >= negligible || loss.GetRecords() > 0 {
			e.Parts = append(e.Parts, part)
		}
		// The other parts count the same records again.
		if loss.GetCause() != "" && !slices.Contains([]string{minos.GermlinePart, minos.CompletenessPart, minos.OvercallPart}, loss.GetPart()) {
			behind := func(r *pb.Record) bool { return IsBehind(r, loss) }
			listed = append(listed, behind)
			e.addGroup(part.Title, records, behind)
		}
	}
	rest := "other errors"
	switch {
	case result.GetNoScore() != nil:
		rest = "errors"
	case result.GetV2() == nil && hasTargets(result):
		rest = "errors away from targets, which cost no core points"
	case result.GetV2() == nil:
		rest = "filtered false calls, which cost no core points"
	}
	e.addGroup(rest, records, func(r *pb.Record) bool {
		return (missed(r) || falseCall(r)) && !slices.ContainsFunc(listed, func(behind func(*pb.Record) bool) bool { return behind(r) })
	})
	return e
}

func (e *Explanation) addGroup(title string, records []*pb.Record, belongs func(*pb.Record) bool) {
	var atTargets, elsewhere []*pb.Record
	total, targets, kinds := 0, 0, map[string]int{}
	for _, r := range records {
		if !belongs(r) {
			continue
		}
		total++
		kinds[Kind(r)]++
		rows := &elsewhere
		if atTarget(r) {
			targets++
			rows = &atTargets
		}
		if len(*rows) < maxRows {
			*rows = append(*rows, r)
		}
	}
	if total == 0 {
		return
	}
	var summary []string
	for _, kind := range slices.SortedFunc(maps.Keys(kinds), func(a, b string) int { return cmp.Or(kinds[b]-kinds[a], cmp.Compare(a, b)) }) {
		summary = append(summary, words(kind)+" "+prose.Grouped(kinds[kind]))
	}
	shown := slices.Concat(atTargets, elsewhere)[:min(total, maxRows)]
	group := Group{Title: title, Summary: strings.Join(summary, ", "), Table: table(shown), More: total - len(shown)}
	if targets > 0 {
		group.Summary += "; " + prose.Counted(targets, "at a target", "at targets")
	}
	e.Groups = append(e.Groups, group)
}

func rule(result *pb.Result) string {
	switch {
	case result.GetNoScore() != nil:
		return ""
	case result.GetV2() != nil:
		return "Under v2 every error costs points, at a target or not. A wrong genotype is both a miss and a false call."
	case hasTargets(result):
		return "Under v1 only errors at targets cost core points. The others count towards quality and the overcall penalty."
	default:
		return "Under v1 without targets every error costs core points, and a call that fails FILTER counts as not made."
	}
}

func title(loss *pb.Loss) string {
	switch part := loss.GetPart(); part {
	case minos.GermlinePart, minos.CompletenessPart, minos.OvercallPart:
		return words(part)
	default:
		return strings.TrimSpace(part + " " + words(loss.GetCause()))
	}
}

// detail gives the figures that a loss follows from.
func detail(result *pb.Result, loss *pb.Loss) string {
	m := result.GetMetrics()
	both := func(key string) int { return int(m[key+"_snp"] + m[key+"_indel"]) }
	records := prose.Counted(loss.GetRecords(), "miss", "misses")
	if loss.GetCause() == minos.FalseCalls {
		records = prose.Counted(loss.GetRecords(), "false call", "false calls")
	}
	where := ""
	if result.GetV2() == nil && hasTargets(result) {
		where = " at targets"
	}
	switch part := loss.GetPart(); {
	case result.GetV2() == nil && both("truth_total") == 0:
		return "there is no truth to find" + where
	case part == minos.GatePart:
		return result.GetV2().GetGateFailure()
	case part == minos.GermlinePart:
		return fmt.Sprintf("%s of any class, %.2f per target", records, m["fp_per_target"])
	case part == minos.OvercallPart:
		return records + ", at targets or not"
	case part == minos.CompletenessPart:
		return fmt.Sprintf("%s%s: recall is %.4f for SNPs, %.4f for indels", records, where, m["recall_snp"], m["recall_indel"])
	case part == minos.FPPart:
		return fmt.Sprintf("%s%s for %s in the truth, %s false", prose.Counted(both("query_total"), "call", "calls"), where, prose.Grouped(both("truth_total")), prose.Grouped(both("fp")))
	case part == minos.QualityPart:
		return ratios(m)
	case loss.GetRecords() == 0:
		return "v1 stops just short of full marks"
	default:
		each := loss.GetPoints() / float64(loss.GetRecords())
		decimals := max(2, 1-int(math.Floor(math.Log10(each)))) // This shows at least two significant digits.
		return fmt.Sprintf("%s%s, %.*f each", records, where, decimals, each)
	}
}

// ratios lists those that v1's quality compares.
func ratios(m map[string]float64) string {
	var pairs []string
	for _, r := range []struct{ name, key string }{{"ti/tv", "titv_%s_snp"}, {"SNP het/hom", "hethom_%s_snp"}, {"indel het/hom", "hethom_%s_indel"}} {
		if query, truth := m[fmt.Sprintf(r.key, "query")], m[fmt.Sprintf(r.key, "truth")]; query > 0 && truth > 0 {
			pairs = append(pairs, fmt.Sprintf("%s %.3f (truth %.3f)", r.name, query, truth))
		}
	}
	return strings.Join(pairs, ", ")
}
