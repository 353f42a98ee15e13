package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/truthscore/truthscore/internal/report/taxonomic"
)

// printAnnotationScores prints the main scores of each rank and group.
func printAnnotationScores(w io.Writer, report *taxonomic.Report) error {
	// A line with no tab ends a table's columns, so each table is aligned by itself.
	tables := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, result := range report.Results {
		if i > 0 {
			fmt.Fprintln(tables)
		}
		title := result.Title()
		if by := report.Summary.GetBy(); by != "" {
			title += fmt.Sprintf(", %s %s", by, result.Summary.GetGroup())
		}
		fmt.Fprintf(tables, "%s: %s\n\n", printable(title), result.Scope())
		if !result.HasScores() {
			printTaxaCalled(tables, result)
			continue
		}
		printHeadlines(tables, result)
		if result.HasClassification() {
			fmt.Fprintln(tables)
			printClassification(tables, result)
		}
	}
	return tables.Flush()
}

func printTaxaCalled(w io.Writer, result *taxonomic.Result) {
	fmt.Fprintln(w, "Annotator\tReads\tTaxa called")
	for _, a := range result.Annotators {
		fmt.Fprintf(w, "%s\t%d\t%d\n", printable(a.Scores.GetAnnotator()), a.Scores.GetNReads(), a.Scores.GetNTaxa())
	}
}

func printHeadlines(w io.Writer, result *taxonomic.Result) {
	fmt.Fprint(w, "Annotator")
	for _, h := range taxonomic.Headlines {
		fmt.Fprint(w, "\t", h.Name)
	}
	fmt.Fprintln(w)
	for _, a := range result.Annotators {
		fmt.Fprint(w, printable(a.Scores.GetAnnotator()))
		for _, h := range taxonomic.Headlines {
			fmt.Fprintf(w, "\t%.3f", h.Of(a.Scores))
		}
		fmt.Fprintln(w)
	}
}

func printClassification(w io.Writer, result *taxonomic.Result) {
	fmt.Fprintln(w, "Annotator\tSensitivity\tPrecision\tClassified")
	for _, a := range result.Annotators {
		c := a.Classification
		fmt.Fprintf(w, "%s\t%.3f\t%.3f\t%.3f\n", printable(c.GetAnnotator()), c.GetSensitivity(), c.GetPrecision(), c.GetClassified())
	}
}
