package compare

import (
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/match"
)

// NoteKind groups what a result tells besides its decisions.
type NoteKind uint8

const (
	// Unassessed records count neither for nor against the caller.
	Unassessed NoteKind = iota
	// Departure is a place where hap.py would have failed on or misread the input.
	Departure
	// Warning is an oddity that changes no decision.
	Warning
)

// The inputs that notes are about.
const (
	TruthInput     = "truth"
	QueryInput     = "query"
	MutationsInput = "mutations"
	ConfidentInput = "confident"
	ReferenceInput = "reference"
)

// Note is one thing worth telling about an input. Reasons are part of the API.
type Note struct {
	Kind          NoteKind
	Input, Reason string
}

// Notes counts notes.
type Notes map[Note]int

// Add counts a note so many more times.
func (n Notes) Add(kind NoteKind, input, reason string, count int) {
	if count > 0 {
		n[Note{kind, input, reason}] += count
	}
}

// Flag counts a note once, if it applies.
func (n Notes) Flag(kind NoteKind, input, reason string, applies bool) {
	if applies {
		n.Add(kind, input, reason, 1)
	}
}

// Merge adds other's counts.
func (n Notes) Merge(other Notes) {
	for note, count := range other {
		n[note] += count
	}
}

// Reasons that several stages give.
const (
	polyploid     = "polyploid"
	notCalled     = "not_called"
	symbolic      = "symbolic_allele"
	pastContigEnd = "past_contig_end"
	refMismatch   = "ref_mismatch"
)

var statusReasons = [...]string{
	match.TooComplex:    "too_complex",
	match.TooLong:       "too_long",
	match.PastContigEnd: pastContigEnd,
	match.Polyploid:     polyploid,
	match.NotCalled:     notCalled,
	match.Symbolic:      symbolic,
	match.AmbiguousBase: "ambiguous_base",
}

func (n Notes) addOutcomes(input string, outcomes []match.Outcome) {
	var counts [len(statusReasons)]int
	for _, o := range outcomes {
		counts[o.Status]++
	}
	for status, reason := range statusReasons {
		if reason != "" {
			n.Add(Unassessed, input, reason, counts[status])
		}
	}
}

func (n Notes) addOddities(input string, o vcf.Oddities) {
	n.Flag(Departure, input, "byte_order_mark", o.BOM)
	n.Flag(Departure, input, "several_samples", o.SeveralSamples)
	n.Add(Departure, input, "blank_line", o.Blank)
	n.Add(Departure, input, "unsorted", o.Unsorted)
	n.Add(Departure, input, "undeclared_key", o.UndeclaredKey)
	n.Add(Departure, input, "text_in_integer_field", o.TextInInteger)
	if input == TruthInput { // the query's INFO never reaches vcfeval
		n.Add(Departure, input, "repeated_info_key", o.RepeatedInfoKey)
	} else { // and the truth's QUAL is never read
		n.Add(Departure, input, "infinite_qual", o.InfiniteQual)
	}
}

// addQueryTraps notes the valid queries that hap.py loses calls of, or crashes on.
func (n Notes) addQueryTraps(contigs []*vcf.Contig, compared map[string]*truthContig) {
	// hap.py's reader recurses once for every record that it drops.
	const overflowingRun = 30_000
	for i, c := range contigs {
		if compared[c.Name] == nil {
			continue
		}
		if strings.ContainsAny(c.Name, ":-") {
			n.Add(Departure, QueryInput, "contig_name_like_region", len(c.Records))
		}
		for k := range c.Records {
			if i > 0 && compared[contigs[i-1].Name] == nil && c.Records[k].Pos == contigs[i-1].LastPos && c.Records[k].Pos == c.Records[0].Pos {
				n.Add(Departure, QueryInput, "follows_discarded_contig", 1)
			}
			n.Flag(Departure, QueryInput, "long_run_without_calls", k > 0 && c.Records[k].Line-c.Records[k-1].Line > overflowingRun)
		}
	}
}

// mendedByIndexing are the departures that are gone once a callset is bgzipped and
// indexed, as validators have it.
var mendedByIndexing = []string{"byte_order_mark", "blank_line"}

// HappyWouldDiffer returns the sorted reasons for which real hap.py would fail on or
// misread the query, even bgzipped and indexed. If there are none, it decides as we do.
func (n Notes) HappyWouldDiffer() []string {
	var reasons []string
	for note := range n {
		if note.Kind == Departure && note.Input == QueryInput && !slices.Contains(mendedByIndexing, note.Reason) {
			reasons = append(reasons, note.Reason)
		}
	}
	slices.Sort(reasons)
	return reasons
}
