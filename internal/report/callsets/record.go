package callsets

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// What a cell of a table of records shows before it is cut, in characters.
const (
	maxAlleleShown = 16
	maxTextShown   = 40
)

func missed(r *pb.Record) bool    { return r.GetTruth().GetDecision() == "FN" }
func falseCall(r *pb.Record) bool { return r.GetQuery().GetDecision() == "FP" }
func filteredHit(r *pb.Record) bool {
	return r.GetTruth().GetDecision() == "TP" && len(r.GetFilters()) > 0
}

// atTarget reports whether a side that is in error hits a planted target.
func atTarget(r *pb.Record) bool {
	return missed(r) && r.GetTruth().GetTarget() || falseCall(r) && r.GetQuery().GetTarget()
}

// Kind tells what went wrong at a record: wrong_genotype, wrong_allele, missed,
// false_call or, for a true call that fails FILTER, filtered.
func Kind(r *pb.Record) string {
	switch {
	case missed(r) && r.GetTruth().GetMatch() == "am", falseCall(r) && r.GetQuery().GetMatch() == "am":
		return "wrong_genotype"
	case missed(r) && falseCall(r):
		return "wrong_allele"
	case missed(r):
		return "missed"
	case falseCall(r):
		return "false_call"
	default:
		return "filtered"
	}
}

// Behind reports whether a record is one of those that a loss of the result counts.
func Behind(result *pb.Result, loss *pb.Loss) func(*pb.Record) bool {
	inError, side := missed, (*pb.Record).GetTruth
	if loss.GetCause() == minos.FalseCalls {
		inError, side = falseCall, (*pb.Record).GetQuery
	}
	switch part := loss.GetPart(); {
	case loss.GetCause() == "":
		return func(*pb.Record) bool { return false }
	case part == germline || part == overcallPenalty:
		return falseCall
	case part != core && part != completeness:
		return func(r *pb.Record) bool { return r.GetVariantClass() == part && inError(r) }
	case hasTargets(result):
		return func(r *pb.Record) bool { return inError(r) && side(r).GetTarget() }
	// Without targets v1 reads hap.py's PASS rows, in which a filtered call was never made.
	case loss.GetCause() == minos.Misses:
		return func(r *pb.Record) bool { return missed(r) || filteredHit(r) }
	default:
		return func(r *pb.Record) bool { return falseCall(r) && len(r.GetFilters()) == 0 }
	}
}

func hasTargets(result *pb.Result) bool {
	_, ok := result.GetMetrics()["fp_per_target"]
	return ok
}

// table lays records out under a header, in columns of plain text.
func table(records []*pb.Record) []string {
	rows := [][]string{{"position", "REF", "ALT", "truth", "query", "error", "target", "FILTER"}}
	for _, r := range records {
		rows = append(rows, cells(r))
	}
	lines := make([]string, len(rows))
	for column := range rows[0] {
		width := 0
		for _, row := range rows {
			width = max(width, utf8.RuneCountInString(row[column]))
		}
		for i, row := range rows {
			lines[i] += fmt.Sprintf("%-*s  ", width, row[column])
		}
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}

func cells(r *pb.Record) []string {
	alts := make([]string, len(r.GetAlts()))
	for i, alt := range r.GetAlts() {
		alts[i] = cut(alt, maxAlleleShown)
	}
	target := "no"
	if atTarget(r) {
		target = "yes"
	}
	return []string{
		fmt.Sprintf("%s:%d", cut(r.GetContig(), maxTextShown), r.GetPosition()),
		cut(r.GetRef(), maxAlleleShown), cmp.Or(cut(strings.Join(alts, ","), maxTextShown), "."),
		cut(r.GetTruth().GetGenotype(), maxAlleleShown), cut(r.GetQuery().GetGenotype(), maxAlleleShown),
		words(Kind(r)), target, cmp.Or(cut(strings.Join(r.GetFilters(), ";"), maxTextShown), "."),
	}
}

func cut(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-3]) + "..."
}
