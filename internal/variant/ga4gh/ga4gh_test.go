package ga4gh_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

const sample = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tTRUTH\tQUERY\n" +
	"chr1\t5\t.\tA\tC,AT\t.\tb;a\tBS=5,6;Regions=CONF\tGT:BD:BK:QQ:BI:BVT:BLT\t1|2:FN:am:.:i1_5,tv:INDEL:hetalt\t0/1:FP:am:7.5:tv:SNP:het\n"

// hap.py's summary follows from its annotated VCF, so each checks the other.
func TestSummaryOfHappysLinesIsHappysSummary(t *testing.T) {
	for _, c := range corpus.Edges(t) {
		if c.AnnotatedVCF == "" {
			continue
		}
		var counts ga4gh.Counts
		for _, contig := range corpus.Lines(t, corpus.Read(t, c.AnnotatedVCF)) {
			counts.Count(contig.Lines)
		}
		want := corpus.Read(t, c.Summary)
		if diff := cmp.Diff(string(want), string(counts.Summary().CSV())); diff != "" {
			t.Errorf("%s: %s", c.Name, diff)
		}
		if read, err := ga4gh.ReadSummary(corpus.Text(t, c.Summary, want)); err != nil || !bytes.Equal(read.CSV(), want) {
			t.Errorf("%s: the summary changed when read and written: %v", c.Name, err)
		}
	}
}

func TestDiffSeesDecisionsAndNothingElse(t *testing.T) {
	_, row, _ := strings.Cut(sample, "\n")
	for other, want := range map[string]int{
		strings.NewReplacer("b;a", "a;b", "BS=5", "BS=9", "7.5", "8").Replace(sample): 0,
		strings.Replace(sample, "FP:am", "FP:lm", 1):                                  2,
		strings.Replace(sample, "1|2", "1/2", 1):                                      2,
		sample + row:                                                                  1,
	} {
		if got := ga4gh.Diff(corpus.Lines(t, []byte(sample)), corpus.Lines(t, []byte(other))); len(got) != want {
			t.Errorf("got %v, want %d differences", got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add(string(ga4gh.Summary{{Type: ga4gh.SNP, Recall: 0.5}}.CSV()))
	f.Fuzz(func(t *testing.T, content string) {
		file, err := text.FromBytes("out", []byte(content))
		if err != nil {
			return
		}
		contigs, linesErr := ga4gh.ReadVCF(file)
		summary, summaryErr := ga4gh.ReadSummary(file)
		for _, err := range []error{linesErr, summaryErr} {
			if err != nil && fault.ReasonOf(err) == fault.Internal {
				t.Fatal(err)
			}
		}
		if len(ga4gh.Diff(contigs, contigs)) > 0 || len(summary.CSV()) == 0 {
			t.Error("what was read cannot be used")
		}
	})
}
