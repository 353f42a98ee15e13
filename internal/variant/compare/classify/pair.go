package classify

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/match"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// pair merges the two sides into lines (Ga4ghEvalSynchronizer). Records with the
// same position and REF length share a line, first with first, whatever their ALTs
// and whatever each was matched with.
func pair(spare []ga4gh.Line, truth, query Side) ([]ga4gh.Line, error) {
	count := 0
	for t, q := 0, 0; t < len(truth.Records) || q < len(query.Records); count++ {
		t, q = advance(truth.Records, query.Records, t, q)
	}
	lines := slices.Grow(spare[:0], count)[:count]
	absent := vcf.GT(false, vcf.Missing)
	t, q := 0, 0
	for i := range lines {
		l := &lines[i]
		*l = ga4gh.Line{}
		l.Truth.GT, l.Query.GT = absent, absent
		nextT, nextQ := advance(truth.Records, query.Records, t, q)
		if nextQ > q {
			r := &query.Records[q]
			l.Pos, l.Ref, l.Alt, l.Filter, l.Superlocus = r.Pos, r.Ref, r.Alt, r.Filter, query.Outcomes[q].Superlocus
			l.Query.GT, l.QueryLines[0], l.ActualRef = r.GT, r.Line, !query.AsWritten
			l.Query.Decision, l.Query.Match = decide(query.Outcomes[q].Status, ga4gh.FP)
			if l.Query.Decision.Assessed() && !math.IsNaN(float64(r.Qual)) {
				l.Query.Qual, l.Query.HasQual = r.Qual, true
			}
		}
		if nextT > t {
			r := &truth.Records[t]
			l.Truth.GT, l.Superlocus = r.GT, cmp.Or(truth.Outcomes[t].Superlocus, l.Superlocus)
			l.Truth.Decision, l.Truth.Match = decide(truth.Outcomes[t].Status, ga4gh.FN)
			if nextQ == q {
				l.Pos, l.Ref, l.Alt = r.Pos, r.Ref, r.Alt
			} else if err := share(l, r, query.AsWritten); err != nil {
				return nil, err
			}
		}
		dropUncalledAlts(l)
		t, q = nextT, nextQ
	}
	return lines, nil
}

// advance returns the indexes that follow the next line.
func advance(truth, query []vcf.Record, t, q int) (int, int) {
	var order int
	switch {
	case q == len(query):
		order = -1
	case t == len(truth):
		order = 1
	case truth[t].Pos != query[q].Pos:
		order = int(truth[t].Pos - query[q].Pos)
	default:
		order = len(truth[t].Ref) - len(query[q].Ref)
	}
	if order <= 0 {
		t++
	}
	if order >= 0 {
		q++
	}
	return t, q
}

func decide(status match.Status, wrong ga4gh.Decision) (ga4gh.Decision, ga4gh.Match) {
	switch status {
	case match.GenotypeMatch:
		return ga4gh.TP, ga4gh.GenotypeMatch
	case match.AlleleMatch:
		return wrong, ga4gh.AlleleMatch
	case match.Unmatched:
		return wrong, ga4gh.NoMatch
	default:
		return ga4gh.NotAssessed, ga4gh.NoMatch
	}
}

// share adds a truth record to the query's line: its new ALTs follow the query's,
// in upper case and without repeats.
func share(l *ga4gh.Line, truth *vcf.Record, queryAsWritten bool) error {
	switch {
	case queryAsWritten && !strings.EqualFold(truth.Ref, l.Ref):
		return truth.Errorf("REF is %.40q but the query's is %.40q; are they on the same assembly?", truth.Ref, l.Ref)
	case queryAsWritten:
		l.Ref = upperOutsideNames(l.Ref)
	case truth.Ref == l.Ref && truth.Alt == l.Alt && !hasSeveral(l.Alt):
		return nil
	case !strings.EqualFold(truth.Ref, l.Ref):
		return truth.Errorf("REF is %.40q but the reference has %.40q, and the query has a call there; is this the same assembly?", truth.Ref, l.Ref)
	}
	alleles := append(make([]string, 0, 8), l.Ref)
	renumbered := func(gt *vcf.Genotype, column string) *vcf.Genotype {
		numbers := make([]int, 1, 8)
		for _, alt := range vcf.AppendAlts(make([]string, 0, 8), column) {
			alt = upperOutsideNames(alt)
			if !slices.Contains(alleles, alt) {
				alleles = append(alleles, alt)
			}
			numbers = append(numbers, slices.Index(alleles, alt))
		}
		return gt.Renumbered(func(n int) int { return numbers[n] })
	}
	l.Query.GT = renumbered(l.Query.GT, l.Alt)
	l.Truth.GT = renumbered(l.Truth.GT, truth.Alt)
	l.Alt = strings.Join(alleles[1:], ",")
	return nil
}

func hasSeveral(alt string) bool { return len(alt) > 2 && strings.IndexByte(alt, ',') >= 0 }

// upperOutsideNames upper-cases a, c, g, t and n, except within the brackets of a
// symbolic allele or a breakend.
func upperOutsideNames(alt string) string {
	inName := false
	return strings.Map(func(r rune) rune {
		switch r {
		case '<', '>', '[', ']':
			inName = !inName
		case 'a', 'c', 'g', 't', 'n':
			if !inName {
				return r - 'a' + 'A'
			}
		}
		return r
	}, alt)
}

// dropUncalledAlts removes the ALTs that neither GT names. REF stays as long as it was.
func dropUncalledAlts(l *ga4gh.Line) {
	if !hasSeveral(l.Alt) {
		if l.Truth.GT.Highest() < 1 && l.Query.GT.Highest() < 1 {
			l.Alt = ""
		}
		return
	}
	alts := vcf.AppendAlts(make([]string, 0, 8), l.Alt)
	kept, numbers := alts[:0], make([]int, 1, 8)
	for i, alt := range alts {
		if slices.Contains(l.Truth.GT.Alleles, i+1) || slices.Contains(l.Query.GT.Alleles, i+1) {
			kept = append(kept, alt)
		}
		numbers = append(numbers, len(kept))
	}
	if len(kept) < len(alts) {
		number := func(n int) int { return numbers[n] }
		l.Alt, l.Truth.GT, l.Query.GT = strings.Join(kept, ","), l.Truth.GT.Renumbered(number), l.Query.GT.Renumbered(number)
	}
}
