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
	// TooComplex counts the truth records that would be assessed, had the search not
	// given up on them.
	TooComplex int
}

// Assessed counts records, and those that are exactly of each kind.
type Assessed struct{ Total, Ti, Tv, Het, HomAlt int }

// Classes returns the class counts under a zygosity.
func (t *Tally) Classes(zygosity FPZygosity) Classes {
	if zygosity == AlwaysHet {
		return t.AlwaysHet
	}
	return t.ByCall
}

func (t *Tally) count(s Site) {
	if s.Truth.Decision.Assessed() {
		addAssessed(&t.Truth, &s.Truth)
		t.addDecision(s.Line, &s.Truth, s.TruthAtTarget)
	} else if truthIsTooComplex(s.Line) {
		t.TooComplex++
	}
	if s.Query.Decision.Assessed() {
		addAssessed(&t.Query, &s.Query)
	}
	if s.IsFalseCall() {
		if isTyped(&s.Query) {
			*t.FalseCalls.of(s.Query.Type)++
		}
		t.addDecision(s.Line, &s.Query, s.QueryAtTarget)
	}
}

func (t *Tally) addDecision(l *ga4gh.Line, side *ga4gh.Side, atTarget bool) {
	class := ClassOf(l, ByCall)
	t.ByCall[class].add(side.Decision)
	// The two zygosities agree wherever there is a truth genotype.
	if side.Decision == ga4gh.FP {
		class = ClassOf(l, AlwaysHet)
	}
	t.AlwaysHet[class].add(side.Decision)
	if atTarget {
		t.AtTargets.of(side.Type).add(side.Decision)
	}
}

// add adds other weight times.
func (t *Tally) add(other *Tally, weight int) {
	for class := range t.ByCall {
		t.ByCall[class].addCounts(&other.ByCall[class], weight)
		t.AlwaysHet[class].addCounts(&other.AlwaysHet[class], weight)
	}
	for _, kind := range [...]ga4gh.Type{ga4gh.SNP, ga4gh.Indel} {
		t.Truth.of(kind).add(other.Truth.of(kind), weight)
		t.Query.of(kind).add(other.Query.of(kind), weight)
		t.AtTargets.of(kind).addCounts(other.AtTargets.of(kind), weight)
		*t.FalseCalls.of(kind) += weight * *other.FalseCalls.of(kind)
	}
	t.TooComplex += weight * other.TooComplex
}

func (c *Counts) addCounts(other *Counts, weight int) {
	c.TP += weight * other.TP
	c.FN += weight * other.FN
	c.FP += weight * other.FP
}

func (a *Assessed) add(other *Assessed, weight int) {
	a.Total += weight * other.Total
	a.Ti += weight * other.Ti
	a.Tv += weight * other.Tv
	a.Het += weight * other.Het
	a.HomAlt += weight * other.HomAlt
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
