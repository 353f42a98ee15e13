package compare

import (
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format/vcf"
)

// oddityReasons are the reasons of the departures that a VCF's oddities make. For each,
// real hap.py was seen to fail on a query, or to lose its calls, though the file was
// bgzipped and indexed; TestDepartures in package parity repeats that.
var oddityReasons = map[vcf.Oddity]string{
	vcf.ByteOrderMark:    "byte_order_mark",
	vcf.SeveralSamples:   "several_samples",
	vcf.OddDeclaration:   "odd_header_line",
	vcf.StrayLine:        "stray_header_line",
	vcf.BlankLine:        "blank_line",
	vcf.Unsorted:         "unsorted",
	vcf.UndeclaredKey:    "undeclared_key",
	vcf.ExtraSampleField: "extra_sample_field",
	vcf.CallsNoVariant:   "calls_missing_alt",
	vcf.StopsHtslib:      "reading_stops_early",
	vcf.TextInInteger:    "text_in_integer_field",
	vcf.TextInFloat:      "text_in_float_field",
	vcf.StraySpace:       "stray_space",
	vcf.LeadingPhase:     "leading_phase_mark",
	vcf.EmptySample:      "empty_sample",
	vcf.OddSampleFilter:  "odd_sample_filter",
	vcf.InfiniteQual:     "infinite_qual",
	vcf.LongAD:           "long_ad_list",
}

// overflowingRun is how many records in a row hap.py's reader can drop. It recurses
// once for each, and with the usual 8 MiB of stack it survived 12,300 but not 12,500.
const overflowingRun = 12_400

// addOddities notes those of a whole file. Those of a query's single records matter only
// on the contigs that are compared, and are left to addQueryTraps.
func (n Notes) addOddities(input string, oddities vcf.Oddities) {
	n.Add(Unassessed, input, "telomere", oddities[vcf.AtTelomere])
	if input == TruthInput {
		// Only the truth's INFO reaches vcfeval, and only the query's QUAL and AD are read.
		n.Add(Departure, input, "repeated_info_key", oddities[vcf.RepeatedInfoKey])
		oddities[vcf.InfiniteQual], oddities[vcf.LongAD] = 0, 0
	}
	for oddity, reason := range oddityReasons {
		if input == TruthInput || !oddity.OfRecord() {
			n.Add(Departure, input, reason, oddities[oddity])
		}
	}
}

// addQueryTraps notes what hap.py loses calls to, or crashes on, in the compared contigs.
func (n Notes) addQueryTraps(contigs []*vcf.Contig, compared map[string]*truthContig) {
	var runs vcf.Runs
	for i, c := range contigs {
		if compared[c.Name] == nil {
			continue
		}
		runs = runs.Then(c.Runs)
		for oddity, reason := range oddityReasons {
			if oddity.OfRecord() {
				n.Add(Departure, QueryInput, reason, c.Oddities[oddity])
			}
		}
		if strings.ContainsAny(c.Name, ":-") {
			n.Add(Departure, QueryInput, "contig_name_like_region", c.Len())
		}
		if i > 0 && compared[contigs[i-1].Name] == nil {
			n.Add(Departure, QueryInput, "follows_discarded_contig", opensAt(c, contigs[i-1].LastPos))
		}
	}
	n.Flag(Departure, QueryInput, "long_run_without_calls", runs.Longest > overflowingRun)
}

// opensAt counts the records that open a contig and are at pos.
func opensAt(c *vcf.Contig, pos int32) (count int) {
	for records := c.Unpack(); count < len(records) && records[count].Pos == pos; {
		count++
	}
	return count
}

// HappyWouldDiffer returns the sorted reasons for which real hap.py would fail on or
// misread the query, even bgzipped and indexed. If there are none, it decides as we do.
func (n Notes) HappyWouldDiffer() []string {
	var reasons []string
	for note := range n {
		if note.Kind == Departure && note.Input == QueryInput {
			reasons = append(reasons, note.Reason)
		}
	}
	slices.Sort(reasons)
	return reasons
}
