package compare

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

func TestNotesTellWhatHappyLosesOrFailsOn(t *testing.T) {
	const header = `##fileformat=VCFv4.2
##INFO=<ID=END,Number=1,Type=Integer,Description="Last base">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
#CHROM	POS	ID	REF	ALT	QUAL	FILTER	INFO	FORMAT	S
`
	write := func(content string) string {
		path := filepath.Join(t.TempDir(), "input")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	truth := prepare(t, corpus.Case{
		Reference: write(">X\nGATTACAGATTACA\n"),
		Truth:     write(header + "X\t2\t.\tA\tG\tinf\t.\t.\tGT\t1\ndecoy\t2\t.\tA\tG\t9\t.\t.\tGT\t0/1\n"),
	})
	query := readVCF(t, write(header+"X\t2\t.\tA\tG\tInfinity\t.\t.\tGT\t1\nX\t9\t.\tA\tG\t9\t.\tEND=.\tGT\t1\n"), QueryOptions(""))
	got, err := truth.Compare(t.Context(), query, classify.Full, func(int, ga4gh.Contig) error { return nil })
	want := Notes{
		{Unassessed, TruthInput, "contig_not_in_reference"}:     1,
		{Departure, TruthInput, "male_contig_not_in_reference"}: 1,
		{Unassessed, QueryInput, "end_not_a_position"}:          1,
		{Departure, QueryInput, "infinite_qual"}:                1,
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}
