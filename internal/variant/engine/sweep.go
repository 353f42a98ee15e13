package engine

import (
	"context"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// DefaultCutoffs is how many thresholds are spread over a field's values.
const DefaultCutoffs = 100

// Sweep asks for a callset's comparison at each of a series of cut-offs.
type Sweep struct {
	Field vcf.Field
	// Thresholds rise. With none, they are spread over the field's values.
	Thresholds []float64
	// OnlyThresholds asks for those that would be spread, and for no comparison.
	OnlyThresholds bool
}

// Cutoff is the comparison of a callset less its records whose value is below a threshold.
type Cutoff struct {
	minos.Comparison
	Threshold float64
	// Calls counts the records that are kept.
	Calls int
}

// sweep leaves the query as it is.
func (p *preparedRound) sweep(ctx context.Context, query *vcf.File, sweep *Sweep) ([]Cutoff, error) {
	if count := query.Values.NotNumbers; count > 0 {
		return nil, fault.New(fault.InvalidRequest, "%v is a list or text in %d calls of %s; a sweep needs one number for each call", sweep.Field, count, query.Name)
	}
	thresholds := sweep.Thresholds
	if len(thresholds) == 0 {
		thresholds = spreadOver(query.Values.Numbers)
	}
	// A record is in the first so many cut-offs.
	keptBy := func(r *vcf.Record) int {
		value, ok := query.Values.At(r.Line)
		if !ok {
			return len(thresholds)
		}
		return sort.Search(len(thresholds), func(i int) bool { return value < thresholds[i] })
	}
	changes, err := p.changesByCutoff(ctx, query, len(thresholds), keptBy)
	if err != nil {
		return nil, err
	}
	droppedAt := make([]int, len(thresholds)+1)
	for _, c := range query.Contigs {
		for i := range c.Records {
			droppedAt[keptBy(&c.Records[i])]++
		}
	}
	cutoffs, calls := make([]Cutoff, len(thresholds)), countRecords(query)
	var totals minos.Totals
	for i, threshold := range thresholds {
		totals.Add(&changes[i], 1)
		calls -= droppedAt[i]
		cutoffs[i] = Cutoff{totals.Comparison(p.benchmark.targets), threshold, calls}
	}
	return cutoffs, nil
}

// changesByCutoff returns what each cut-off adds to the totals of the one before.
func (p *preparedRound) changesByCutoff(ctx context.Context, query *vcf.File, cutoffs int, keptBy func(*vcf.Record) int) ([]minos.Totals, error) {
	var mu sync.Mutex
	changes := make([]minos.Totals, cutoffs)
	return changes, p.truth.Sweep(ctx, query, cutoffs, keptBy, func(cutoff int, removed, added ga4gh.Contig) error {
		var gone, come minos.Totals
		gone.Count(removed, p.benchmark.targets)
		come.Count(added, p.benchmark.targets)
		mu.Lock()
		defer mu.Unlock()
		changes[cutoff].Add(&gone, -1)
		changes[cutoff].Add(&come, 1)
		return nil
	})
}

// spreadOver picks thresholds among the values, from the lowest, which keeps every call,
// to the highest. They lie closer at the low end, where the best cut-off of any sound
// callset is.
func spreadOver(values []float64) []float64 {
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	distinct = slices.DeleteFunc(distinct, func(value float64) bool { return math.IsInf(value, 0) })
	if len(distinct) <= DefaultCutoffs {
		return distinct
	}
	const last = DefaultCutoffs - 1
	thresholds, skipped := make([]float64, DefaultCutoffs), len(distinct)-DefaultCutoffs
	for i := range thresholds {
		thresholds[i] = distinct[i+skipped*i*i/(last*last)]
	}
	return thresholds
}

// MergeThresholds picks evenly, from the lowest to the highest, among the thresholds that
// were spread over several callsets.
func MergeThresholds(all []float64) []float64 {
	distinct := slices.Compact(slices.Sorted(slices.Values(all)))
	if len(distinct) <= DefaultCutoffs {
		return distinct
	}
	thresholds := make([]float64, DefaultCutoffs)
	for i := range thresholds {
		thresholds[i] = distinct[i*(len(distinct)-1)/(DefaultCutoffs-1)]
	}
	return thresholds
}

func countRecords(file *vcf.File) (count int) {
	for _, c := range file.Contigs {
		count += c.Len()
	}
	return count
}
