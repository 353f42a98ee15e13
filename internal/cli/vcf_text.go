package cli

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// printResult prints one query's score, classes and score parts for people.
func printResult(out io.Writer, query string, r *pb.Result) error {
	var b bytes.Buffer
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
	printNotes(&b, r)
	b.WriteByte('\n')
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

// printNotes prints what a score does not show, such as records that were left out.
func printNotes(b *bytes.Buffer, r *pb.Result) {
	for _, group := range []struct {
		title   string
		tallies []*pb.Tally
	}{
		{"not assessed", r.GetUnassessed()},
		{"hap.py would fail on or misread", r.GetDepartures()},
		{"warning", r.GetWarnings()},
	} {
		var items []string
		for _, t := range group.tallies {
			items = append(items, fmt.Sprintf("%s %s (%d)", t.GetInput(), strings.ReplaceAll(t.GetReason(), "_", " "), t.GetCount()))
		}
		if len(items) > 0 {
			fmt.Fprintf(b, "  %s: %s\n", group.title, printable(strings.Join(items, ", ")))
		}
	}
	if shadow := r.GetShadow(); shadow != nil {
		fmt.Fprintf(b, "  shadow: %d lines differ between the native engine and hap.py\n", shadow.GetDifferences())
		for _, example := range shadow.GetExamples() {
			fmt.Fprintf(b, "    %s\n", printable(example))
		}
	}
}
