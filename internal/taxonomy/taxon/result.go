package taxon

import (
	"slices"
	"strings"
)

// Section is the outcome for one group of reads at one rank.
type Section struct {
	Rank  Rank
	Group string
	// Reads counts the group's reads, Kept those whose truth is a taxon, and HighTruths
	// those of them whose truth is above the rank.
	Reads, Kept, HighTruths uint64
	// Taxa are the true taxa, in byte order.
	Taxa []string
	// TextTruth tells that over half of the truths are not taxids.
	TextTruth bool
	// EqualAbundances tells that every true taxon has as many reads as any other,
	// which makes R2 0 even for a perfect annotator.
	EqualAbundances bool
	// Annotators are the tools by lower-cased name, then Consensus, then Samovar.
	Annotators []Scores
}

// Scores is how one annotator did. If no read has a truth, Reads counts all reads,
// Taxa counts the taxa called, and the fields below them are empty.
type Scores struct {
	Name    string
	Reads   uint64
	Taxa    int
	Metrics *Metrics
	// Purity has one entry for each true taxon, in byte order.
	Purity         []Purity
	Classification Classification
	// TaxidCalls and TextCalls count the reads called as a taxon that is a taxid, and as one that is not.
	TaxidCalls, TextCalls uint64

	// Confusion has the calls as they were made, sorted by truth and then by call.
	Confusion []Cell
	// FalseTaxa go from most reads to fewest, and then by label.
	FalseTaxa []FalseTaxon
}

// Cell counts the reads of one true taxon that got one call.
type Cell struct {
	_           struct{} `cbor:",toarray"` // There can be millions, so they travel without field names.
	Truth, Call string
	Reads       uint64
}

// Purity tells how well the calls on one true taxon agree, on whatever name.
type Purity struct {
	_     struct{} `cbor:",toarray"`
	Truth string
	// Majority is the taxon called most often on its reads, the first in byte
	// order among equals, or Unclassified if no taxon was called.
	Majority string
	// Reads counts the reads of Truth, MajorityReads those of them called
	// Majority, and CalledMajority all kept reads called Majority.
	Reads, MajorityReads, CalledMajority uint64
	Recall, Precision, F1                float64
}

// FalseTaxon was called, but is the truth of no read.
type FalseTaxon struct {
	_     struct{} `cbor:",toarray"`
	Call  string
	Reads uint64
	// MainTruth is the truth of most of those reads, the first in byte order among equals.
	MainTruth string
}

// isTrue reports whether a label is one of the section's true taxa.
func (s *Section) isTrue(label string) bool {
	_, found := slices.BinarySearch(s.Taxa, label)
	return found
}

// Collapse returns a confusion matrix in which each call that is neither Unclassified
// nor a true taxon is Other.
func (s *Section) Collapse(cells []Cell) (collapsed []Cell) {
	for len(cells) > 0 {
		start, other := len(collapsed), Cell{Truth: cells[0].Truth, Call: Other}
		for ; len(cells) > 0 && cells[0].Truth == other.Truth; cells = cells[1:] {
			if cell := cells[0]; cell.Call == Unclassified || s.isTrue(cell.Call) {
				collapsed = append(collapsed, cell)
			} else {
				other.Reads += cell.Reads
			}
		}
		if other.Reads > 0 {
			at, _ := slices.BinarySearchFunc(collapsed[start:], Other, func(c Cell, call string) int { return strings.Compare(c.Call, call) })
			collapsed = slices.Insert(collapsed, start+at, other)
		}
	}
	return collapsed
}

// CalledTaxa returns the taxa in the confusion matrices that are not true, in byte order.
func (s *Section) CalledTaxa() (taxa []string) {
	seen := map[string]bool{}
	for _, scores := range s.Annotators {
		for _, cell := range scores.Confusion {
			if !seen[cell.Call] && IsTaxon(cell.Call) && !s.isTrue(cell.Call) {
				taxa = append(taxa, cell.Call)
			}
			seen[cell.Call] = true
		}
	}
	slices.Sort(taxa)
	return taxa
}
