package regions

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
)

// readStratum is a stratum as it is read from its file.
type readStratum struct {
	Stratum
	file      string
	intervals map[string]*contigIntervals
	// current is the intervals on contig, which the next line is most likely on too.
	contig  string
	current *contigIntervals
}

type contigIntervals struct {
	Packed
	highestStart int32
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
		all = append(all, &readStratum{Stratum: Stratum{Name: name, Level: level}, file: f.Name, intervals: map[string]*contigIntervals{}})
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
			s.intervals[name] = new(contigIntervals)
		}
		s.current = s.intervals[name]
	}
	s.current.add(i)
	s.current.highestStart = max(s.current.highestStart, i.Start)
	s.Size += int64(i.End - i.Start)
}

func (s *readStratum) passesContigEnd(ref *fasta.Reference) bool {
	for contig, intervals := range s.intervals {
		if bases := ref.Sequences[contig]; bases != nil && intervals.highestStart >= bases.Len() {
			return true
		}
	}
	return false
}

// checkSpelling refuses a stratum whose contigs mostly miss the reference for their "chr",
// or the lack of it. hap.py gives it rows of zeros, which read as if it held no variants.
func (s *readStratum) checkSpelling(ref *fasta.Reference) error {
	respell := func(contig string) string {
		if bare, prefixed := strings.CutPrefix(contig, "chr"); prefixed {
			return bare
		}
		return contigName(contig, true)
	}
	known, misspelled := 0, []string(nil)
	for _, contig := range slices.Sorted(maps.Keys(s.intervals)) {
		if ref.Sequences[contig] != nil {
			known++
		} else if ref.Sequences[respell(contig)] != nil {
			misspelled = append(misspelled, contig)
		}
	}
	if len(misspelled) <= known {
		return nil
	}
	contig, cure := misspelled[0], ""
	if !strings.HasPrefix(contig, "chr") {
		cure = "; add --stratification-fixchr"
	}
	return fault.New(fault.NoCommonContig, "stratum %.80q is not on the reference's contigs: %s has %.60q where the reference has %.60q%s",
		s.Name, s.file, contig, respell(contig), cure)
}
