package minos

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

const (
	// maxStretches is enough for a bootstrap, and leaves each stretch long enough to
	// hold the errors that one hard locus causes together.
	maxStretches = 100
	// Resamples is how many times the stretches are drawn.
	Resamples = 1000
)

// Stretches divides a round into runs of equally many truth records, which are what a
// bootstrap draws. They and the draws follow from the truth alone, so all callsets of
// a round are resampled alike, and so are two rounds that share their truth.
type Stretches struct {
	// starts are by contig, in order. A contig's first stretch may have begun on another.
	starts map[string][]stretchStart
	count  int
	seed   uint64
}

type stretchStart struct {
	pos     int32
	stretch int
}

// NewStretches divides a truth set.
func NewStretches(truth *vcf.File) *Stretches {
	total := 0
	for _, c := range truth.Contigs {
		total += len(c.Records)
	}
	s, seen := &Stretches{starts: map[string][]stretchStart{}, count: max(1, min(total, maxStretches))}, 0
	for _, c := range truth.Contigs {
		var starts []stretchStart
		for i := range c.Records {
			if stretch := (seen + i) * s.count / total; i == 0 || stretch != starts[len(starts)-1].stretch {
				starts = append(starts, stretchStart{c.Records[i].Pos, stretch})
				s.seed += uint64(c.Records[i].Pos)
			}
		}
		s.starts[c.Name] = starts
		seen += len(c.Records)
	}
	return s
}

// StretchTotals are one callset's totals in each stretch.
type StretchTotals [maxStretches]Totals

// Count adds a contig's lines to the stretches that they lie in.
func (s *Stretches) Count(totals *StretchTotals, contig ga4gh.Contig, targets *Targets) {
	lines, stretch := contig.Lines, 0
	for i, start := range s.starts[contig.Name] {
		if i > 0 {
			before, _ := slices.BinarySearchFunc(lines, start.pos, func(l ga4gh.Line, pos int32) int { return cmp.Compare(l.Pos, pos) })
			totals[stretch].Count(ga4gh.Contig{Name: contig.Name, Lines: lines[:before]}, targets)
			lines = lines[before:]
		}
		stretch = start.stretch
	}
	totals[stretch].Count(ga4gh.Contig{Name: contig.Name, Lines: lines}, targets)
}

// Sum returns the totals of the whole callset.
func (t *StretchTotals) Sum() *Totals {
	var sum Totals
	for i := range t {
		sum.Add(&t[i], 1)
	}
	return &sum
}

// Resample scores a callset on each of [Resamples] draws, with replacement, of as many
// stretches as there are. A draw with no score gives NaN. The number of targets that
// false calls are divided by stays the round's.
func (s *Stretches) Resample(totals *StretchTotals, targets *Targets, settings Settings) []float64 {
	random := rand.New(rand.NewPCG(s.seed, uint64(s.count)))
	whole := totals.Sum().Comparison(targets)
	scores := make([]float64, Resamples)
	for i := range scores {
		var drawn [maxStretches]int
		for range s.count {
			drawn[random.IntN(s.count)]++
		}
		scores[i] = totals.weighted(&drawn, whole).formula(settings)
	}
	return scores
}

// weighted returns a comparison with each stretch counted so many times. With targets,
// the summary only stands in for a ratio that cannot be measured, so it is not counted
// anew, which would take three times as long.
func (t *StretchTotals) weighted(weights *[maxStretches]int, c Comparison) Comparison {
	var sum Totals
	for stretch, weight := range weights {
		switch {
		case weight == 0:
		case c.Targets.Known():
			sum.tally.add(&t[stretch].tally, weight)
		default:
			sum.Add(&t[stretch], weight)
		}
	}
	c.Tally = sum.tally
	if !c.Targets.Known() {
		c.Summary = sum.rows.Summary()
	}
	return c
}
