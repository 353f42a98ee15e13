package minos

import (
	"math"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// A run of junk calls makes vcfeval give up on a region, which hides both the junk
// and the misses under it. Real callsets leave up to 0.7% of the truth out that way.
const (
	maxTooComplexPercent = 2
	minTooComplexRecords = 20
)

// IsTooComplex reports whether so much of the truth is left out as too complex that
// a score would mislead. assessable counts those records too.
func IsTooComplex(leftOut, assessable int) bool {
	return leftOut >= minTooComplexRecords && 100*leftOut > maxTooComplexPercent*assessable
}

// TooComplexFault tells why a callset for which [IsTooComplex] holds has no score.
func TooComplexFault(leftOut, assessable int) error {
	return fault.New(fault.TooComplex,
		"%d of the %d truth records to assess lie where the calls are too dense to compare, so errors there would not be counted; the limit is %d%%",
		leftOut, assessable, maxTooComplexPercent)
}

// misleads returns the fault that withholds a score whatever its value, or nil.
func (c Comparison) misleads(rules Rules) error {
	assessable := c.Tally.TooComplex
	for _, class := range c.Tally.ByCall {
		assessable += class.TP + class.FN
	}
	switch {
	case len(c.Summary) == 0 && c.Tally == Tally{}:
		return fault.New(fault.NothingToCount, "there is nothing to count")
	case IsTooComplex(c.Tally.TooComplex, assessable):
		return TooComplexFault(c.Tally.TooComplex, assessable)
	case rules == Network && len(c.HappyWouldDiffer) > 0:
		return fault.New(fault.HappyWouldDiffer,
			"hap.py would fail on or misread this callset (%s), so validators would not arrive at this score; the published rules give it one",
			strings.Join(c.HappyWouldDiffer, ", "))
	default:
		return nil
	}
}

// discarded returns a fault for the score that validators throw away: the 25 points
// that v1 gives a callset which found nothing.
func (s *Scores) discarded() error {
	const emptyScore, tolerance = 25, 0.001
	score, ok := s.Value()
	if ok && s.Settings.Rules == Network && s.Metrics.SNP.F1 == 0 && s.Metrics.Indel.F1 == 0 && math.Abs(score-emptyScore) <= tolerance {
		return fault.New(fault.NothingFound, "the callset found nothing, and validators discard the %.4f points that the formula gives it", score)
	}
	return nil
}

// truthIsTooComplex reports whether the search gave up on a line's truth record.
// hap.py marks every record that it leaves out alike, so this rules out the other
// causes, which all show in the record itself.
func truthIsTooComplex(l *ga4gh.Line) bool {
	const longestAllele = 1000
	gt := l.Truth.GT
	if l.Truth.Decision != ga4gh.NotAssessed || gt.Ploidy() > 2 {
		return false
	}
	isSearched := func(allele string) bool {
		return len(allele) <= longestAllele && strings.Trim(allele, "ACGTNacgtn") == ""
	}
	alts := vcf.AppendAlts(nil, l.Alt)
	return isSearched(l.Ref) && slices.ContainsFunc(gt.Alleles, func(n int) bool { return n > 0 && n <= len(alts) && isSearched(alts[n-1]) })
}
