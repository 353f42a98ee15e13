package vcf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/format/vcf"
)

func TestValuesAreFoundByLine(t *testing.T) {
	content := header + "c¦9¦.¦A¦C¦7.5¦.¦MDP=1;DP=3¦GT:DP:AD¦0/1:4:1,3\n" + "c¦5¦.¦A¦C¦.¦.¦.¦GT:AD:DP¦0/1:.\n" + "c¦7¦.¦A¦C¦-1¦.¦DP=.¦GT:DP¦0/1:0\n"
	for name, want := range map[string]string{
		"qual": "none -1 7.5, 0", "INFO/DP": "none none 3, 0", "FMT/DP": "missing 0 4, 0", "FORMAT/AD": "none none none, 1", "INFO/P": "none none none, 0",
	} {
		field, err := vcf.ParseField(name)
		if err != nil {
			t.Fatal(err)
		}
		file, _ := read(t, content, vcf.Options{Value: &field})
		var got []string
		for _, r := range file.Contigs[0].Records {
			value, ok := file.Values.At(r.Line)
			switch {
			case ok:
				got = append(got, fmt.Sprint(value))
			case file.Values.IsMissingInteger(r.Line):
				got = append(got, "missing")
			default:
				got = append(got, "none")
			}
		}
		if got := fmt.Sprint(strings.Join(got, " "), ", ", file.Values.NotNumbers); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	for _, name := range []string{"", "DP", "INFO/", "ID/x"} {
		if field, err := vcf.ParseField(name); err == nil {
			t.Errorf("%q was read as %v", name, field)
		}
	}
}

func TestEvidence(t *testing.T) {
	file, _ := read(t, header+"c¦9¦.¦AT¦A¦7.5¦.¦DP=3¦GT:GQ:AD¦0/1:40:.,3\n", vcf.Options{Evidence: true})
	e := file.Evidence.At(file.Contigs[0].Records[0].Line)
	if got := fmt.Sprintln(e.Record.Pos, e.Record.Ref, e.Qual, e.DP, e.GQ, e.AD); got != "8 AT 7.5 3 40 [-1 3]\n" || file.Evidence.At(1) != nil {
		t.Error(got)
	}
}

func TestPackedRecordsUnpackAsTheyWere(t *testing.T) {
	var unsorted strings.Builder
	for i := range 100 {
		fmt.Fprintf(&unsorted, "b¦%d¦.¦A¦C¦.¦f%d¦.¦GT¦0/1/1\n", i+1, i)
	}
	content := longFile(5) + strings.ReplaceAll(first+second+third, "chr1", "a") + unsorted.String()
	want, _ := read(t, content, vcf.Options{Qualities: true})
	got, _ := read(t, content, vcf.Options{Qualities: true, Packed: true})
	for i, c := range got.Contigs {
		if c.Records != nil || c.Len() != len(want.Contigs[i].Records) || fmt.Sprint(c.Unpack()) != fmt.Sprint(want.Contigs[i].Records) {
			t.Errorf("%s differs", c.Name)
		}
	}
}

func TestRunsAreMeasuredAcrossBlocks(t *testing.T) {
	run := func(length int) string { return strings.Repeat(second, length) }
	file, _ := read(t, header+run(9_000)+first+run(20_000)+first+run(7), vcf.Options{CallsOnly: true})
	if diff := cmp.Diff(vcf.Runs{First: 9_000, Longest: 20_000, Last: 7, HasCall: true}, file.Contigs[0].Runs); diff != "" {
		t.Error(diff)
	}
}
