package ga4gh

import "math"

// Outcome is how a sample counts.
type Outcome uint8

// The outcomes. A false positive is a GenotypeFP if the truth has its allele, an
// AlleleFP if the truth has a variant nearby, and otherwise an OtherFP.
const (
	Uncounted Outcome = iota
	TruthTP
	TruthFN
	QueryTP
	QueryUnk
	GenotypeFP
	AlleleFP
	OtherFP
	outcomes
)

// Entry is what one sample of a line adds to the rows of its type. The zero value
// stands for a sample that adds nothing.
type Entry struct {
	Tags     Tags
	Type     Type
	Outcome  Outcome
	Zygosity Zygosity
}

// TruthEntry returns the entry of the line's truth, whatever its filters.
func (l *Line) TruthEntry() Entry {
	switch l.Truth.Decision {
	case TP:
		return l.Truth.entry(TruthTP)
	case FN:
		return l.Truth.entry(TruthFN)
	default:
		return Entry{}
	}
}

// QueryEntry returns the entry of the line's query, whatever its filters.
func (l *Line) QueryEntry() Entry {
	switch q := &l.Query; {
	case q.Decision == TP:
		return q.entry(QueryTP)
	case q.Decision == NotConfident:
		return q.entry(QueryUnk)
	case q.Decision != FP:
		return Entry{}
	case q.Match == AlleleMatch:
		return q.entry(GenotypeFP)
	case q.Match == LooseMatch:
		return q.entry(AlleleFP)
	default:
		return q.entry(OtherFP)
	}
}

func (s *Side) entry(outcome Outcome) Entry {
	if s.Type != SNP && s.Type != Indel {
		return Entry{}
	}
	return Entry{Tags: s.Tags, Type: s.Type, Outcome: outcome, Zygosity: s.Zygosity}
}

// Filtered returns the entry as it counts when its line is filtered out. The truth is
// a miss, even if it matched a passing call on another line, and the query counts
// nowhere. Only a query TP keeps its tags, by which it still adds rows to curves.
func (e Entry) Filtered() Entry {
	switch e.Outcome {
	case TruthTP, TruthFN:
		e.Outcome = TruthFN
	case QueryTP:
		e.Outcome = Uncounted
	default:
		e.Outcome, e.Tags = Uncounted, 0
	}
	return e
}

// Tally counts entries by outcome.
type Tally [outcomes]int32

// TruthTotal returns how many truth variants were assessed.
func (t *Tally) TruthTotal() int32 { return t[TruthTP] + t[TruthFN] }

// QueryFP returns the false positives of all kinds.
func (t *Tally) QueryFP() int32 { return t[GenotypeFP] + t[AlleleFP] + t[OtherFP] }

// QueryTotal returns how many calls there are, confident or not.
func (t *Tally) QueryTotal() int32 { return t[QueryTP] + t.QueryFP() + t[QueryUnk] }

// Recall is 0 if there is no truth.
func (t *Tally) Recall() float64 {
	if t.TruthTotal() == 0 {
		return 0
	}
	return Ratio(t[TruthTP], t.TruthTotal())
}

// Precision is 0 if there are no calls, and NaN if none of them is confident.
func (t *Tally) Precision() float64 {
	if t.QueryTotal() == 0 {
		return 0
	}
	return Ratio(t[QueryTP], t[QueryTP]+t.QueryFP())
}

// FracNA returns the fraction of the calls that are not confident, or 0 if there are none.
func (t *Tally) FracNA() float64 {
	if t.QueryTotal() == 0 {
		return 0
	}
	return Ratio(t[QueryUnk], t.QueryTotal())
}

// F1 is NaN if precision is, or if both it and recall are 0.
func (t *Tally) F1() float64 {
	precision, recall := t.Precision(), t.Recall()
	return 2 * precision * recall / (precision + recall)
}

// Ratio returns a/b, or NaN if b is 0.
func Ratio(a, b int32) float64 {
	if b == 0 {
		return math.NaN()
	}
	return float64(a) / float64(b)
}

// Totals is the tally of some entries, and those of its parts.
type Totals struct{ All, Ti, Tv, Het, HomAlt, HetAlt Tally }

// Add counts an entry n times.
func (t *Totals) Add(e Entry, n int32) {
	t.All[e.Outcome] += n
	// These multiply because a branch on them would often be mispredicted.
	t.Ti[e.Outcome] += n * one(e.Tags&Transition != 0)
	t.Tv[e.Outcome] += n * one(e.Tags&Transversion != 0)
	t.Het[e.Outcome] += n * one(e.Zygosity == Het)
	t.HomAlt[e.Outcome] += n * one(e.Zygosity == HomAlt)
	t.HetAlt[e.Outcome] += n * one(e.Zygosity == HetAlt)
}

func (t *Totals) addTotals(other *Totals, weight int32) {
	for o := range outcomes {
		t.All[o] += weight * other.All[o]
		t.Ti[o] += weight * other.Ti[o]
		t.Tv[o] += weight * other.Tv[o]
		t.Het[o] += weight * other.Het[o]
		t.HomAlt[o] += weight * other.HomAlt[o]
		t.HetAlt[o] += weight * other.HetAlt[o]
	}
}

func one(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}
