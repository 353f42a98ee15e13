package normalize

import (
	"testing"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// vcfeval refuses such a call, but xcmp gives it a line.
func TestACallThatEqualsTheReferenceIsTrimmedButNotShifted(t *testing.T) {
	c := Contig{Reference: fasta.NewSequence([]byte("GATTTTTTC"))}
	result, err := c.Normalize(t.Context(), []vcf.Record{{Pos: 5, Ref: "TT", Alt: "TT", GT: vcf.GT(false, 0, 1)}})
	if got := result.Records; err != nil || len(got) != 1 || got[0].Pos != 6 || got[0].Ref != "T" || got[0].Alt != "T" {
		t.Errorf("got %+v and %v, want T>T at 6", got, err)
	}
}
