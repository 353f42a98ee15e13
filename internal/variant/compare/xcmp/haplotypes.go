package xcmp

import (
	"bytes"
	"cmp"
	"context"
	"slices"
)

// outcome is the result of comparing the haplotypes of a superlocus.
type outcome uint8

const (
	gaveUp outcome = iota
	matched
	mismatched
)

// haplotypeMatcher compares superloci (DiploidCompare.cpp). It keeps its buffers from
// one to the next, and its zero value is ready.
type haplotypeMatcher struct {
	window window
	graphs [2]graph
	walks  [2]walk
	// diploids are each side's ways to spell the sample.
	diploids [2][]diploid
}

// diploid is two haplotypes that hold each het edit exactly once between them, the one
// with the lower hash first. Without het edits they are one and the same.
type diploid [2]haplotype

func (m *haplotypeMatcher) compare(ctx context.Context, c *Contig, s *superlocus) (outcome, error) {
	start, end := max(0, int(s.start)-int(c.Expand)), int(s.end)+int(c.Expand)
	if end-start > maxWindow {
		return gaveUp, nil
	}
	for side := range m.graphs {
		if !m.graphs[side].build(s.calls[side], c.MaxPaths) {
			return gaveUp, nil
		}
	}
	m.window.load(c.Reference, int32(start), int32(end))
	for side := range m.walks {
		w := &m.walks[side]
		w.graph, w.window, w.maxPaths = &m.graphs[side], &m.window, c.MaxPaths
		if err := w.list(ctx); err != nil {
			return gaveUp, err
		}
		m.diploids[side] = appendDiploids(m.diploids[side][:0], w.found, w.allHets)
		if len(m.diploids[side]) == 0 {
			return gaveUp, nil
		}
	}
	// Hets that spell one sequence on both haplotypes still do not match a hom.
	if (m.graphs[truthSide].allHets == 0) != (m.graphs[querySide].allHets == 0) {
		return mismatched, nil
	}
	return m.findShared(ctx)
}

// appendDiploids pairs off haplotypes, which it reorders. Sorted by their het edits,
// their complements descend.
func appendDiploids(diploids []diploid, found []haplotype, allHets uint64) []diploid {
	slices.SortFunc(found, func(a, b haplotype) int { return cmp.Compare(a.hets, b.hets) })
	found = slices.Compact(found)
	for low, high := 0, len(found)-1; low <= high; {
		a, b := found[low], found[high]
		if a.hets^allHets >= b.hets {
			low++
		}
		if a.hets^allHets <= b.hets {
			high--
		}
		if a.hets^allHets == b.hets {
			if a.hash > b.hash {
				a, b = b, a
			}
			diploids = append(diploids, diploid{a, b})
		}
	}
	return diploids
}

// findShared looks for a diploid that both sides spell.
func (m *haplotypeMatcher) findShared(ctx context.Context) (outcome, error) {
	byHash := func(a, b diploid) int {
		return cmp.Or(cmp.Compare(a[0].hash, b[0].hash), cmp.Compare(a[1].hash, b[1].hash))
	}
	truths := m.diploids[truthSide]
	slices.SortFunc(truths, byHash)
	for _, query := range m.diploids[querySide] {
		i, _ := slices.BinarySearchFunc(truths, query, byHash)
		for ; i < len(truths) && byHash(truths[i], query) == 0; i++ {
			truth := truths[i]
			// The two of a diploid may be in either order if their hashes are equal.
			if m.same(truth[0], query[0]) && m.same(truth[1], query[1]) || m.same(truth[0], query[1]) && m.same(truth[1], query[0]) {
				return matched, nil
			}
			if err := ctx.Err(); err != nil {
				return gaveUp, err
			}
		}
	}
	return mismatched, nil
}

func (m *haplotypeMatcher) same(truth, query haplotype) bool {
	return bytes.Equal(m.walks[truthSide].sequenceOf(truth.hets), m.walks[querySide].sequenceOf(query.hets))
}
