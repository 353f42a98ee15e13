package xcmp

import (
	"slices"
	"strings"
	"testing"
)

// The orders are those in which hap.py 0.3.15 wrote rounds with these blocks.
func TestFileOrder(t *testing.T) {
	for blocks, want := range map[string]string{
		"chr1 chrM chrX chrY": "chr1 chrX chrM chrY",
		"chr1 chr10 chr11 chr12 chr13 chr14 chr15 chr16 chr17 chr18 chr19 chr2 chr20 chr21 chr3 chr4 chr5 chr6 chr7 chr8 chr9 chrM chrX chrY": "" +
			"chr1 chr10 chr11 chr12 chr13 chr14 chr2 chr15 chr16 chr17 chr18 chr19 chr3 chr4 chr5 chr6 chr20 chr21 chr7 chr8 chr9 chrX chrM chrY",
	} {
		if got := FileOrder(strings.Fields(blocks)); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
