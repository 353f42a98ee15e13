// Package xcmp decides a contig as hap.py's default engine does (xcmp.cpp).
//
// Records with the same alleles share a line, and are compared by genotype. Nearby
// lines form a superlocus. If one holds a disagreement, the haplotypes of its two
// sides are compared, and if they match then every line in it is true. There is no
// search for a best subset, and where xcmp gives up the errors stay errors.
package xcmp

import (
	"context"
	"slices"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// Options are hap.py's settings for xcmp. Start from [Defaults].
type Options struct {
	// Window is how many bases between two lines end a superlocus.
	Window int32
	// Expand is how many bases are added on each side of a superlocus to spell its haplotypes.
	Expand int32
	// MaxPaths is about how many haplotypes are listed for one side of a superlocus.
	MaxPaths int
	// SkipHaplotypes compares genotypes only.
	SkipHaplotypes bool
}

// Defaults returns hap.py's defaults.
func Defaults() Options { return Options{Window: 50, Expand: 30, MaxPaths: 16768} }

// PathLimit is the highest MaxPaths that callers should allow. Listing that many takes
// about 100 MB.
const PathLimit = 1 << 20

// The sides of a line.
const (
	truthSide = iota
	querySide
)

// Callset is one contig of a truth set or a query, as preprocessing leaves it.
type Callset struct {
	// Records are sorted by position, and have FORMAT/FT in their Filter.
	Records []vcf.Record
	// Failed has the Line of each record in which preprocessing met an unreadable allele.
	Failed map[int32]bool
}

// Counts tells what became of one side's records, apart from their decisions.
type Counts struct {
	// GaveUp counts the calls in superloci whose haplotypes could not be compared. The
	// errors among them may be correct calls.
	GaveUp int
	// The others count records that were not assessed. A Failed one shares a line with
	// an unreadable allele or a polyploid genotype.
	Failed, Filtered, Polyploid, NotCalled, NoEnd int
}

// Result is a decided contig.
type Result struct {
	Lines        []ga4gh.Line
	Truth, Query Counts
	// Blocks is how many blocks hap.py cuts the contig into; see [FileOrder].
	Blocks int
}

// QueryError wraps a [vcf.RecordError] about the query. A bare one is about the truth.
type QueryError struct{ error }

func (e QueryError) Unwrap() error { return e.error }

// Contig is the setting in which one contig is decided.
type Contig struct {
	Options
	Reference *fasta.Sequence
	// PassOnly leaves the query's filtered records unassessed.
	PassOnly bool
	// Describe turns the decisions outside the confident regions into UNK, and gives each
	// side its type, zygosity and tags.
	Describe func([]ga4gh.Line)
}

// comparison is the work on one contig.
type comparison struct {
	Contig
	callsets [2]Callset
	counts   [2]Counts

	lines []ga4gh.Line
	// flags has an entry for each line.
	flags      []lineFlags
	open       superlocus
	site       site
	haplotypes haplotypeMatcher
}

// lineFlags is what the last step must know of a line, and the line does not show.
type lineFlags struct{ failed, queryFiltered, unscored bool }

// Decide returns the contig's lines, in spare if they fit.
func (c Contig) Decide(ctx context.Context, spare []ga4gh.Line, truth, query Callset) (Result, error) {
	// Most records share a line, and few callsets have many more lines than this.
	expected := max(len(truth.Records), len(query.Records)) * 9 / 8
	w := &comparison{
		Contig: c, callsets: [2]Callset{truth, query},
		lines: slices.Grow(spare[:0], expected), flags: make([]lineFlags, 0, expected),
	}
	spans := make([]span, 0, expected)
	for records := range pairs(truth.Records, query.Records) {
		spans = appendSpan(spans, records)
		if err := w.add(ctx, records); err != nil {
			return Result{}, err
		}
	}
	if err := w.closeSuperlocus(ctx); err != nil {
		return Result{}, err
	}
	w.finish()
	return Result{w.lines, w.counts[truthSide], w.counts[querySide], countBlocks(spans, c.Window)}, nil
}

// finish describes the lines, and spreads filters and scores over their superloci.
func (w *comparison) finish() {
	w.Describe(w.lines)
	for i, flags := range w.flags {
		l := &w.lines[i]
		flags.settle(&l.Truth, false)
		flags.settle(&l.Query, flags.queryFiltered)
		if l.Query.Type == ga4gh.NoCallType {
			l.Query.Qual, l.Query.HasQual, w.flags[i].unscored = 0, true, false
		}
	}
	ga4gh.FinishSuperloci(w.lines)
	// xcmp writes QQ on every line, so no query borrows the score of the line before.
	for i, flags := range w.flags {
		if flags.unscored {
			w.lines[i].Query.Qual, w.lines[i].Query.HasQual = 0, false
		}
	}
}

// settle turns the decision of a line, which both sides hold, into that of one side
// (XCmpQuantify.cpp).
func (f lineFlags) settle(s *ga4gh.Side, filtered bool) {
	switch {
	case f.failed:
		*s = ga4gh.Side{GT: s.GT, Decision: ga4gh.NotAssessed, Type: ga4gh.NoCallType, Zygosity: ga4gh.Failed}
	case filtered || s.Type == ga4gh.NoCallType:
		s.Decision, s.Match, s.Type = ga4gh.Absent, ga4gh.NoMatch, ga4gh.NoCallType
		if f.queryFiltered {
			s.Zygosity = ga4gh.FilteredOut
		}
	case s.Type == ga4gh.UnknownType && !slices.Contains(s.GT.Alleles, 0):
		// Every allele that it calls is the same as REF.
		s.Decision, s.Match = ga4gh.Absent, ga4gh.NoMatch
	case s.Decision == ga4gh.TP:
		s.Match = ga4gh.GenotypeMatch
	}
}
