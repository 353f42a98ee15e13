package compare

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/testkit/synth"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

var sweepSeeds = flag.Uint64("sweep-seeds", 20, "how many hostile rounds to sweep")

// lineCounts is a multiset of lines.
type lineCounts map[countedLine]int

type countedLine struct {
	contig, truthGT, queryGT string
	ga4gh.Line
}

func (counts lineCounts) add(c ga4gh.Contig, weight int) {
	for _, l := range c.Lines {
		key := countedLine{c.Name, l.Truth.GT.String(), l.Query.GT.String(), l}
		key.Truth.GT, key.Query.GT, key.QueryLines[1] = nil, nil, 0
		counts[key] += weight
	}
}

// keeping returns a copy of a query with only some of its records.
func keeping(query *vcf.File, keeps func(*vcf.Record) bool) *vcf.File {
	kept := &vcf.File{Name: query.Name}
	for _, c := range query.Contigs {
		records := slices.DeleteFunc(slices.Clone(c.Records), func(r vcf.Record) bool { return !keeps(&r) })
		kept.Contigs = append(kept.Contigs, &vcf.Contig{Name: c.Name, Records: records})
	}
	return kept
}

// checkSweep holds every cut-off to the comparison of the filtered query, and returns how
// many lines the sweep reported and how many the comparisons had. Records that some
// cut-off refuses are taken out, once the sweep has been seen to refuse too.
func checkSweep(t *testing.T, truth *Truth, query *vcf.File, cutoffs int, keptBy func(*vcf.Record) int) (redone, all int) {
	t.Helper()
	var mu sync.Mutex
	changes := make([]lineCounts, cutoffs)
	for i := range changes {
		changes[i] = lineCounts{}
	}
	sweepErr := truth.Sweep(t.Context(), query, cutoffs, keptBy, func(cutoff int, removed, added ga4gh.Contig) error {
		mu.Lock()
		defer mu.Unlock()
		changes[cutoff].add(removed, -1)
		changes[cutoff].add(added, 1)
		redone += len(added.Lines)
		return nil
	})
	swept := lineCounts{}
	for cutoff := range cutoffs {
		want := lineCounts{}
		kept := keeping(query, func(r *vcf.Record) bool { return cutoff < keptBy(r) })
		_, err := truth.Compare(t.Context(), kept, classify.Counted, func(_ int, c ga4gh.Contig) error {
			mu.Lock()
			defer mu.Unlock()
			want.add(c, 1)
			all += len(c.Lines)
			return nil
		})
		if err != nil {
			if sweepErr == nil {
				t.Fatalf("the sweep passed, but cut-off %d is refused: %v", cutoff, err)
			}
			found := regexp.MustCompile(regexp.QuoteMeta(query.Name) + ` line (\d+)`).FindStringSubmatch(err.Error())
			if found == nil {
				return 0, 0
			}
			return checkSweep(t, truth, keeping(query, func(r *vcf.Record) bool { return strconv.Itoa(int(r.Line)) != found[1] }), cutoffs, keptBy)
		}
		for line, change := range changes[cutoff] {
			swept[line] += change
		}
		for line, count := range swept {
			want[line] -= count
		}
		for line, missing := range want {
			if missing != 0 && sweepErr == nil {
				t.Fatalf("cut-off %d has this line %d times, want %d: %+v", cutoff, swept[line], swept[line]+missing, line)
			}
		}
	}
	if sweepErr != nil {
		t.Fatalf("every cut-off passes, but the sweep is refused: %v", sweepErr)
	}
	return redone, all
}

// atRandom returns a keptBy under which some records are in no cut-off, and some in all.
func atRandom(seed uint64, cutoffs int) func(*vcf.Record) int {
	return func(r *vcf.Record) int { return rand.New(rand.NewPCG(seed, uint64(r.Line))).IntN(cutoffs + 1) }
}

func generated(t testing.TB, o synth.Options) (*Truth, *vcf.File) {
	t.Helper()
	round, err := synth.Write(t.TempDir(), o)
	if err != nil {
		t.Fatal(err)
	}
	truth := prepare(t, corpus.Case{Reference: round.Reference, Truth: round.Truth, Confident: round.Confident})
	return truth, readVCF(t, round.Queries[0], QueryOptions(""))
}

func TestEveryCutoffEqualsTheFilteredQueryOnHostileRounds(t *testing.T) {
	const cutoffs = 8
	for seed := range *sweepSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			o := synth.Hostile(seed, 2000)
			// Sparse rounds have the most gaps to cut at. A tangle takes seconds, and
			// the edge cases have some.
			o.Density, o.Tangles = min(o.Density, 2), 0
			truth, query := generated(t, o)
			checkSweep(t, truth, query, cutoffs, atRandom(seed, cutoffs))
		})
	}
}

func TestEveryCutoffEqualsTheFilteredQueryOnEdgeCases(t *testing.T) {
	const cutoffs = 6
	for _, c := range corpus.Edges(t) {
		if c.AnnotatedVCF == "" || strings.HasPrefix(c.Name, "too-complex-") { // Those take seconds, and "too-complex" stands for them.
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			keptBy := atRandom(1, cutoffs-2)
			checkSweep(t, prepare(t, c), readVCF(t, c.Query, QueryOptions("")), cutoffs, func(r *vcf.Record) int { return 1 + keptBy(r) })
		})
	}
}

// ties returns a truth and a query of many short contigs. Each has a few loci, far apart,
// at which both sides make small edits in a repeat. Such edits can be matched in several
// equally good ways, among which vcfeval chooses by what it matched at an earlier locus.
func ties(t *testing.T, random *rand.Rand) (*Truth, *vcf.File) {
	const contigs, loci, spacing = 150, 4, 400
	reference := &fasta.Reference{Sequences: map[string]*fasta.Sequence{}}
	files := [2]*vcf.File{{Name: "truth"}, {Name: "query"}}
	bases := strings.Repeat(strings.Repeat("G", spacing-12)+"AAAACACACAAT", loci+1)
	line := int32(0)
	for number := range contigs {
		name := fmt.Sprint("c", number)
		reference.Names, reference.Sequences[name] = append(reference.Names, name), fasta.NewSequence([]byte(bases))
		for _, file := range files {
			c := &vcf.Contig{Name: name}
			for range 3 * loci {
				pos := (1+random.IntN(loci))*spacing - 13 + random.IntN(4)
				short, long := bases[pos:pos+1], bases[pos:pos+2]
				alleles := [][2]string{{short, short + "A"}, {short, short + "AA"}, {long, short}}[random.IntN(3)]
				gt := vcf.GT(false, random.IntN(2), 1)
				line++
				c.Records = append(c.Records, vcf.Record{Pos: int32(pos), Ref: alleles[0], Alt: alleles[1], GT: gt, Line: line})
			}
			vcf.Sort(c.Records)
			file.Contigs = append(file.Contigs, c)
		}
	}
	truth, err := Prepare(t.Context(), Benchmark{Reference: reference, Truth: files[0]})
	if err != nil {
		t.Fatal(err)
	}
	return truth, files[1]
}

func TestEveryCutoffBreaksTiesAsTheFilteredQueryDoes(t *testing.T) {
	const cutoffs = 6
	truth, query := ties(t, rand.New(rand.NewPCG(1, 1)))
	if _, all := checkSweep(t, truth, query, cutoffs, atRandom(1, cutoffs)); all == 0 {
		t.Fatal("the query was refused")
	}
}

func TestASweepRedoesFewLines(t *testing.T) {
	const cutoffs = 30
	o := synth.Human()
	o.Length, o.Planted = 500_000, 10
	truth, query := generated(t, o)
	if redone, all := checkSweep(t, truth, query, cutoffs, atRandom(1, cutoffs)); redone == 0 || redone > all/5 {
		t.Errorf("the sweep reported %d lines, where the comparisons had %d", redone, all)
	}
}

func BenchmarkSweep(b *testing.B) {
	const cutoffs = 100
	o := synth.Human()
	o.Length, o.Density, o.Planted = 15_000_000, 1.6, 600
	truth, query := generated(b, o)
	for b.Loop() {
		keptBy := func(r *vcf.Record) int { return 1 + int(r.Qual)*cutoffs/2000 }
		if err := truth.Sweep(b.Context(), query, cutoffs, keptBy, func(int, ga4gh.Contig, ga4gh.Contig) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
