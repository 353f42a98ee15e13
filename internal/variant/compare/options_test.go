package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

func TestScoresKeepSixDigits(t *testing.T) {
	for score, want := range map[float32]float32{
		50.25: 50.25, 12345.678: 12345.7, 1972.625: 1972.63, -0.1015625: -0.101563, 1234565: 1.23456e6, 1.234567e-7: 1.23457e-7,
	} {
		if got := sixDigits(score); got != want {
			t.Errorf("%v became %v, want %v", score, got, want)
		}
	}
}

func TestLocations(t *testing.T) {
	names := []string{"chr1", "HLA-A*01:01"}
	for list, want := range map[string]string{
		"chr1":                     fmt.Sprint("map[chr1:[{0 ", math.MaxInt32, "}]] 0"),
		"chr1:5,chr1:7-9,chr2":     "map[chr1:[{4 5} {6 9}]] 1",
		"chr1:7-":                  fmt.Sprint("map[chr1:[{6 ", math.MaxInt32, "}]] 0"),
		"HLA-A*01:01":              fmt.Sprint("map[HLA-A*01:01:[{0 ", math.MaxInt32, "}]] 0"),
		"HLA-A*01:01:3-4":          "map[HLA-A*01:01:[{2 4}]] 0",
		"chr1:1-5,000":             "refused",
		"chr1:1k-2k,chr1":          "refused",
		"chr1:9-7":                 "refused",
		"1":                        "refused",
		"chr1:99999999999999999-1": "refused",
	} {
		intervals, unknown, err := ParseLocations(strings.Split(list, ","), names)
		got := fmt.Sprint(intervals, " ", unknown)
		if fault.ReasonOf(err) == fault.InvalidRegion {
			got = "refused"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", list, got, want)
		}
	}
}

func FuzzLocations(f *testing.F) {
	f.Add("chr1:5,chr1:7-9,chr1:3-")
	f.Fuzz(func(t *testing.T, list string) {
		intervals, _, _ := ParseLocations(strings.Split(list, ","), []string{"chr1"})
		if slices.ContainsFunc(intervals["chr1"], func(i bed.Interval) bool { return i.Start >= i.End }) {
			t.Errorf("%q gave %v", list, intervals)
		}
	})
}

// inlineVCF reads records whose columns are POS, REF, ALT, QUAL, INFO, FORMAT and the sample.
func inlineVCF(t *testing.T, options vcf.Options, records ...string) *vcf.File {
	t.Helper()
	var content strings.Builder
	content.WriteString("##fileformat=VCFv4.2\n##FORMAT=<ID=GQ,Number=1,Type=Integer>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n")
	for _, record := range records {
		c := strings.Fields(record)
		fmt.Fprintf(&content, "c\t%s\t.\t%s\t%s\t%s\t.\t%s\t%s\t%s\n", c[0], c[1], c[2], c[3], c[4], c[5], c[6])
	}
	file, err := vcf.Read(t.Context(), corpus.Text(t, "inline.vcf", []byte(content.String())), options)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAMergedCallTakesItsScoreAndLinesFromBothRecords(t *testing.T) {
	for name, want := range map[string]float32{"QUAL": 30, "DP": 9, "GQ": 5, "INFO.A": 1, "INFO.B": 3} {
		score, _ := ParseScore(name, VCFEval)
		options := Options{Score: score}
		ref := &fasta.Reference{Names: []string{"c"}, Sequences: map[string]*fasta.Sequence{"c": fasta.NewSequence([]byte("ACGTACGTAC"))}}
		truth, err := Survey(Benchmark{Reference: ref, Truth: inlineVCF(t, options.ReadTruth(""), "5 A C,G . . GT 1/2"), Options: options})
		if err != nil {
			t.Fatal(err)
		}
		query := inlineVCF(t, options.ReadQuery(""), "5 A C 20 A=1 GT:GQ:DP 0/1:5:8", "5 A G 30 A=2;B=3 GT:GQ:DP 0/1:6:9")
		var lines []ga4gh.Line
		_, err = truth.Compare(t.Context(), query, classify.Full, func(_ int, c ga4gh.Contig) error {
			lines = slices.Clone(c.Lines)
			return nil
		})
		if err != nil || len(lines) != 1 || lines[0].Query.Qual != want || lines[0].QueryLines != [2]int32{4, 5} {
			t.Errorf("%s: got %+v, %v; want the score %v from lines 4 and 5", name, lines, err, want)
		}
	}
}

func TestASurveyedTruthOfPackedRecordsDecidesAsAPreparedOne(t *testing.T) {
	for _, c := range corpus.Rounds(t, corpus.Path(t, "testdata/vcf/generated")) {
		if !strings.HasPrefix(c.Name, "three-contigs/") {
			continue
		}
		truth, err := Survey(benchmarkOf(t, c, vcf.Options{Packed: true}))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(decide(t, prepare(t, c), c.Query), decide(t, truth, c.Query), cmp.AllowUnexported(vcf.Genotype{})); diff != "" {
			t.Errorf("%s (-prepared +surveyed):\n%s", c.Name, diff)
		}
	}
}
