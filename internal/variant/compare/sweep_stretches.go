package compare

import (
	"context"
	"errors"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/compare/match"
	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// contigSweep is a contig at one cut-off of a sweep, in stretches that are decided apart.
// docs/search.md says why they then give the lines of the whole.
type contigSweep struct {
	*vcfevalMatcher
	queryName string
	keptBy    func(*vcf.Record) int
	rewriter  *normalize.StretchRewriter
	search    *match.StretchSearch

	cutoff    int
	stretches []*stretch
	// removed and added are how the latest cut-off changed the lines.
	removed, added []ga4gh.Line
	// These are buffers for the stretches that are classified together.
	stale        []*stretch
	truth, query classify.Side
}

// stretch is the records of both sides between two wide gaps.
type stretch struct {
	// nextChange is the first cut-off at which its records must be rewritten.
	nextChange int
	// callsEnd is where its calls end, and hasVariants tells whether any is searched.
	callsEnd    int32
	hasVariants bool
	// stale tells that it has been matched since its lines were reported.
	stale bool
	// memory is the search's, as it enters the stretch.
	memory match.Memory
	match.Stretch

	// records are the query's that are kept, as written, and query is those rewritten.
	records []vcf.Record
	query   *match.Callset
	lines   []ga4gh.Line
}

func newContigSweep(m *vcfevalMatcher, queryName string, records []vcf.Record, keptBy func(*vcf.Record) int) *contigSweep {
	return &contigSweep{
		vcfevalMatcher: m, queryName: queryName, keptBy: keptBy, stretches: []*stretch{{records: records}},
		rewriter: m.normalizer(m.contig).ByStretch(), search: match.NewStretchSearch(m.contig.ref, m.callset),
	}
}

// split cuts the only stretch in the middle of the first [normalize.StretchGap] bases of
// each gap that is so wide.
func (s *contigSweep) split() {
	whole := s.stretches[0]
	truth, query := s.callset.Records, whole.records
	var parts []stretch
	start, end, first := int32(0), int32(0), 0
	cut := func(at int32, past int) {
		parts = append(parts, stretch{Stretch: s.search.Stretch(start, at), records: whole.records[first:past:past]})
		start, first = at, past
	}
	// hap.py's test of the confident regions behaves otherwise until a line lies past the
	// contig's first bases. So the first stretch gets such a line, and is always classified.
	const firstBases = 2
	mayCut := false
	for len(truth)+len(query) > 0 {
		next, isTruth := &query, len(query) == 0 || len(truth) > 0 && truth[0].Pos < query[0].Pos
		if isTruth {
			next = &truth
		}
		r := &(*next)[0]
		if mayCut && r.Pos-end >= normalize.StretchGap && r.Pos < s.contig.ref.Len() {
			cut(end+normalize.StretchGap/2, len(whole.records)-len(query))
		}
		*next, end, mayCut = (*next)[1:], max(end, r.RefEnd(), r.SpanEnd()), mayCut || isTruth && r.Pos > firstBases
	}
	cut(match.ContigEnd, len(whole.records))

	s.removed, s.stretches = append(s.removed, whole.lines...), make([]*stretch, len(parts))
	for i := range parts {
		s.stretches[i] = &parts[i]
	}
}

// join returns one stretch in place of some that follow each other.
func (s *contigSweep) join(parts ...*stretch) *stretch {
	joined := &stretch{Stretch: s.search.Stretch(parts[0].Start, parts[len(parts)-1].End)}
	for _, st := range parts {
		joined.records, joined.lines = append(joined.records, st.records...), append(joined.lines, st.lines...)
	}
	return joined
}

// matchStretches matches each stretch whose outcomes may have changed, and reports whether
// it could. A stretch that depends on a neighbour is joined with it for good.
func (s *contigSweep) matchStretches(ctx context.Context) bool {
	// Joining only shortens the list, so done is written over its front.
	done, rest := s.stretches[:0], s.stretches
	defer func() { s.stretches = append(s.stretches[:len(done)], rest...) }()
	var memory match.Memory
	// Doubling how many are joined bounds the work where a stretch reaches far.
	for toJoin := 1; len(rest) > 0; {
		st := rest[0]
		switch err := s.match(ctx, st, memory); {
		case err == nil:
			st.memory, memory = memory, st.Leaves(memory)
			done, rest, toJoin = append(done, st), rest[1:], 1
		case errors.Is(err, match.ErrNeedsEarlier):
			first := max(0, len(done)-toJoin)
			memory = done[first].memory
			done, rest[0], toJoin = done[:first], s.join(append(done[first:], st)...), 2*toJoin
		case errors.Is(err, match.ErrNeedsLater):
			last := min(toJoin, len(rest)-1)
			rest[last] = s.join(rest[:last+1]...)
			rest, toJoin = rest[last:], 2*toJoin
		default:
			return false
		}
	}
	return true
}

func (s *contigSweep) match(ctx context.Context, st *stretch, memory match.Memory) error {
	if st.nextChange <= s.cutoff {
		s.dropRecords(st)
		rewritten, err := s.rewriter.Rewrite(make([]vcf.Record, 0, len(st.records)), st.records)
		if err != nil {
			return err
		}
		if len(rewritten) > 0 && rewritten[0].Pos < st.Start {
			return match.ErrNeedsEarlier
		}
		if st.query, err = s.load(rewritten, false); err != nil {
			return err
		}
		st.callsEnd, st.hasVariants = normalize.CallsEnd(st.records), st.query.HasVariants()
	} else if st.Stands(memory) {
		return nil
	}
	st.stale = true
	return s.search.Match(ctx, &st.Stretch, st.query, memory)
}

// gatherStale fills s.stale. It reports whether the stretches hold: hap.py does otherwise
// where a call spills from one of its blocks into another, or a side has nothing to search.
func (s *contigSweep) gatherStale() bool {
	s.stale, s.stretches[0].stale = s.stale[:0], true
	callsEnd, hasVariants := int32(0), false
	for _, st := range s.stretches {
		if normalize.MayHoldCut(callsEnd, st.End) && normalize.MaySpill(callsEnd, st.records, st.query.Records) {
			return false
		}
		callsEnd, hasVariants = max(callsEnd, st.callsEnd), hasVariants || st.hasVariants
		if st.stale {
			s.stale = append(s.stale, st)
		}
	}
	return hasVariants && s.callset.HasVariants()
}

// classifyStale replaces the lines of the stale stretches, and reports whether it could.
func (s *contigSweep) classifyStale() bool {
	truth, query := &s.truth, &s.query
	truth.Records, truth.Outcomes, query.Records, query.Outcomes = truth.Records[:0], truth.Outcomes[:0], query.Records[:0], query.Outcomes[:0]
	for _, st := range s.stale {
		records, outcomes := s.search.Truth(&st.Stretch)
		truth.Records, truth.Outcomes = append(truth.Records, records...), append(truth.Outcomes, outcomes...)
		query.Records, query.Outcomes = append(query.Records, st.query.Records...), append(query.Outcomes, st.Outcomes...)
	}
	var err error
	if s.added, err = s.classifier.Lines(s.added, *truth, *query, classify.Counted); err != nil {
		return false
	}
	rest := s.added
	for _, st := range s.stale {
		own := 0
		for own < len(rest) && rest[own].Pos < st.End {
			own++
		}
		s.removed = append(s.removed, st.lines...)
		st.lines, st.stale, rest = append(st.lines[:0], rest[:own]...), false, rest[own:]
	}
	return true
}
