package callsets

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// What a cell of a table of records shows before it is cut, in characters.
const (
	maxAlleleShown = 16
	maxTextShown   = 40
)

func missed(r *pb.Record) bool    { return r.GetTruth().GetDecision() == "FN" }
func falseCall(r *pb.Record) bool { return r.GetQuery().GetDecision() == "FP" }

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

// IsBehind reports whether a record is one of those that a loss counts.
func IsBehind(r *pb.Record, loss *pb.Loss) bool {
	return slices.ContainsFunc(r.GetLosses(), func(name *pb.LossName) bool {
		return name.GetPart() == loss.GetPart() && name.GetCause() == loss.GetCause()
	})
}

func hasTargets(result *pb.Result) bool {
	_, ok := result.GetMetrics()["fp_per_target"]
	return ok
}

var recordHeader = []string{"position", "REF", "ALT", "truth", "query", "error", "target", "FILTER", "QUAL", "DP", "GQ", "AD", "written as"}

// table lays records out under a header.
func table(records []*pb.Record) []string {
	rows := [][]string{recordHeader}
	for _, r := range records {
		rows = append(rows, cells(r))
	}
	return aligned(rows)
}

// aligned lays a header and its rows out in columns of plain text. It leaves out a
// column that is empty in every row.
func aligned(rows [][]string) []string {
	lines := make([]string, len(rows))
	for column := range rows[0] {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			continue
		}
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
	target := "no"
	if atTarget(r) {
		target = "yes"
	}
	ofCalls := func(value func(*pb.Call) string) string {
		var values []string
		for _, call := range r.GetCalls() {
			if value(call) != "" {
				values = append(values, cut(value(call), maxTextShown))
			}
		}
		return strings.Join(values, " & ")
	}
	return []string{
		fmt.Sprintf("%s:%d", cut(r.GetContig(), maxTextShown), r.GetPosition()),
		cut(r.GetRef(), maxAlleleShown), altsCell(r.GetAlts()),
		cut(r.GetTruth().GetGenotype(), maxAlleleShown), cut(r.GetQuery().GetGenotype(), maxAlleleShown),
		words(Kind(r)), target, cmp.Or(cut(strings.Join(r.GetFilters(), ";"), maxTextShown), "."),
		ofCalls((*pb.Call).GetQual), ofCalls((*pb.Call).GetDp), ofCalls((*pb.Call).GetGq), ofCalls((*pb.Call).GetAd),
		ofCalls(func(call *pb.Call) string { return writtenAs(r, call) }),
	}
}

func altsCell(alts []string) string {
	shown := make([]string, len(alts))
	for i, alt := range alts {
		shown[i] = cut(alt, maxAlleleShown)
	}
	return cmp.Or(cut(strings.Join(shown, ","), maxTextShown), ".")
}

// writtenAs gives a call's own position and alleles, unless they are the record's.
func writtenAs(r *pb.Record, call *pb.Call) string {
	if call.GetPosition() == r.GetPosition() && call.GetRef() == r.GetRef() && slices.Equal(call.GetAlts(), r.GetAlts()) {
		return ""
	}
	return fmt.Sprintf("%d %s>%s", call.GetPosition(), cut(call.GetRef(), maxAlleleShown), altsCell(call.GetAlts()))
}

func cut(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-3]) + "..."
}
