package regions

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

var (
	bases     = fasta.NewSequence(make([]byte, 1000))
	reference = &fasta.Reference{Sequences: map[string]*fasta.Sequence{"chr1": bases, "2": bases, "chr3": bases, "EBV": bases}}
)

// read takes names and the contents of their BEDs in turn.
func read(t testing.TB, addPrefix bool, namesAndBEDs ...string) (*Strata, error) {
	var sources []Source
	for pair := range slices.Chunk(namesAndBEDs, 2) {
		sources = append(sources, Source{pair[0], func() (*text.File, error) { return text.FromBytes("s.bed", []byte(pair[1])) }})
	}
	return ReadStrata(t.Context(), sources, reference, addPrefix)
}

func TestNamesAndFourthColumnsMakeStrata(t *testing.T) {
	const genes = "1\t0\t10\tUTR\n1\t5\t25\texon 1\n1\t7\t7\tempty\nUn\t0\t100\n"
	strata, err := read(t, true, "genes", genes, "=plain", genes, "CONF_more", "1\t3\t4\tx\n", "none", "")
	if err != nil {
		t.Fatal(err)
	}
	want := []Stratum{{"genes", 0, 130}, {"genes_UTR", 1, 10}, {"genes_exon 1", 1, 20}, {"none", 0, 0}, {"plain", 0, 130}}
	if diff := cmp.Diff(want, strata.List()); diff != "" {
		t.Error(diff)
	}
	confident := strata.Confident(map[string][]bed.Interval{"1": {{Start: 8, End: 9}}}, true)
	if diff := cmp.Diff(map[string][]bed.Interval{"chr1": {{Start: 8, End: 9}, {Start: 3, End: 4}}}, confident); diff != "" {
		t.Error(diff)
	}
}

func TestStrataThatWouldBeMiscountedAreRefused(t *testing.T) {
	const sound = "chr1\t0\t1\n"
	for want, sources := range map[string][]string{
		`stratum "a:b"`:                     {"a:b", sound},
		`s.bed line 2: "x,y"`:               {"a", sound + "chr1\t0\t1\tx,y\n"},
		`two strata are named "a"`:          {"a", sound, "=a", sound},
		`already have a subset`:             {"TS_boundary", sound},
		`second subset named "a_b"`:         {"a", "chr1\t0\t1\tb\n", "a_b", sound},
		`second subset named "TS_boundary"`: {"TS", "chr1\t0\t1\tboundary\n"},
		`add --stratification-fixchr`:       {"a", "1\t0\t1\n3\t0\t1\nEBV\t0\t1\n"},
		`where the reference has "2"`:       {"a", "chr2\t0\t1\n"},
	} {
		if _, err := read(t, false, sources...); err == nil || fault.ReasonOf(err) == fault.Internal || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a fault with %s", err, want)
		}
	}
}

func TestStrataOfAnotherAssemblyAreCounted(t *testing.T) {
	strata, err := read(t, false, "longer", "chr1\t1000\t1001\nchr1\t0\t5\n", "whole", "chr1\t0\t999999999\n", "unknown", "Un\t5000\t6000\n")
	if err != nil || strata.PastContigEnd() != 1 {
		t.Errorf("got %d and %v, want one stratum past the end", strata.PastContigEnd(), err)
	}
}

func randomIntervals(random *rand.Rand, length int32) (intervals []bed.Interval) {
	longest := 1 + random.Int32N(40)
	for range random.IntN(40) {
		start := random.Int32N(length)
		intervals = append(intervals, bed.Interval{Start: start, End: start + 1 + random.Int32N(longest)})
	}
	if random.IntN(2) == 0 {
		slices.SortStableFunc(intervals, func(a, b bed.Interval) int { return int(a.Start - b.Start) })
	}
	return intervals
}

func TestFuseEqualsAddingIntervalsOneByOne(t *testing.T) {
	for seed := range uint64(2000) {
		intervals := randomIntervals(rand.New(rand.NewPCG(seed, 0)), 100)
		var union intervalList
		for _, i := range intervals {
			addInterval(&union, i)
		}
		if got := fuse(slices.Clone(intervals)); !slices.Equal(got, union.all()) {
			t.Fatalf("%v: got %v, want %v", intervals, got, union.all())
		}
	}
}

// A stratum skips lines and keeps runs, where the confident regions test every line.
func TestAStratumHoldsTheLinesThatConfidentRegionsWould(t *testing.T) {
	const length = 300
	ref := fasta.NewSequence([]byte(strings.Repeat("AACG", length)))
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		var lines []ga4gh.Line
		for pos := random.Int32N(3); pos < length; pos += random.Int32N(8) {
			bases := ref.Slice(pos, pos+[]int32{1, 1, 1, 2, 30}[random.IntN(5)])
			lines = append(lines, ga4gh.Line{Pos: pos, Ref: bases, Alt: []string{"T", bases[:1], bases + "T", bases[1:] + "A"}[random.IntN(4)]})
		}
		intervals, confident := randomIntervals(random, length), randomIntervals(random, length)
		var file strings.Builder
		for _, i := range intervals {
			fmt.Fprintf(&file, "chr1\t%d\t%d\n", i.Start, i.End)
		}
		strata, err := read(t, false, "s;1", file.String())
		if err != nil {
			t.Fatal(err)
		}
		placement := strata.Place(ref, ga4gh.Contig{Name: "chr1", Lines: lines}, confident)

		NewConfident(nil, intervals).Mark(ref, lines)
		appendRegions := placement.Regions()
		for i := range lines {
			if tags := string(appendRegions(nil, i)); strings.HasSuffix(tags, "s%3B1") != (lines[i].Region == ga4gh.Confident) {
				t.Fatalf("seed %d: %+v has the regions %q", seed, lines[i], tags)
			}
		}
		var shared int64
		for base := range int32(2 * length) {
			holds := func(i bed.Interval) bool { return i.Start <= base && base < i.End }
			if slices.ContainsFunc(intervals, holds) && slices.ContainsFunc(confident, holds) {
				shared++
			}
		}
		if got := placement.Subsets[0].ConfidentSize; got != shared {
			t.Fatalf("seed %d: %d bases are confident, want %d", seed, got, shared)
		}
	}
}

func FuzzReadStrata(f *testing.F) {
	f.Add("genes", "chr1\t0\t10\tUTR\nchr1\t2\t3\n")
	ref := fasta.NewSequence([]byte("ACGT"))
	f.Fuzz(func(t *testing.T, name, content string) {
		strata, err := read(t, true, name, content)
		if err != nil {
			if fault.ReasonOf(err) == fault.Internal {
				t.Fatal(err)
			}
			return
		}
		contig := ga4gh.Contig{Name: "chr1", Lines: []ga4gh.Line{{Pos: 1, Ref: "C", Alt: "T"}}}
		if tags := string(strata.Place(ref, contig, nil).Regions()(nil, 0)); strings.ContainsAny(tags, ";\t\r\n") {
			t.Errorf("the regions %q would break the line", tags)
		}
	})
}

func BenchmarkFuseShuffledTiles(b *testing.B) {
	for _, count := range []int{100_000, 1_000_000} {
		var tiles []bed.Interval
		for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(count) {
			tiles = append(tiles, bed.Interval{Start: int32(10 * i), End: int32(10*i + 10)})
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				fuse(slices.Clone(tiles))
			}
		})
	}
}
