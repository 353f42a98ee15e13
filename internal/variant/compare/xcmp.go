package compare

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
	"github.com/truthscore/truthscore/internal/variant/compare/xcmp"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// xcmpMatcher decides a contig as hap.py's own engine does.
type xcmpMatcher struct {
	*Truth
	contig     *truthContig
	callset    xcmp.Callset
	classifier *classify.Contig
}

// failedLines returns what xcmp must know of records before they are rewritten.
func (t *Truth) failedLines(records []vcf.Record) map[int32]bool {
	if t.options.Engine != XCmp {
		return nil
	}
	return normalize.FailedLines(records)
}

func (m *xcmpMatcher) lines(ctx context.Context, spare []ga4gh.Line, q queryContig, detail classify.Detail, notes Notes) ([]ga4gh.Line, error) {
	contig := xcmp.Contig{
		Options: m.options.XCmp, Reference: m.contig.ref, PassOnly: m.options.PassOnly,
		Describe: func(lines []ga4gh.Line) { m.classifier.Describe(lines, detail) },
	}
	result, err := contig.Decide(ctx, spare, m.callset, xcmp.Callset{Records: q.records, Failed: q.failed})
	if _, inQuery := errors.AsType[xcmp.QueryError](err); inQuery {
		return nil, locate(err, q.file, m.contig.name)
	}
	m.contig.blocks.Store(int32(result.Blocks))
	notes.addXCmpCounts(TruthInput, result.Truth)
	notes.addXCmpCounts(QueryInput, result.Query)
	return result.Lines, locate(err, m.name, m.contig.name)
}

// CountingOrder returns the contigs in the order in which hap.py counts the query that was
// last compared. That is the reference's order, except under xcmp.
func (t *Truth) CountingOrder() []string {
	if t.options.Engine != XCmp {
		return t.Contigs()
	}
	// hap.py sorts the locations as text, in which a range follows its contig's name.
	location := func(contig string) string {
		if ranges := t.selection.Locations[contig]; len(ranges) > 0 && ranges[0] != (bed.Interval{End: math.MaxInt32}) {
			return contig + ":"
		}
		return contig
	}
	var blocks []string
	for _, c := range t.contigs {
		blocks = append(blocks, slices.Repeat([]string{c.name}, int(c.blocks.Load()))...)
	}
	slices.SortFunc(blocks, func(a, b string) int { return cmp.Compare(location(a), location(b)) })
	return xcmp.FileOrder(blocks)
}

func (n Notes) addXCmpCounts(input string, c xcmp.Counts) {
	n.Add(Warning, input, "xcmp_gave_up", c.GaveUp)
	n.Add(Unassessed, input, symbolic, c.Failed)
	n.Add(Unassessed, input, "filtered", c.Filtered)
	n.Add(Unassessed, input, polyploid, c.Polyploid)
	n.Add(Unassessed, input, notCalled, c.NotCalled)
	n.Add(Unassessed, input, "end_not_a_position", c.NoEnd)
}
