package quantify

import "github.com/truthscore/truthscore/internal/variant/ga4gh"

// kind is an entry and how its line is filtered, packed into a number. A genome's
// entries then fit in memory, and can be counted by indexing an array.
type kind uint32

const (
	outcomeShift  = 11 // the tags lie below
	zygosityShift = outcomeShift + 3
	typeShift     = zygosityShift + 2

	failsPass     kind = 1 << (typeShift + 2)
	failsSelected      = failsPass << 1
	kinds              = failsSelected << 1
	// negativeZero marks a score of -0 while a curve is made. It sorts as 0 does, but
	// is printed with its sign.
	negativeZero = kinds
)

func kindOf(e ga4gh.Entry) kind {
	if e.Zygosity > ga4gh.HetAlt {
		e.Zygosity = ga4gh.NoZygosity // no column counts it
	}
	return kind(e.Tags) | kind(e.Outcome)<<outcomeShift | kind(e.Zygosity)<<zygosityShift | kind(e.Type)<<typeShift
}

func (k kind) variantType() ga4gh.Type { return ga4gh.Type(k >> typeShift & 3) }

// under returns the entry as it counts under a filter.
func (k kind) under(f filter) ga4gh.Entry {
	e := ga4gh.Entry{
		Tags: ga4gh.Tags(k & (1<<outcomeShift - 1)), Outcome: ga4gh.Outcome(k >> outcomeShift & 7),
		Zygosity: ga4gh.Zygosity(k >> zygosityShift & 3), Type: k.variantType(),
	}
	if k&f.drops != 0 {
		return e.Filtered()
	}
	return e
}

// filter is ALL, PASS or SEL.
type filter struct {
	name string
	// drops is the bit of the kinds that it leaves out.
	drops kind
}

// histogram counts entries by kind.
type histogram map[kind]int32

// noTotals is shared by the empty series, which are most of those of small strata.
var noTotals ga4gh.Totals

func (h histogram) totals(t ga4gh.Type, s subtype, f filter) *ga4gh.Totals {
	totals := &noTotals
	for k, n := range h {
		if e := k.under(f); e.Type == t && s.holds(e) {
			if totals == &noTotals {
				totals = new(ga4gh.Totals)
			}
			totals.Add(e, n)
		}
	}
	return totals
}

func (h histogram) count(t ga4gh.Type) (count int) {
	for k, n := range h {
		if k.variantType() == t {
			count += int(n)
		}
	}
	return count
}
