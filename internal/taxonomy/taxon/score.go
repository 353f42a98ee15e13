package taxon

import (
	"cmp"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/taxonomy/intmap"
)

// Score returns a Section for each rank and, in it, for all reads and then each group
// that has a read with a truth, in byte order. Confusion counts and false taxa are left
// out unless detailed is set. No one may still be coding with the Codebook.
func (c *Counts) Score(detailed bool) (sections []Section) {
	names := slices.Clone(c.annotators)
	if len(c.pairs) > len(names) {
		names = append(names, Consensus)
	}
	groups := []string{AllReads}
	var groupPlaces []Code
	if c.groups != nil {
		var values []string
		values, groupPlaces = inByteOrder(c.groups.values)
		groups = append(groups, values...)
	}
	for l, level := range c.book.levels {
		labels := newSortedLabels(c.book.taxonomy, level)
		atRank := make([]Section, len(groups))
		for g, group := range groups {
			atRank[g] = Section{Rank: level.rank, Group: group, Annotators: make([]Scores, len(names))}
		}
		_ = parallel.Each(len(names), func(a int) error {
			pairs, places := c.pairs[a], labels.placeOfBookCode
			if a == len(c.annotators) {
				pairs, places = c.pairs[a+l], labels.placeOfLevelCode
			}
			sums := make([]labelSums, len(labels.text))
			for g, cells := range cellsByGroup(pairs, places, groupPlaces) {
				m := newMatrix(labels, cells, sums)
				atRank[g].Annotators[a] = m.score(names[a], detailed)
				if a == 0 { // All annotators have the same truths.
					m.describe(&atRank[g])
				}
				m.clearSums()
			}
			return nil
		})
		for g, section := range atRank {
			if g == 0 || section.Kept > 0 {
				slices.SortStableFunc(section.Annotators, func(a, b Scores) int { return compareAnnotators(a.Name, b.Name) })
				sections = append(sections, section)
			}
		}
	}
	return sections
}

// inByteOrder sorts texts, and returns the place that each has come to.
func inByteOrder(texts []string) (sorted []string, places []Code) {
	order := make([]int, len(texts))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(texts[a], texts[b]) })
	sorted, places = make([]string, len(texts)), make([]Code, len(texts))
	for place, i := range order {
		sorted[place], places[i] = texts[i], Code(place)
	}
	return sorted, places
}

// sortedLabels are one rank's labels, numbered by their place in byte order. That order
// settles ties, and fixes the order of every sum.
type sortedLabels struct {
	taxonomy *Taxonomy
	text     []string
	kinds    []labelKind
	// These two go by Index.
	placeOfLevelCode, placeOfBookCode []Code
}

type labelKind struct{ taxon, taxid, high, unclassified bool }

func newSortedLabels(taxonomy *Taxonomy, l *level) *sortedLabels {
	s := &sortedLabels{taxonomy: taxonomy, kinds: make([]labelKind, len(l.labels)), placeOfBookCode: make([]Code, len(l.remapped))}
	s.text, s.placeOfLevelCode = inByteOrder(l.labels)
	for i, label := range l.labels {
		code := newCode(i, label)
		s.kinds[s.placeOfLevelCode[i]] = labelKind{IsTaxonCode(code), IsTaxid(label), l.high[i], IsUnclassified(code)}
	}
	for i, code := range l.remapped {
		s.placeOfBookCode[i] = s.placeOfLevelCode[Index(code)]
	}
	return s
}

// cell counts the reads of one truth and one call, which are places in sortedLabels.
type cell struct {
	truth, call Code
	reads       uint64
}

// cellsByGroup remaps an annotator's pairs, and returns the cells of all reads and then
// those of each group, sorted by truth and then by call.
func cellsByGroup(pairs *intmap.Map, labelPlaces, groupPlaces []Code) [][]cell {
	remapped := intmap.New()
	for key, reads := range pairs.All() {
		group, truth, call := unpair(key)
		truth, call = labelPlaces[Index(truth)], labelPlaces[Index(call)]
		remapped.Add(pairKey(0, truth, call), reads)
		if groupPlaces != nil {
			remapped.Add(pairKey(1+groupPlaces[group], truth, call), reads)
		}
	}
	byGroup := make([][]cell, 1+len(groupPlaces))
	for key, reads := range remapped.All() {
		group, truth, call := unpair(key)
		byGroup[group] = append(byGroup[group], cell{truth, call, reads})
	}
	for _, cells := range byGroup {
		slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(pairKey(0, a.truth, a.call), pairKey(0, b.truth, b.call)) })
	}
	return byGroup
}
