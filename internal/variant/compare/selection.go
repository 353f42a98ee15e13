package compare

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"sort"
	"strconv"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// Selection narrows both files to the records in some intervals, as they are written
// and before they are normalised. Each map is by contig, and a nil one selects all.
type Selection struct {
	// Targets select a record by its POS, as hap.py's -T does.
	Targets map[string][]bed.Interval
	// Locations select a record by its POS, as -l does. Their contigs are compared even
	// if the truth has nothing there.
	Locations map[string][]bed.Interval
	// Regions select a record that overlaps them, as -R does.
	Regions map[string][]bed.Interval
}

func (s Selection) isAll() bool { return s.Targets == nil && s.Locations == nil && s.Regions == nil }

// on returns the test for the records of one contig.
func (s Selection) on(contig string) func(*vcf.Record) bool {
	if s.isAll() {
		return func(*vcf.Record) bool { return true }
	}
	targets, locations, regions := unionOn(s.Targets, contig), unionOn(s.Locations, contig), unionOn(s.Regions, contig)
	return func(r *vcf.Record) bool {
		end := r.RefEnd()
		if r.End > r.Pos {
			end = r.End
		}
		return overlaps(targets, r.Pos, r.Pos+1) && overlaps(locations, r.Pos, r.Pos+1) && overlaps(regions, r.Pos, end)
	}
}

// unionOn returns the bases of a contig that the intervals cover, sorted and apart.
func unionOn(intervals map[string][]bed.Interval, contig string) (union []bed.Interval) {
	if intervals == nil {
		return []bed.Interval{{Start: math.MinInt32, End: math.MaxInt32}}
	}
	for _, next := range slices.SortedFunc(slices.Values(intervals[contig]), func(a, b bed.Interval) int { return cmp.Compare(a.Start, b.Start) }) {
		if last := len(union) - 1; last >= 0 && next.Start <= union[last].End {
			union[last].End = max(union[last].End, next.End)
		} else if next.Start < next.End {
			union = append(union, next)
		}
	}
	return union
}

func overlaps(union []bed.Interval, start, end int32) bool {
	i := sort.Search(len(union), func(i int) bool { return union[i].End > start })
	return i < len(union) && union[i].Start < end
}

// ParseLocations reads hap.py's locations: "chr", "chr:pos", "chr:first-" or
// "chr:first-last", one-based and inclusive. A contig's own name may hold a colon, so
// the reference's names are tried first. No locations give nil.
//
// hap.py passes over a location on no contig of the reference, so that one list can serve
// several references. Those are counted as unknown, unless all are.
func ParseLocations(locations, referenceNames []string) (intervals map[string][]bed.Interval, unknown int, err error) {
	if len(locations) == 0 {
		return nil, 0, nil
	}
	known := map[string]bool{}
	for _, name := range referenceNames {
		known[name] = true
	}
	withRange := regexp.MustCompile(`^(.+):(\d{1,10})(-(\d{1,10})?)?$`)
	// Commas between thousands cut a location into pieces that start with three digits.
	mistyped := regexp.MustCompile(`^\d{3}|[:\s]`)
	intervals = map[string][]bed.Interval{}
	for _, location := range locations {
		contig, first, last := location, int64(1), int64(math.MaxInt32)
		if parts := withRange.FindStringSubmatch(location); parts != nil && !known[location] {
			contig = parts[1]
			first, _ = strconv.ParseInt(parts[2], 10, 64) // The pattern admits only numbers that fit.
			if parts[3] != "-" {
				last, _ = strconv.ParseInt(cmp.Or(parts[4], parts[2]), 10, 64)
			}
		}
		switch {
		case !known[contig] && mistyped.MatchString(contig):
			return nil, 0, fault.New(fault.InvalidRegion, "the location %.80q is not CONTIG, CONTIG:POS or CONTIG:FIRST-LAST; commas separate locations", location)
		case !known[contig]:
			unknown++
		case last < first || first > math.MaxInt32:
			return nil, 0, fault.New(fault.InvalidRegion, "the location %.80q ends before it starts", location)
		default:
			intervals[contig] = append(intervals[contig], bed.Interval{Start: int32(first - 1), End: int32(min(last, math.MaxInt32))})
		}
	}
	if len(intervals) == 0 {
		return nil, 0, fault.New(fault.InvalidRegion, "the locations %s are on no contig of the reference, which has %s", ListNames(locations), ListNames(referenceNames))
	}
	return intervals, unknown, nil
}
