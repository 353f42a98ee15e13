package taxonomy

import (
	"fmt"
	"strings"

	"github.com/truthscore/truthscore/internal/report/prose"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// notes are sentences on what went into the scores and what was left out.
type notes []string

func (n *notes) add(applies bool, format string, args ...any) {
	if applies {
		*n = append(*n, fmt.Sprintf(format, args...))
	}
}

// Notes returns what a user should know besides the scores. They are worded here, and
// not in a client, so that every client can show them.
func (r *Result) Notes(taxonomyIsServers bool) []string {
	var n notes
	if t := r.Taxonomy; t != nil {
		whose := ""
		if taxonomyIsServers {
			whose = "the server's "
		}
		n.add(true, "Taxonomy: %s%s (%s, %s).", whose, t.Files[0], prose.Counted(t.Nodes, "node", "nodes"), prose.Counted(t.Merges, "merged id", "merged ids"))
	}
	n.addSkipped(r.Skipped)
	for _, s := range r.Samples {
		n.addSample(s)
	}
	n.addTruths(r)
	for _, odd := range []struct {
		ids  IDs
		what string
	}{
		{r.Unknown, "not in the taxonomy, kept as given"},
		{r.Merged, "merged, and scored as the replacement"},
		{r.High, "with no " + string(r.Ranks[0]) + " in the lineage, kept as given"},
	} {
		n.add(odd.ids.Count > 0, "%s %s: %s.", prose.Counted(odd.ids.Count, "taxid", "taxids"), odd.what, some(odd.ids.Examples, 5, odd.ids.Count))
	}
	return n
}

func (n *notes) addSkipped(files []layout.Skipped) {
	skipped := map[layout.SkipReason][]string{}
	for _, file := range files {
		skipped[file.Reason] = append(skipped[file.Reason], file.Name)
	}
	for _, skip := range []struct {
		reason layout.SkipReason
		why    string
	}{
		{layout.RawBesideTables, "Scored the tables, and skipped the raw outputs beside them"},
		{layout.CombinedTable, "Skipped as a combined table"},
		{layout.ReportTable, "Skipped as part of a report"},
		{layout.PackedCopy, "Skipped as the packed copy of another input"},
		{layout.NoRows, "Skipped as empty of reads"},
		{layout.FeatureTable, "Skipped as a feature table, with no taxid column"},
		{layout.OtherFile, "Skipped as named neither *.csv nor <sample>_<run>.<tool>.out"},
	} {
		names := skipped[skip.reason]
		n.add(len(names) > 0, "%s: %s.", skip.why, some(names, 10, len(names)))
	}
}

func (n *notes) addSample(s JoinedSample) {
	var names []string
	for i, output := range s.Outputs {
		names = append(names, output.Name)
		counts := s.Summary.Outputs[i]
		n.add(true, "%s: sample %q, annotator %s, format %s, %s; it lacks %s of the %s listed.", output.Name, s.Name, output.Annotator, output.Format,
			reads(counts.Reads), prose.Grouped(counts.Lacking), prose.Grouped(s.Summary.Listed))
		n.add(counts.NotInTruth > 0, "%s: left out the calls on %s not in the truth, %s.", output.Name, reads(counts.NotInTruth), s.Summary.List)
		n.add(counts.Repeated > 0, "%s: skipped %s with a repeated read id; the first line counts.", output.Name, prose.Counted(counts.Repeated, "line", "lines"))
	}
	n.add(s.Summary.PerMate, "Sample %q: each mate counts as a read, since each has a line in %s.", s.Name, some(names, 3, len(names)))
	n.add(s.Summary.NoUnclassified, "Sample %q: no read is unclassified in %s. "+
		"If such reads were filtered out, the scores are too high: list all reads with --truth.", s.Name, some(names, 3, len(names)))
	n.add(len(s.Missing) > 0, "Sample %q: %s missing, and so scored as leaving its reads unclassified: %s.",
		s.Name, prose.Counted(len(s.Missing), "annotator is", "annotators are"), some(s.Missing, 10, len(s.Missing)))
}

func (n *notes) addTruths(r *Result) {
	all := r.Sections[0]
	n.add(all.Kept > 0 && all.Kept < all.Reads, "Dropped %s of %s for having no true taxid.", prose.Grouped(all.Reads-all.Kept), reads(all.Reads))
	n.add(all.Kept == 0 && len(r.Samples) == 0, `No read has a truth: it belongs in a column headed "true".`)
	n.add(all.Kept == 0 && len(r.Samples) > 0, `No read has a truth: give it with --truth, or in the read id as "taxid:562".`)
	for _, a := range all.Annotators {
		n.add(callsTaxidsOnText(all, a), "The truth is text but %s calls taxids, which cannot match it; only its purity tells anything.", a.Name)
	}
	for _, s := range r.Sections {
		if s.Group != taxon.AllReads {
			continue
		}
		n.add(s.HighTruths > 0, "Left out of sensitivity, precision and false taxa: %s whose truth is above the rank %s.", reads(s.HighTruths), s.Rank)
		at := ""
		if len(r.Ranks) > 1 {
			at = " at rank " + string(s.Rank)
		}
		n.add(s.EqualAbundances, "R² is 0%s only because every true taxon has the same number of reads.", at)
	}
}

func reads(count uint64) string { return prose.Counted(count, "read", "reads") }

// some lists the first few of total items.
func some(items []string, few, total int) string {
	shown := items[:min(len(items), few)]
	if total > len(shown) {
		return fmt.Sprintf("%s and %s more", strings.Join(shown, ", "), prose.Grouped(total-len(shown)))
	}
	return strings.Join(shown, ", ")
}
