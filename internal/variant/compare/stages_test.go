package compare

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

func readVCF(t testing.TB, path string, options vcf.Options) *vcf.File {
	t.Helper()
	file, err := vcf.Read(t.Context(), corpus.Text(t, path, corpus.Read(t, path)), options)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func benchmarkOf(t testing.TB, c corpus.Case, readTruth vcf.Options) Benchmark {
	t.Helper()
	ref, err := fasta.Open(c.Reference, corpus.Read(t, c.Reference), nil, func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	b := Benchmark{Reference: ref, Truth: readVCF(t, c.Truth, readTruth)}
	AdoptPrefix(b.Truth, IsPrefixed(ref.Names))
	if c.Confident != "" {
		intervals, err := bed.Read(corpus.Text(t, c.Confident, corpus.Read(t, c.Confident)))
		if err != nil {
			t.Fatal(err)
		}
		b.Confident = intervals.Intervals
	}
	return b
}

func prepare(t testing.TB, c corpus.Case) *Truth {
	t.Helper()
	truth, err := Prepare(t.Context(), benchmarkOf(t, c, TruthOptions("")))
	if err != nil {
		t.Fatal(err)
	}
	return truth
}

func decide(t testing.TB, truth *Truth, query string) []ga4gh.Contig {
	t.Helper()
	contigs := make([]ga4gh.Contig, len(truth.contigs))
	_, err := truth.Compare(t.Context(), readVCF(t, query, QueryOptions("")), classify.Full, func(i int, c ga4gh.Contig) error {
		contigs[i] = ga4gh.Contig{Name: c.Name, Lines: slices.Clone(c.Lines)}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return contigs
}

func TestQueryIsRewrittenAsByHappy(t *testing.T) {
	spell := func(records []vcf.Record) (lines []string) {
		for _, r := range records {
			lines = append(lines, fmt.Sprintln(r.Pos+1, r.Ref, r.Alt, r.Filter, r.GT))
		}
		return lines
	}
	for _, c := range corpus.Edges(t) {
		if c.PreprocessedQuery == "" {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			truth, query := prepare(t, c), readVCF(t, c.Query, QueryOptions(""))
			AdoptPrefix(query, truth.prefixed)
			got, want := map[string][]string{}, map[string][]string{}
			for _, contig := range readVCF(t, c.PreprocessedQuery, vcf.Options{}).Contigs {
				want[contig.Name] = spell(contig.Records)
			}
			for _, contig := range query.Contigs {
				if compared := truth.byName[contig.Name]; compared != nil {
					result, err := truth.normalizer(compared).Normalize(t.Context(), contig.Records)
					if err != nil {
						t.Fatal(err)
					}
					if len(result.Records) > 0 {
						got[contig.Name] = spell(result.Records)
					}
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-hap.py +ours)\n%s", diff)
			}
		})
	}
}

// Beyond the decisions, this holds the order of lines, their superloci, which show
// the search's sync points, and the qualities of assessed calls.
func TestLinesAreThoseOfHappy(t *testing.T) {
	spell := func(contigs []ga4gh.Contig) (lines []string) {
		for _, c := range contigs {
			for _, l := range c.Lines {
				line := fmt.Appendln(nil, c.Name, l.Pos+1, l.Ref, l.Alt, l.Filter, l.Superlocus, l.Region)
				for _, s := range []ga4gh.Side{l.Truth, l.Query} {
					line = fmt.Appendln(line, s.GT, s.Decision, s.Match, s.Type, s.Zygosity, s.Tags)
					if s.Decision == ga4gh.TP || s.Decision == ga4gh.FP {
						line = fmt.Appendf(line, "%.6g", s.Qual)
					}
				}
				lines = append(lines, string(line))
			}
		}
		return lines
	}
	for _, c := range corpus.Edges(t) {
		if c.AnnotatedVCF == "" {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			want := spell(corpus.Lines(t, corpus.Read(t, c.AnnotatedVCF)))
			if diff := cmp.Diff(want, spell(decide(t, prepare(t, c), c.Query))); diff != "" {
				t.Errorf("(-hap.py +ours)\n%s", diff)
			}
		})
	}
}

func TestResultsDependOnNeitherThreadsNorEarlierQueries(t *testing.T) {
	cases := corpus.Rounds(t, corpus.Path(t, "testdata/vcf/generated"))
	c := cases[slices.IndexFunc(cases, func(c corpus.Case) bool { return c.Name == "three-contigs/q1" })]
	truth := prepare(t, c)
	want := decide(t, truth, c.Query)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, threads := range []int{1, 3, 16} {
		runtime.GOMAXPROCS(threads)
		decide(t, truth, c.Truth)
		if diff := cmp.Diff(want, decide(t, truth, c.Query), cmp.AllowUnexported(vcf.Genotype{})); diff != "" {
			t.Errorf("%d threads:\n%s", threads, diff)
		}
	}
}

func TestPrefixIsJudgedByHumanContigs(t *testing.T) {
	for _, c := range []struct {
		names []string
		want  bool
	}{
		{[]string{"chr1", "chrM", "MT"}, true},
		{[]string{"chr1", "2"}, false},
		{[]string{"chr23", "chr01", "chrMT", "chrUn"}, false},
		{[]string{"chr0", "M", "scaffold_1"}, true},
	} {
		if got := IsPrefixed(c.names); got != c.want {
			t.Errorf("IsPrefixed(%q) = %t", c.names, got)
		}
	}
}
