package compare

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/compare/match"
	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// vcfevalMatcher decides a contig as RTG vcfeval does.
type vcfevalMatcher struct {
	*Truth
	contig     *truthContig
	callset    *match.Callset
	classifier *classify.Contig
}

func (t *Truth) newVCFEvalMatcher(c *truthContig, truth []vcf.Record, classifier *classify.Contig, notes Notes) (matcher, error) {
	m := &vcfevalMatcher{Truth: t, contig: c, classifier: classifier}
	classifier.LooseDistance = cmp.Or(t.options.LooseDistance, classify.DefaultLooseDistance)
	var err error
	if m.callset, err = m.load(truth, t.options.truthSteps().None() && !t.male); err != nil {
		return nil, err
	}
	notes.Add(Unassessed, TruthInput, pastContigEnd, len(truth)-len(m.callset.Records))
	return m, nil
}

// load readies one side for the search. Only records that are as they were written can
// hold what hap.py fails to classify.
func (m *vcfevalMatcher) load(records []vcf.Record, asWritten bool) (*match.Callset, error) {
	length := m.contig.ref.Len()
	for i := 0; asWritten && i < len(records) && records[i].Pos < length; i++ {
		if err := classify.CheckClassifiable(&records[i]); err != nil {
			return nil, err
		}
	}
	if m.options.PassOnly {
		return match.LoadExcept(records, length, isFiltered)
	}
	return match.Load(records, length)
}

// isFiltered is vcfeval's test, which any name but PASS fails, in FILTER or in FT.
func isFiltered(r *vcf.Record) bool {
	return normalize.HasFilter(&vcf.Record{Filter: filterAsRead(r) + r.Filter[len(r.FilterColumn()):]})
}

// filterAsRead returns FILTER as vcfeval reads it: PASS wipes out the names before it, and
// any name after it wipes out PASS (VcfRecord.java).
func filterAsRead(r *vcf.Record) string {
	column := r.FilterColumn()
	if !strings.Contains(column, ";") {
		return column
	}
	names := vcf.FilterNames(column)
	for i, name := range slices.Backward(names) {
		if name == "PASS" {
			return cmp.Or(strings.Join(names[i+1:], ";"), name)
		}
	}
	return column
}

func (m *vcfevalMatcher) lines(ctx context.Context, spare []ga4gh.Line, q queryContig, detail classify.Detail, notes Notes) ([]ga4gh.Line, error) {
	callset, err := m.load(q.records, q.asWritten)
	if err != nil {
		return nil, locate(err, q.file, m.contig.name)
	}
	notes.Add(Unassessed, QueryInput, pastContigEnd, len(q.records)-len(callset.Records))
	m.showAsVCFEval(callset.Records, q.asWritten)
	truth, query := classify.Side{Records: m.callset.Records}, classify.Side{Records: callset.Records, AsWritten: q.asWritten}
	if truth.Outcomes, query.Outcomes, err = match.ContigWatched(ctx, m.contig.ref, m.callset, callset, q.tooComplex); err != nil {
		return nil, locate(err, q.file, m.contig.name)
	}
	notes.addOutcomes(TruthInput, truth.Outcomes)
	notes.addOutcomes(QueryInput, query.Outcomes)
	lines, err := m.classifier.Lines(spare, truth, query, detail)
	return lines, locate(err, m.name, m.contig.name)
}

// showAsVCFEval gives the query's records the FILTER and the score that vcfeval writes.
func (m *vcfevalMatcher) showAsVCFEval(records []vcf.Record, asWritten bool) {
	const negligible = 1e-8
	for i := range records {
		r := &records[i]
		if asWritten { // Only rewriting moves FT into FILTER.
			r.Filter = filterAsRead(r)
		}
		if m.options.Score.Column != vcf.Qual && -negligible <= r.Qual && r.Qual <= negligible {
			r.Qual = 0 // This also drops the sign of GATK's -0.000e+00 (RocScoreField.java).
		}
	}
}
