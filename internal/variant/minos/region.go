package minos

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

const (
	// PlantedMark is in the INFO of the truth's planted variants.
	PlantedMark = "SYNTHETIC"
	// plantedMargin is assessed on either side of a planted variant.
	plantedMargin = 50

	maxRegionText = 100
	maxRegionSpan = 1_000_000_000
)

// Region is a round's part of a contig: one-based and inclusive, as written.
type Region struct {
	Contig     string
	Start, End int32
}

// ParseRegion reads "chr20:10,000,000-15,000,000". Empty text is no region.
func ParseRegion(text string) (*Region, error) {
	if text == "" {
		return nil, nil
	}
	colon := strings.LastIndexByte(text, ':')
	from, to, _ := strings.Cut(strings.ReplaceAll(text[colon+1:], ",", ""), "-")
	start, startErr := strconv.ParseUint(from, 10, 63)
	end, endErr := strconv.ParseUint(to, 10, 63)
	switch {
	case len(text) > maxRegionText || colon < 1 || startErr != nil || endErr != nil:
		return nil, fault.New(fault.InvalidRegion, "the region %.100q is not like chr20:10000000-15000000", text)
	case start >= end:
		return nil, fault.New(fault.InvalidRegion, "the region %q does not start before its end", text)
	case end-start > maxRegionSpan:
		return nil, fault.New(fault.InvalidRegion, "the region %q is longer than %d bases", text, maxRegionSpan)
	}
	return &Region{Contig: text[:colon], Start: int32(min(start, math.MaxInt32)), End: int32(min(end, math.MaxInt32))}, nil
}

// Interval returns the region in BED coordinates.
func (r *Region) Interval() bed.Interval { return bed.Interval{Start: max(0, r.Start-1), End: r.End} }

func (r *Region) String() string { return fmt.Sprintf("%s:%d-%d", r.Contig, r.Start, r.End) }

func (r *Region) overlaps(contig string, record *vcf.Record) bool {
	return contig == r.Contig && record.RefEnd() >= r.Start && record.Pos < r.End
}

// ConfidentSource tells which intervals a round assesses.
type ConfidentSource string

// The sources, of which the first that applies is used.
const (
	WholeRegion   ConfidentSource = "region"
	AroundPlanted ConfidentSource = "planted"
	FromBED       ConfidentSource = "bed"
	Everywhere    ConfidentSource = "none"
)

// ChooseConfident picks as validators do. truth is cut to the region, and was
// read with [PlantedMark] as its mark.
func ChooseConfident(region *Region, truth *vcf.File, hasTargets, hasBED bool) ConfidentSource {
	switch {
	case region != nil && hasTargets:
		return WholeRegion
	case slices.ContainsFunc(truth.Contigs, func(c *vcf.Contig) bool { return len(c.Marked) > 0 }):
		return AroundPlanted
	case hasBED:
		return FromBED
	default:
		return Everywhere
	}
}

// Intervals returns the confident intervals by contig, or nil for Everywhere. Only
// FromBED needs confident.
func (s ConfidentSource) Intervals(region *Region, truth *vcf.File, confident *bed.File) map[string][]bed.Interval {
	switch {
	case s == WholeRegion:
		return map[string][]bed.Interval{region.Contig: {region.Interval()}}
	case s == AroundPlanted:
		intervals := map[string][]bed.Interval{}
		for _, c := range truth.Contigs {
			intervals[c.Name] = aroundPlanted(c.Marked)
		}
		return intervals
	case s == FromBED && region != nil:
		// Validators compare the one-based start with BED coordinates, and do not clip.
		outside := func(i bed.Interval) bool { return i.End <= region.Start || i.Start >= region.End }
		return map[string][]bed.Interval{region.Contig: slices.DeleteFunc(slices.Clone(confident.Intervals[region.Contig]), outside)}
	case s == FromBED:
		return confident.Intervals
	default:
		return nil
	}
}

func aroundPlanted(planted []vcf.Record) (merged []bed.Interval) {
	byPos := func(a, b vcf.Record) int { return cmp.Compare(a.Pos, b.Pos) }
	for _, r := range slices.SortedFunc(slices.Values(planted), byPos) {
		next := bed.Interval{Start: max(0, r.Pos-plantedMargin), End: r.RefEnd() + plantedMargin}
		if last := len(merged) - 1; last >= 0 && next.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, next.End)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}
