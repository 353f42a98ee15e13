package normalize

import (
	"slices"
	"testing"

	"github.com/truthscore/truthscore/internal/format/vcf"
)

// Shifting has put the call of the later line first, and both blocks have written both.
func TestSpilledRecordsFollowTheirTwins(t *testing.T) {
	insertion, deletion := vcf.Record{Pos: 5, Ref: "G", Alt: "GTA", Line: 2}, vcf.Record{Pos: 5, Ref: "GTA", Alt: "G", Line: 1}
	got := joinBlocks([][]vcf.Record{{insertion, deletion}, {insertion, deletion}})
	if want := []vcf.Record{insertion, insertion, deletion, deletion}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
