package regions

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format"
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
	byContig  map[string][]contigStratum
	confident map[string][]bed.Interval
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
// as by hap.py's --stratification-fixchr.
func ReadStrata(ctx context.Context, sources []Source, ref *fasta.Reference, addPrefix bool) (*Strata, error) {
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = source.Name
	}
	if err := CheckNames(names); err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, contig := range ref.Names {
		known[contig] = true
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
		return read[i][0].checkSpelling(known)
	})
	if err != nil {
		return nil, err
	}
	s := &Strata{byContig: map[string][]contigStratum{}}
	var all []*readStratum
	for i, source := range sources {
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
		s.byContig[contig] = append(s.byContig[contig], contigStratum{stratum.Name, *intervals})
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

// readStratum is a stratum as it is read from its file.
type readStratum struct {
	Stratum
	file      string
	intervals map[string]*Packed
	// current is the intervals on contig, which the next line is most likely on too.
	contig  string
	current *Packed
}

const ignoreFourthColumn = `write "=" before the stratum's name to ignore that column`

// readSource returns the source's stratum, and then its substrata, which it adds to the
// number of all strata.
func readSource(source Source, addPrefix bool, strata *atomic.Int64) ([]*readStratum, error) {
	f, err := source.Open()
	if err != nil {
		return nil, err
	}
	var all []*readStratum
	open := func(name string, level int) *readStratum {
		all = append(all, &readStratum{Stratum: Stratum{Name: name, Level: level}, file: f.Name, intervals: map[string]*Packed{}})
		return all[len(all)-1]
	}
	whole, substrata := open(source.name(), 0), map[string]*readStratum{}
	divided := source.Name == source.name() && !source.confident()
	count := 0
	_, err = bed.Scan(f, func(line int, contig []byte, i bed.Interval, value []byte) error {
		count++
		if count > maxIntervals {
			return fault.New(fault.LimitExceeded, "%s has more than %d intervals", f.Name, maxIntervals)
		}
		if i.Start == i.End {
			return nil
		}
		whole.add(contig, i, addPrefix)
		if !divided || len(value) == 0 {
			return nil
		}
		part := substrata[string(value)]
		if part == nil {
			if !isUsableName(string(value)) {
				return format.Malformed.At(f.Name, line, "%.80q in the fourth column would name a substratum, and %s; %s", value, unusableName, ignoreFourthColumn)
			}
			if strata.Add(1) > maxStrata {
				return fault.New(fault.LimitExceeded, "with the fourth column of %s there are more than %d strata; %s", f.Name, maxStrata, ignoreFourthColumn)
			}
			part = open(whole.Name+"_"+string(value), 1)
			substrata[string(value)] = part
		}
		part.add(contig, i, addPrefix)
		return nil
	})
	for _, intervals := range whole.intervals {
		intervals.data = bytes.Clone(intervals.data) // frees the room that append left
	}
	return all, err
}

func (s *readStratum) add(contig []byte, i bed.Interval, addPrefix bool) {
	if s.contig != string(contig) {
		s.contig = string(contig)
		name := contigName(s.contig, addPrefix)
		if s.intervals[name] == nil {
			s.intervals[name] = new(Packed)
		}
		s.current = s.intervals[name]
	}
	s.current.add(i)
	s.Size += int64(i.End - i.Start)
}

// checkSpelling refuses a stratum that misses the reference only for its "chr", or the
// lack of it. hap.py gives it rows of zeros, which read as if it held no variants.
func (s *readStratum) checkSpelling(known map[string]bool) error {
	contigs := slices.Sorted(maps.Keys(s.intervals))
	if slices.ContainsFunc(contigs, func(contig string) bool { return known[contig] }) {
		return nil
	}
	const problem = "stratum %.80q and the reference share no contig: %s has %.60q where the reference has %.60q"
	for _, contig := range contigs {
		if prefixed := contigName(contig, true); known[prefixed] {
			return fault.New(fault.NoCommonContig, problem+"; add --stratification-fixchr", s.Name, s.file, contig, prefixed)
		}
		if bare := strings.TrimPrefix(contig, "chr"); known[bare] {
			return fault.New(fault.NoCommonContig, problem, s.Name, s.file, contig, bare)
		}
	}
	return nil
}
