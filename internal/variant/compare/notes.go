package compare

import "github.com/truthscore/truthscore/internal/variant/compare/match"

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
	match.Filtered:      "filtered",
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
