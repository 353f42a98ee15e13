package xcmp

import (
	"iter"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
)

// pair is the truth's record and the query's on one line. One of them may be nil.
type pair [2]*vcf.Record

// pairs yields the lines of two sorted callsets in htslib's order (bcf_sr_sort.c).
// Only records with the same position and alleles share a line, whatever their genotypes.
func pairs(truth, query []vcf.Record) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		var found []pair
		for len(truth) > 0 || len(query) > 0 {
			var pos int32
			if len(query) == 0 || len(truth) > 0 && truth[0].Pos < query[0].Pos {
				pos = truth[0].Pos
			} else {
				pos = query[0].Pos
			}
			t, q := countAt(truth, pos), countAt(query, pos)
			found = appendPairs(found[:0], truth[:t], query[:q])
			for _, p := range found {
				if !yield(p) {
					return
				}
			}
			truth, query = truth[t:], query[q:]
		}
	}
}

func countAt(records []vcf.Record, pos int32) (count int) {
	for count < len(records) && records[count].Pos == pos {
		count++
	}
	return count
}

// appendPairs appends the lines of one position: first the pairs that are spelled alike,
// then the rest of the truth, then the rest of the query.
func appendPairs(found []pair, truth, query []vcf.Record) []pair {
	switch {
	case len(truth) == 1 && len(query) == 0:
		return append(found, pair{truthSide: &truth[0]})
	case len(truth) == 0 && len(query) == 1:
		return append(found, pair{querySide: &query[0]})
	case len(truth) == 1 && len(query) == 1 && spellingOf(&truth[0]) == spellingOf(&query[0]):
		return append(found, pair{&truth[0], &query[0]})
	}
	// These list the query's records by their spelling, and by each ALT in upper case.
	bySpelling, byAlt := map[spelling][]int{}, map[string][]int{}
	for q := range query {
		bySpelling[spellingOf(&query[q])] = append(bySpelling[spellingOf(&query[q])], q)
		for alt := range strings.SplitSeq(strings.ToUpper(query[q].Alt), ",") {
			byAlt[alt] = append(byAlt[alt], q)
		}
	}
	taken := make([]bool, len(query))
	var lone []*vcf.Record
	for t := range truth {
		if twins := bySpelling[spellingOf(&truth[t])]; len(twins) > 0 {
			found = append(found, pair{&truth[t], &query[twins[0]]})
			taken[twins[0]], bySpelling[spellingOf(&truth[t])] = true, twins[1:]
		} else {
			lone = append(lone, &truth[t])
		}
	}
	for _, r := range lone {
		p := pair{truthSide: r}
		first, _, _ := strings.Cut(strings.ToUpper(r.Alt), ",")
		for _, q := range byAlt[first] {
			if !taken[q] && sameAlleles(r, &query[q]) {
				p[querySide], taken[q] = &query[q], true
				break
			}
		}
		found = append(found, p)
	}
	for q := range query {
		if !taken[q] {
			found = append(found, pair{querySide: &query[q]})
		}
	}
	return found
}

type spelling struct{ ref, alt string }

func spellingOf(r *vcf.Record) spelling { return spelling{r.Ref, r.Alt} }

// sameAlleles reports whether htslib takes two records for the same alleles in another
// order or case. It looks for the truth's among the query's only, so a truth that
// repeats an ALT also pairs with a query that has another of that length and kind.
func sameAlleles(truth, query *vcf.Record) bool {
	if len(truth.Alt) != len(query.Alt) || !strings.EqualFold(truth.Ref, query.Ref) {
		return false
	}
	own, other := vcf.AppendAlts(nil, truth.Alt), vcf.AppendAlts(nil, query.Alt)
	isMissing := func(alt string) bool {
		return !slices.ContainsFunc(other, func(candidate string) bool { return strings.EqualFold(alt, candidate) })
	}
	return len(own) == len(other) && !slices.ContainsFunc(own, isMissing) && kinds(truth.Ref, own) == kinds(query.Ref, other)
}

// kinds returns the set of htslib's variant types among a record's ALTs (vcf.c).
func kinds(ref string, alts []string) (set int) {
	const substitution, indel, other = 1, 2, 4
	for _, alt := range alts {
		e := edit.Edit{Ref: strings.ToUpper(ref), Alt: strings.ToUpper(alt)}.Trim(0)
		switch {
		case len(ref) == 1 && len(alt) == 1:
			if alt != ref && !slices.Contains([]string{".", "X", "*"}, alt) {
				set |= substitution
			}
		case alt == "<X>" || alt == "<*>" || e.Ref == e.Alt || e.Ref == "" && strings.IndexAny(e.Alt, "[]") == 0:
		case alt[0] == '<':
			set |= other
		case len(e.Ref) == len(e.Alt):
			set |= substitution
		case e.Ref == "" || e.Alt == "":
			set |= indel
		default:
			set |= other
		}
	}
	return set
}
