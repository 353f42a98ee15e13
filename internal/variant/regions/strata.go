package regions

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

const (
	// maxStrata counts substrata too. It leaves room for one for every human gene.
	maxStrata = 100_000
	// maxIntervals limits one stratum. That is one for every 30 bases of a human genome.
	maxIntervals = 100_000_000
)

// Source is the BED of a stratum.
type Source struct {
	// Name is as the user wrote it. Each value V of the BED's fourth column makes a
	// substratum Name_V, unless Name starts with "=". A name that starts with CONF
	// makes no stratum: its intervals are confident regions.
	Name string
	Open func() (*text.File, error)
}

func (s Source) name() string    { return strings.TrimPrefix(s.Name, "=") }
func (s Source) confident() bool { return strings.HasPrefix(s.name(), ga4gh.ConfidentName) }

// Stratum is a named set of regions, whose lines are also counted apart.
type Stratum struct {
	Name string
	// Level is 1 for a substratum, and otherwise 0.
	Level int
	// Size is the sum of the intervals' lengths, overlaps and unknown contigs included.
	Size int64
}

// Strata is all the strata of a comparison. A nil *Strata has none.
type Strata struct {
	list []Stratum
	// byContig has the strata with intervals on each contig, in the order of list.
	byContig      map[string][]contigStratum
	confident     map[string][]bed.Interval
	pastContigEnd int
}

type contigStratum struct {
	name      string
	intervals Packed
}

// CheckNames refuses names of sources that hap.py would lose, split or mistake for
// its own subsets, and a name that is given twice.
func CheckNames(names []string) error {
	seen := map[string]bool{}
	for _, written := range names {
		switch name := (Source{Name: written}).name(); {
		case name == "":
			return fault.New(fault.InvalidRequest, "a stratum has no name")
		case !isUsableName(name):
			return fault.New(fault.InvalidRequest, "stratum %.80q: %s", name, unusableName)
		case name == "*" || name == ga4gh.BoundaryName || name == ga4gh.ContainedName:
			return fault.New(fault.InvalidRequest, "stratum %q: the tables already have a subset of that name", name)
		case seen[name]:
			return fault.New(fault.InvalidRequest, "two strata are named %.80q", name)
		default:
			seen[name] = true
		}
	}
	return nil
}

const unusableName = `a name cannot hold ":", "," or a control character`

func isUsableName(name string) bool {
	return !strings.ContainsAny(name, ":,") && !strings.ContainsFunc(name, unicode.IsControl)
}

// ReadStrata reads the sources side by side. Under addPrefix their contigs are renamed
// as by hap.py's --stratification-fixchr. ref must have all its sequences.
func ReadStrata(ctx context.Context, sources []Source, ref *fasta.Reference, addPrefix bool) (*Strata, error) {
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = source.Name
	}
	if err := CheckNames(names); err != nil {
		return nil, err
	}
	var count atomic.Int64
	count.Store(int64(len(sources)))
	read := make([][]*readStratum, len(sources))
	err := parallel.Each(len(sources), func(i int) (err error) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if read[i], err = readSource(sources[i], addPrefix, &count); err != nil {
			return err
		}
		return read[i][0].checkSpelling(ref)
	})
	if err != nil {
		return nil, err
	}
	s := &Strata{byContig: map[string][]contigStratum{}}
	var all []*readStratum
	for i, source := range sources {
		if read[i][0].passesContigEnd(ref) {
			s.pastContigEnd++
		}
		if source.confident() {
			s.addConfident(read[i][0])
		} else {
			all = append(all, read[i]...)
		}
	}
	slices.SortFunc(all, func(a, b *readStratum) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.Level-b.Level) })
	for _, stratum := range all {
		if err := s.add(stratum); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Strata) addConfident(stratum *readStratum) {
	if s.confident == nil {
		s.confident = map[string][]bed.Interval{}
	}
	for contig, intervals := range stratum.intervals {
		s.confident[contig] = slices.AppendSeq(s.confident[contig], intervals.All())
	}
}

// add takes strata in order of name. hap.py would count two of one name as one.
func (s *Strata) add(stratum *readStratum) error {
	taken := len(s.list) > 0 && s.list[len(s.list)-1].Name == stratum.Name
	if taken || stratum.Name == ga4gh.BoundaryName || stratum.Name == ga4gh.ContainedName {
		return fault.New(fault.InvalidRequest, "the fourth column of %s makes a second subset named %.80q; %s",
			stratum.file, stratum.Name, ignoreFourthColumn)
	}
	s.list = append(s.list, stratum.Stratum)
	for contig, intervals := range stratum.intervals {
		s.byContig[contig] = append(s.byContig[contig], contigStratum{stratum.Name, intervals.Packed})
	}
	return nil
}

// List returns the strata by name.
func (s *Strata) List() []Stratum {
	if s == nil {
		return nil
	}
	return s.list
}

// PastContigEnd returns how many sources have an interval that starts past the end of its
// contig, as those of another assembly do.
func (s *Strata) PastContigEnd() int {
	if s == nil {
		return 0
	}
	return s.pastContigEnd
}

// Confident returns all confident intervals by contig, or nil if there are no confident
// regions: those of the BED, which may be nil, and then those of the CONF sources.
// Under addPrefix the BED's contigs are renamed as the strata's are.
func (s *Strata) Confident(inBED map[string][]bed.Interval, addPrefix bool) map[string][]bed.Interval {
	var own map[string][]bed.Interval
	if s != nil {
		own = s.confident
	}
	if own == nil && (inBED == nil || !addPrefix) {
		return inBED
	}
	all := map[string][]bed.Interval{}
	for _, contig := range slices.Sorted(maps.Keys(inBED)) {
		name := contigName(contig, addPrefix)
		all[name] = append(all[name], inBED[contig]...)
	}
	for contig, intervals := range own {
		all[contig] = append(all[contig], intervals...)
	}
	return all
}

func contigName(name string, addPrefix bool) string {
	if addPrefix && strings.IndexAny(name, "123456789XYM") == 0 {
		return "chr" + name
	}
	return name
}
