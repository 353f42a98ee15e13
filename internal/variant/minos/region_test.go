package minos

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

func TestParseRegion(t *testing.T) {
	for text, want := range map[string]Region{
		"chr20:10,000,000-15000000": {"chr20", 10_000_000, 15_000_000},
		"HLA-A*01:01:0-5":           {"HLA-A*01:01", 0, 5},
	} {
		if got, err := ParseRegion(text); err != nil || *got != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"chr20", ":1-2", "chr20:5-5", "chr20:1-", "chr20:+1-5", "chr20:1-1e6", "chr20:1-1000000002", strings.Repeat("c", 97) + ":1-2"} {
		if _, err := ParseRegion(text); fault.ReasonOf(err) != fault.InvalidRegion {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestConfidentIntervals(t *testing.T) {
	region := &Region{"chr1", 100, 200}
	plain := &vcf.File{Contigs: []*vcf.Contig{{Name: "chr1"}}}
	planted := &vcf.File{Contigs: []*vcf.Contig{{Name: "chr1", Marked: []vcf.Record{{Pos: 112, Ref: "A"}, {Pos: 10, Ref: "AC"}, {Pos: 214, Ref: "A"}}}}}
	file := &bed.File{Intervals: map[string][]bed.Interval{"chr1": {{Start: 0, End: 100}, {Start: 50, End: 101}, {Start: 200, End: 300}}}}
	for _, c := range []struct {
		region         *Region
		truth          *vcf.File
		mutations, bed bool
		want           string
	}{
		{region, planted, true, true, "region [{99 200}]"},
		{nil, planted, true, true, "planted [{0 163} {164 265}]"},
		{region, plain, false, true, "bed [{50 101}]"},
		{nil, plain, true, true, "bed [{0 100} {50 101} {200 300}]"},
		{region, plain, false, false, "none []"},
	} {
		source := ChooseConfident(c.region, c.truth, c.mutations, c.bed)
		if diff := cmp.Diff(c.want, fmt.Sprintf("%s %v", source, source.Intervals(c.region, c.truth, file)["chr1"])); diff != "" {
			t.Error(diff)
		}
	}
}

func FuzzParseRegion(f *testing.F) {
	f.Add("chr20:1,000-2000")
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := ParseRegion(text); err == nil && r != nil && (r.Contig == "" || r.Start < 0 || r.End < r.Start) {
			t.Errorf("%q gave %+v", text, r)
		}
	})
}
