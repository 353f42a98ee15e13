package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const confidentCase = "testdata/vcf/edge/confident/"

func compareTo(prefix, flags string) []string {
	return append([]string{
		"compare", confidentCase + "truth.vcf", confidentCase + "query.vcf",
		"-r", confidentCase + "ref.fa", "-f", confidentCase + "confident.bed", "-o", prefix,
	}, strings.Fields(flags)...)
}

func TestCompareWritesHappysFilesWhateverHarmlessFlagsItGets(t *testing.T) {
	atRoot(t)
	summary := contentOf(t, confidentCase+"expected/summary.csv")
	var plain string
	for _, flags := range []string{
		"",
		"--threads 1 --engine-vcfeval-template ref.sdf --engine-vcfeval-path rtg --scratch-prefix s --keep-scratch --force-interactive",
		"--verbose --logfile log -V -X -L --write-vcf --write-counts --leftshift --decompose --adjust-conf-regions",
		"--no-roc --no-json --no-write-counts --roc-filter LowQ --roc-regions a --roc-regions b --roc-delta 2 --ci-alpha 0.05",
		"-t ga4gh -w 5 --xcmp-enumeration-threshold 2 --xcmp-expand-hapblocks 1 --unhappy --no-haplotype-comparison",
		"--gender auto --roc QUAL --preprocessing-window-size 10000 --scmp-distance=30 --lose-match-distance 30 --filters-only=",
	} {
		dir := t.TempDir()
		got := run(t, compareTo(filepath.Join(dir, "out"), "--engine vcfeval "+flags)...)
		if got.code != 0 || got.stdout != summary || contentOf(t, filepath.Join(dir, "out.summary.csv")) != summary {
			t.Fatalf("%q: got %+v", flags, got)
		}
		if diff := cmp.Diff([]string{"out.summary.csv", "out.vcf.gz", "out.vcf.gz.tbi"}, filesIn(t, dir)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", flags, diff)
		}
		if annotated := unpacked(t, filepath.Join(dir, "out.vcf.gz")); flags == "" {
			plain = annotated
		} else if annotated != plain {
			t.Errorf("%q changed the annotated VCF", flags)
		}
	}
}

func TestCompareRefusesWhatWouldChangeTheResult(t *testing.T) {
	atRoot(t)
	dir := t.TempDir()
	refused := map[string]string{
		"-l chr1": "--location changes", "-R r.bed": "--restrict-regions changes", "-T t.bed": "--target-regions changes",
		"-D": "--no-decompose changes", "--filters-only LowQ": "--filters-only changes", "--set-gt hom": "--set-gt changes",
		"--stratification s.tsv": "--stratification changes", "--stratification-region a:a.bed": "--stratification-region changes",
		"--gender male": "other than auto", "--roc GQ": "other than QUAL", "--preprocessing-window-size 5": "other than 10000",
		"--scmp-distance 5": "other than 30", "--lose-match-distance 5": "other than 30",
		"--engine xcmp": "--engine vcfeval", "--threads=-1": "positive", "--pass": "unknown flag", "-o " + dir + "/": "start of a file name",
	}
	for flag := range strings.FieldsSeq(`--pass-only --usefiltered-truth --filter-nonref --convert-gvcf-truth --convert-gvcf-query
		--convert-gvcf-to-vcf --no-leftshift --bcftools-norm --preprocess-truth --fixchr --no-fixchr --stratification-fixchr --somatic
		--no-adjust-conf-regions --output-vtc --preserve-info --bcf`) {
		refused[flag] = flag + " changes"
	}
	for flags, says := range refused {
		got := run(t, compareTo(filepath.Join(dir, "out"), "--engine vcfeval "+flags)...)
		if got.code != 2 || got.stdout != "" || !strings.Contains(got.stderr, says) {
			t.Errorf("%s: got %+v", flags, got)
		}
	}
	// To hap.py, no engine means xcmp, whatever our own variable says.
	t.Setenv("TRUTHSCORE_ENGINE", "vcfeval")
	if got := run(t, compareTo(filepath.Join(dir, "out"), "")...); got.code != 2 || len(filesIn(t, dir)) > 0 {
		t.Errorf("got %+v, and the files %v", got, filesIn(t, dir))
	}
}

func TestCompareLosesNothingWhenItFails(t *testing.T) {
	atRoot(t)
	dir := t.TempDir()
	query := put(t, filepath.Join(dir, "calls.vcf.gz"), "not a VCF\n")
	for prefix, code := range map[string]int{"calls": 2, "out": 1} {
		got := run(t, "compare", "demo/truth.vcf.gz", query, "-r", "demo/ref.fa.gz", "-o", filepath.Join(dir, prefix), "--engine=vcfeval")
		if got.code != code || got.stdout != "" || !strings.Contains(got.stderr, "calls.vcf.gz") {
			t.Errorf("%s: got %+v", prefix, got)
		}
	}
	if contentOf(t, query) != "not a VCF\n" || !slices.Equal(filesIn(t, dir), []string{"calls.vcf.gz"}) {
		t.Errorf("the folder was changed: %v", filesIn(t, dir))
	}
}

func TestCompareCanBeQuietAndReadsHGREF(t *testing.T) {
	atRoot(t)
	t.Setenv("HGREF", "demo/ref.fa.gz")
	prefix := filepath.Join(t.TempDir(), "out")
	got := run(t, "compare", "demo/truth.vcf.gz", careful, "-o", prefix, "--engine=vcfeval", "--quiet")
	if got.code != 0 || got.stdout != "" || !strings.HasPrefix(contentOf(t, prefix+".summary.csv"), "Type,Filter,") {
		t.Errorf("got %+v", got)
	}
}
