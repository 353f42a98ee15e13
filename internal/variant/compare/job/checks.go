package job

import (
	"slices"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare"
)

// warn notes the signs of a mistake that hap.py accepts, and that may also be harmless.
func (in *inputs) warn(req Request) {
	// A BED of another assembly reaches past a contig's end, but so does any BED beside a
	// reference that was cut short for a test.
	const pastContigEnd = "past_contig_end"
	in.notes.Add(compare.Warning, "strata", pastContigEnd, in.strata.PastContigEnd())
	in.notes.Flag(compare.Warning, compare.ConfidentInput, pastContigEnd, in.startsPastContigEnd(in.Padded))
	in.notes.Flag(compare.Warning, "targets", pastContigEnd, in.startsPastContigEnd(in.Selection.Targets))
	in.notes.Flag(compare.Warning, "regions", pastContigEnd, in.startsPastContigEnd(in.Selection.Regions))

	for _, name := range slices.Concat(req.Options.DropFilters, req.Tables.IgnoredFilters) {
		in.notes.Flag(compare.Warning, compare.QueryInput, "filter_not_used", name != "*" && !slices.Contains(in.query.Filters, name))
	}
}

func (in *inputs) startsPastContigEnd(byContig map[string][]bed.Interval) bool {
	for contig, intervals := range byContig {
		if seq := in.Reference.Sequences[contig]; seq != nil && slices.ContainsFunc(intervals, func(i bed.Interval) bool { return i.Start > seq.Len() }) {
			return true
		}
	}
	return false
}

// checkScores refuses a field that holds text or lists, whose curves would be those of the
// other records alone.
func (in *inputs) checkScores(field string) error {
	if in.Options.Score.Column == vcf.Qual {
		return nil
	}
	scores := &in.query.Values
	if scores.NotNumbers > 0 {
		return fault.New(fault.InvalidRequest, "the curves need one number for each record, but %.60q is text or a list in %d records of %s; choose another --roc",
			field, scores.NotNumbers, in.query.Name)
	}
	in.notes.Flag(compare.Warning, compare.QueryInput, "no_roc_field", len(scores.Numbers) == 0 && len(in.query.Contigs) > 0)
	return nil
}
