package cli

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/truthscore/truthscore/internal/report/callsets"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// printResult prints one query's score, classes and score parts for people.
func printResult(out io.Writer, c callsets.Callset) error {
	var b bytes.Buffer
	query, r := c.Query, c.Result
	version, _ := roundWords(r.GetRound())
	if why := r.GetNoScore(); why != nil {
		fmt.Fprintf(&b, "%s: no %s score, %s (%s)\n", printable(query), version, printable(why.GetReason()), rulesAndSource(r))
	} else {
		fmt.Fprintf(&b, "%s: %s score %.4f (%s)\n", printable(query), version, r.GetScore(), rulesAndSource(r))
	}
	if c.Compared() {
		fmt.Fprintf(&b, "\n  %-12s %9s %9s %9s\n", "class", "TP", "FN", "FP")
		for _, c := range r.GetClasses() {
			fmt.Fprintf(&b, "  %-12s %9d %9d %9d\n", c.GetName(), c.GetTp(), c.GetFn(), c.GetFp())
		}
		b.WriteByte('\n')
		printScoreParts(&b, r)
	}
	printNotes(&b, c.Notes())
	if r.GetSweep() != nil {
		fmt.Fprintf(&b, "\n  %s\n", printable(c.Curve().Summary()))
		printTable(&b, c.Curve().Table())
	}
	_, err := b.WriteTo(out)
	return err
}

// rulesAndSource tells what a score was made under, besides its version.
func rulesAndSource(r *pb.Result) string {
	_, source := roundWords(r.GetRound())
	return fmt.Sprintf("%s rules; version source: %s", callsets.RulesWord(r.GetProvenance().GetRules()), source)
}

func printTable(out io.Writer, lines []string) {
	for _, line := range lines {
		fmt.Fprintf(out, "    %s\n", printable(line))
	}
}

func printScoreParts(b *bytes.Buffer, r *pb.Result) {
	if v2 := r.GetV2(); v2 != nil {
		gate := "passed"
		if v2.GetGateFailure() != "" {
			gate = "failed: " + v2.GetGateFailure()
		}
		fmt.Fprintf(b, "  v2 %8.4f  core %.4f, germline %.4f, gate %s\n", v2.GetScore(), v2.GetCore(), v2.GetGermline(), gate)
		fmt.Fprintf(b, "  %11s  by fp_zygosity: call %.4f, het %.4f\n", "", v2.GetScoreCall(), v2.GetScoreHet())
	}
	v1 := r.GetV1()
	if v1 == nil {
		return
	}
	fmt.Fprintf(b, "  v1 %8.4f  core %.4f, completeness %.4f, fp %.4f, quality %.4f, overcall penalty %.2f\n",
		v1.GetScore(), v1.GetCore(), v1.GetCompleteness(), v1.GetFp(), v1.GetQuality(), v1.GetOvercallPenalty())
}

func printNotes(out io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(out, "  %s\n", printable(note))
	}
}

// printExplained follows a query's result with its points lost and its dearest records.
func printExplained(out io.Writer, c callsets.Callset, records []*pb.Record) error {
	var b bytes.Buffer
	_ = printResult(&b, c)
	e := callsets.Explain(c.Result, records)
	if c.Scored() {
		fmt.Fprintf(&b, "\n  %8.4f  points lost. %s\n", e.Lost, e.Rule)
	}
	for _, part := range e.Parts {
		fmt.Fprintf(&b, "  %8.4f  %-23s  %s\n", part.GetPoints(), printable(part.Title), printable(part.Detail))
	}
	hidden := 0
	for _, group := range e.Groups {
		printGroup(&b, group)
		hidden += group.More
	}
	if hidden > 0 {
		fmt.Fprintln(&b, "\n  Add --json to list every record.")
	}
	b.WriteByte('\n')
	_, err := b.WriteTo(out)
	return err
}

func printGroup(b *bytes.Buffer, group callsets.Group) {
	fmt.Fprintf(b, "\n  %s (%s)\n", printable(group.Title), group.Summary)
	printTable(b, group.Table)
	if group.More > 0 {
		fmt.Fprintf(b, "    and %d more\n", group.More)
	}
}

// printLeaderboard ranks callsets, the first of which the service has answered for.
// Their names come last, where a long one moves no column.
func printLeaderboard(out io.Writer, all []callsets.Callset, ranking *pb.Ranking) error {
	var b bytes.Buffer
	version, _ := roundWords(all[0].Result.GetRound())
	fmt.Fprintf(&b, "%d callsets by %s score (%s)\n\n", len(all), version, rulesAndSource(all[0].Result))
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', tabwriter.AlignRight)
	others := callsets.Columns(all)
	fmt.Fprint(table, "rank\tscore\t")
	for _, column := range others {
		fmt.Fprint(table, column.Name, "\t")
	}
	fmt.Fprintln(table, "FN\tFP\tnot assessed\t  query")
	for _, s := range callsets.Rank(all) {
		fmt.Fprintf(table, "%s\t%s\t", s.Rank, s.Score)
		for _, column := range others {
			fmt.Fprint(table, column.Of(s.Callset), "\t")
		}
		counts, name := "-\t-\t-", s.Query
		if s.Compared() {
			counts = fmt.Sprintf("%d\t%d\t%d", s.Totals().GetFn(), s.Totals().GetFp(), s.Unassessed())
		}
		if s.Remark() != "" {
			name += " (" + s.Remark() + ")"
		}
		fmt.Fprintf(table, "%s\t  %s\n", counts, printable(name))
	}
	_ = table.Flush()
	if notes := append(callsets.Verdicts(ranking, all[0].Result), callsets.SharedNotes(all)...); len(notes) > 0 {
		b.WriteByte('\n')
		printNotes(&b, notes)
	}
	_, err := b.WriteTo(out)
	return err
}

// printSideBySide prints nothing for nil.
func printSideBySide(out io.Writer, sideBySide *callsets.SideBySide) error {
	if sideBySide == nil {
		return nil
	}
	var b bytes.Buffer
	for _, side := range sideBySide.Sides {
		fmt.Fprintf(&b, "\n  %s\n", printable(side.Summary))
		printTable(&b, side.Table)
		if side.More > 0 {
			fmt.Fprintf(&b, "    and %d more, which --json lists\n", side.More)
		}
	}
	fmt.Fprintf(&b, "\n  %s\n", sideBySide.Caveat())
	_, err := b.WriteTo(out)
	return err
}

// troubles tells on stderr why a callset has no score, and of each kind of warning
// the first time that it comes. Notes and JSON have them all.
type troubles struct{ warned []string }

func (t *troubles) print(stderr io.Writer, c callsets.Callset) {
	for _, w := range c.Result.GetWarnings() {
		if kind := w.GetInput() + " " + w.GetReason(); !slices.Contains(t.warned, kind) {
			t.warned = append(t.warned, kind)
			fmt.Fprintf(stderr, "truthscore: warning for %s: %s\n", printable(c.Query), printable(w.GetMessage()))
		}
	}
	if !c.Scored() {
		fmt.Fprintf(stderr, "truthscore: no score for %s: %s\n", printable(c.Query), printable(c.Result.GetNoScore().GetMessage()))
	}
}
