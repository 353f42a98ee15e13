package compare

import (
	"context"
	"errors"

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
	notes.addXCmpCounts(TruthInput, result.Truth)
	notes.addXCmpCounts(QueryInput, result.Query)
	return result.Lines, locate(err, m.name, m.contig.name)
}

func (n Notes) addXCmpCounts(input string, c xcmp.Counts) {
	n.Add(Warning, input, "xcmp_gave_up", c.GaveUp)
	n.Add(Unassessed, input, symbolic, c.Failed)
	n.Add(Unassessed, input, "filtered", c.Filtered)
	n.Add(Unassessed, input, polyploid, c.Polyploid)
	n.Add(Unassessed, input, notCalled, c.NotCalled)
	n.Add(Unassessed, input, "end_not_a_position", c.NoEnd)
}
