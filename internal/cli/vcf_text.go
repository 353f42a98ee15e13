package cli

import (
	"bytes"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/truthscore/truthscore/internal/report/callsets"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// printResult prints one query's score, classes and score parts for people.
func printResult(out io.Writer, c callsets.Callset) error {
	var b bytes.Buffer
	query, r := c.Query, c.Result
	version, source := roundWords(r.GetRound())
	if why := r.GetNoScore(); why != nil {
		fmt.Fprintf(&b, "%s: no %s score (%s)\n", printable(query), version, printable(why.GetReason()))
	} else {
		fmt.Fprintf(&b, "%s: %s score %.4f (version source: %s)\n", printable(query), version, r.GetScore(), source)
	}
	if r.GetV1() != nil {
		fmt.Fprintf(&b, "\n  %-12s %9s %9s %9s\n", "class", "TP", "FN", "FP")
		for _, c := range r.GetClasses() {
			fmt.Fprintf(&b, "  %-12s %9d %9d %9d\n", c.GetName(), c.GetTp(), c.GetFn(), c.GetFp())
		}
		b.WriteByte('\n')
		printScoreParts(&b, r)
	}
	printNotes(&b, c.Notes())
	_, err := b.WriteTo(out)
	return err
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
	for _, line := range group.Table {
		fmt.Fprintf(b, "    %s\n", printable(line))
	}
	if group.More > 0 {
		fmt.Fprintf(b, "    and %d more\n", group.More)
	}
}

// printLeaderboard ranks callsets, the first of which the service has answered for.
// Their names come last, where a long one moves no column.
func printLeaderboard(out io.Writer, all []callsets.Callset) error {
	var b bytes.Buffer
	version, source := roundWords(all[0].Result.GetRound())
	fmt.Fprintf(&b, "%d callsets by %s score (version source: %s)\n\n", len(all), version, source)
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', tabwriter.AlignRight)
	others := callsets.OtherScores(all[0].Result)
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
	if notes := callsets.SharedNotes(all); len(notes) > 0 {
		b.WriteByte('\n')
		printNotes(&b, notes)
	}
	_, err := b.WriteTo(out)
	return err
}
