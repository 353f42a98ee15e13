// Package minos computes the metrics and the v1 and v2 scores of the Minos network
// (https://github.com/minos-protocol/minos_subnet) from a comparison's lines.
//
// Validators are ranked against each other to 1e-9, so everything here is counted
// in integers first, and the floating-point steps give the same bits on every
// processor. Both engines feed this code.
package minos

import "github.com/truthscore/truthscore/internal/variant/ga4gh"

// Tally is all that the metrics and scores need from the lines. FILTER plays no
// part in it: a filtered call counts like any other.
type Tally struct {
	// ByCall and AlwaysHet are the classes under each FPZygosity.
	ByCall, AlwaysHet Classes
	// Truth and Query describe the assessed records of each side.
	Truth, Query ByType[Assessed]
	// FalseCalls counts every FP.
	FalseCalls ByType[int]
	// AtTargets counts the records that hit a target.
	AtTargets ByType[Counts]
	// TargetTotals is nil without a mutations VCF.
	TargetTotals *ByType[int]
}

// Assessed counts records, and those that are exactly of each kind.
type Assessed struct{ Total, Ti, Tv, Het, HomAlt int }

// NewTally returns an empty tally. targets may be nil.
func NewTally(targets *Targets) *Tally {
	if targets == nil {
		return &Tally{}
	}
	return &Tally{TargetTotals: &targets.Totals}
}

// Classes returns the class counts under a rule.
func (t *Tally) Classes(rule FPZygosity) Classes {
	if rule == AlwaysHet {
		return t.AlwaysHet
	}
	return t.ByCall
}

// Count adds the lines of one contig.
func (t *Tally) Count(contig ga4gh.Contig, targets *Targets) {
	cursor := targets.On(contig.Name)
	for i := range contig.Lines {
		l := &contig.Lines[i]
		if l.Truth.Decision.Assessed() {
			addAssessed(&t.Truth, &l.Truth)
			t.addDecision(l, &l.Truth, &cursor)
		}
		if l.Query.Decision.Assessed() {
			addAssessed(&t.Query, &l.Query)
		}
		if l.Query.Decision == ga4gh.FP {
			if isTyped(&l.Query) {
				*t.FalseCalls.of(l.Query.Type)++
			}
			t.addDecision(l, &l.Query, &cursor)
		}
	}
}

func (t *Tally) addDecision(l *ga4gh.Line, side *ga4gh.Side, cursor *TargetCursor) {
	class := ClassOf(l, ByCall)
	t.ByCall[class].add(side.Decision)
	if side.Decision == ga4gh.FP { // the rules agree wherever there is a truth genotype
		class = ClassOf(l, AlwaysHet)
	}
	t.AlwaysHet[class].add(side.Decision)
	if cursor.Hits(l, side) {
		t.AtTargets.of(side.Type).add(side.Decision)
	}
}

func (c *Counts) add(d ga4gh.Decision) {
	switch d {
	case ga4gh.TP:
		c.TP++
	case ga4gh.FN:
		c.FN++
	default:
		c.FP++
	}
}

func isTyped(s *ga4gh.Side) bool { return s.Type == ga4gh.SNP || s.Type == ga4gh.Indel }

func addAssessed(byType *ByType[Assessed], s *ga4gh.Side) {
	if !isTyped(s) {
		return
	}
	a := byType.of(s.Type)
	a.Total++
	switch s.Tags {
	case ga4gh.Transition:
		a.Ti++
	case ga4gh.Transversion:
		a.Tv++
	}
	switch s.Zygosity {
	case ga4gh.Het:
		a.Het++
	case ga4gh.HomAlt:
		a.HomAlt++
	}
}
