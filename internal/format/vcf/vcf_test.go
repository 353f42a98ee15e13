package vcf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// Tests write ¦ for a tab.
const (
	header = `##fileformat=VCFv4.2
##INFO=<ID=END,Number=1,Type=Integer,Description="End">
##INFO=<ID=DP,Number=1,Type=Integer,Description="Depth">
##FILTER=<ID=low,Description="Low">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Depth">
##FORMAT=<ID=FT,Number=1,Type=String,Description="Filter">
#CHROM¦POS¦ID¦REF¦ALT¦QUAL¦FILTER¦INFO¦FORMAT¦S
`
	first  = "chr1¦5¦.¦A¦C,GT¦7.5¦PASS¦DP=3¦GT:DP¦1|2:9\n"
	second = "chr1¦9¦.¦AC¦.¦.¦.¦DP=1;END=20¦GT¦0/0\n"
	third  = "chr2¦1¦.¦G¦<DEL>¦.¦PASS¦.¦GT:FT¦./1:low\n"
	clean  = header + first + second + third
)

var cleanRecords = []string{"chr1 4-5 A>C,GT PASS 1|2", "chr1 8-20 AC>  0/0", "chr2 0-1 G><DEL> PASS ./1"}

func read(t *testing.T, content string, options vcf.Options) (*vcf.File, error) {
	f, err := text.FromBytes("in.vcf", []byte(strings.ReplaceAll(content, "¦", "\t")))
	if err != nil {
		return nil, err
	}
	return vcf.Read(t.Context(), f, options)
}

func check(t *testing.T, content string, options vcf.Options, want ...string) *vcf.File {
	t.Helper()
	file, err := read(t, content, options)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range file.Contigs {
		for _, r := range c.Records {
			got = append(got, fmt.Sprintf("%s %d-%d %s>%s %s %v", c.Name, r.Pos, r.SpanEnd(), r.Ref, r.Alt, r.Filter, r.GT))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	return file
}

func TestUntidyFilesReadAsTheCleanOne(t *testing.T) {
	edited := func(from, to string) string { return strings.Replace(clean, from, to, 1) }
	for name, c := range map[string]struct {
		content string
		want    vcf.Oddities
	}{
		"clean":               {clean, vcf.Oddities{}},
		"CRLF":                {strings.ReplaceAll(clean, "\n", "\r\n"), vcf.Oddities{}},
		"no last line end":    {strings.TrimSpace(clean), vcf.Oddities{}},
		"trailing tabs":       {strings.ReplaceAll(clean, "\n", "¦¦\n"), vcf.Oddities{vcf.StrayLine: 1}},
		"BOM":                 {"\uFEFF" + clean, vcf.Oddities{vcf.ByteOrderMark: 1}},
		"blank lines":         {"\n" + header + first + "\n" + second + third + "¦¦\n", vcf.Oddities{vcf.BlankLine: 3}},
		"unsorted":            {header + second + first + third, vcf.Oddities{vcf.Unsorted: 1}},
		"interleaved":         {header + first + third + second, vcf.Oddities{vcf.Unsorted: 1}},
		"header again":        {header + first + header + second + third, vcf.Oddities{vcf.StrayLine: 8}},
		"odd header lines":    {edited("##FILTER", "##x=<a=<b>,c=\"\xff\">\n##INFO=<\n##FILTER"), vcf.Oddities{vcf.OddDeclaration: 1}},
		"wrong Number":        {edited("ID=END,Number=1", "ID=END,Number=A"), vcf.Oddities{}},
		"undeclared key":      {edited("DP=3", "SVEND=7;DP=3"), vcf.Oddities{vcf.UndeclaredKey: 1}},
		"repeated INFO key":   {edited("DP=3", "DP=3;DP=4"), vcf.Oddities{vcf.RepeatedInfoKey: 1}},
		"float in Integer":    {edited("1|2:9", "1|2:9.5"), vcf.Oddities{vcf.TextInInteger: 1, vcf.StopsHtslib: 1}},
		"leading phase marks": {strings.NewReplacer("1|2", "|1|2", "./1", "/./1").Replace(clean), vcf.Oddities{vcf.LeadingPhase: 2, vcf.StopsHtslib: 1}},
		"spaces in FILTER":    {edited("<DEL>¦.¦PASS", "<DEL>¦.¦ PASS "), vcf.Oddities{vcf.StraySpace: 1}},
		"space after GT":      {edited("0/0", "0/0 "), vcf.Oddities{vcf.StraySpace: 1}},
		"telomere":            {header + "chr1¦0¦.¦N¦.[chr2:5[¦.¦.¦.¦GT¦0/1\n" + first + second + third, vcf.Oddities{vcf.AtTelomere: 1}},
		"lower-case words":    {strings.NewReplacer("PASS", "pass", "#CHROM", "#chrom").Replace(clean), vcf.Oddities{vcf.UndeclaredKey: 2, vcf.StrayLine: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := check(t, c.content, vcf.Options{}, cleanRecords...).Oddities; got != c.want {
				t.Errorf("oddities: %+v", got)
			}
		})
	}
}

func TestOptions(t *testing.T) {
	if file := check(t, clean, vcf.Options{CallsOnly: true, SampleFilters: true}, cleanRecords[0], "chr2 0-1 G><DEL> PASS;;low ./1"); file.NoAlt != 1 {
		t.Errorf("NoAlt = %d", file.NoAlt)
	}
	window := &vcf.Window{OnContig: func(name string) bool { return name == "chr1" }, Start: 19, End: 30}
	if file := check(t, clean, vcf.Options{Window: window, Mark: "DP"}, cleanRecords[1]); len(file.Contigs[0].Marked) != 1 {
		t.Errorf("Marked = %v", file.Contigs[0].Marked)
	}
	two := strings.Replace(header, "¦S\n", "¦S¦T\n", 1) + "chr1¦5¦.¦A¦C¦.¦.¦.¦GT¦0/1¦1/1\n"
	check(t, two, vcf.Options{Sample: "T"}, "chr1 4-5 A>C  1/1")
	check(t, two, vcf.Options{SitesOnly: true}, "chr1 4-5 A>C  <nil>")
	if _, err := read(t, two, vcf.Options{}); fault.ReasonOf(err) != fault.AmbiguousSample || !strings.Contains(err.Error(), `"S" "T"`) {
		t.Errorf("two samples: %v", err)
	}
}

func TestValidRecordsThatHtslibStumblesOver(t *testing.T) {
	query := vcf.Options{CallsOnly: true, SampleFilters: true, Sample: "T"}
	two := strings.Replace(header, "¦S\n", "¦S¦T\n", 1)
	for name, c := range map[string]struct {
		content string
		want    []string
	}{
		"FT as a dot":           {header + "c¦5¦.¦A¦C¦.¦PASS¦.¦GT:FT¦0/1:.\n", []string{"c 4-5 A>C PASS 0/1"}},
		"FT left off":           {header + "c¦5¦.¦A¦C¦.¦PASS¦.¦GT:FT¦0/1\n", []string{"c 4-5 A>C PASS 0/1"}},
		"a quote in an ALT":     {header + `c¦5¦.¦A¦<a"é>¦.¦.¦.¦GT¦0/1` + "\n", []string{`c 4-5 A><a"é>  0/1`}},
		"a call of no variant":  {header + "c¦5¦.¦A¦.¦.¦.¦.¦GT¦0|1\n", nil},
		"an empty sample":       {header + "c¦5¦.¦A¦C¦.¦.¦.¦DP¦\n", nil},
		"an empty GT":           {header + "c¦5¦.¦A¦C¦.¦.¦.¦GT:DP¦:3\n", nil},
		"the last one empty":    {two + "c¦5¦.¦A¦C¦.¦.¦.¦GT¦0/1¦\r\n", nil},
		"the one before, empty": {two + "c¦5¦.¦A¦C¦.¦.¦.¦GT¦¦1/1\n", []string{"c 4-5 A>C  1/1"}},
	} {
		t.Run(name, func(t *testing.T) { check(t, c.content, query, c.want...) })
	}
	check(t, two+"c¦5¦.¦A¦C¦.¦.¦.¦GT¦0/1¦\n", vcf.Options{Sample: "S"}, "c 4-5 A>C  0/1")
}

func TestBadFilesAreRefusedWithPlaceAndCause(t *testing.T) {
	record := func(from, to string) string { return header + strings.Replace(first, from, to, 1) }
	for says, content := range map[string]string{
		"in.vcf is empty":                        "\n",
		"HTML":                                   "<!DOCTYPE html>\n<title>404</title>",
		"ends within its header":                 "BCF\x02\x02",
		"line 1: a VCF opens with ##fileformat":  "my calls\n" + clean,
		"lone carriage return":                   strings.ReplaceAll(clean, "\n", "\r"),
		"ends before its #CHROM":                 header[:100],
		"line 8: the columns must open with":     strings.ReplaceAll(clean, "¦", " "),
		"no sample column":                       strings.Replace(header, "¦FORMAT¦S", "", 1),
		`line 9: POS "5e3"`:                      record("5", "5e3"),
		`line 9: POS "99999999999"`:              record("5", "99999999999"),
		`line 9: CHROM "chr1 "`:                  record("chr1", "chr1 "),
		`line 9: REF ""`:                         record("A", ""),
		`line 9: ALT "\"C,GT\""`:                 record("C,GT", `"C,GT"`),
		`line 9: GT "A/G"`:                       record("1|2", "A/G"),
		`line 9: GT "1-Jan"`:                     record("1|2", "1-Jan"),
		"line 9: GT 1|3 names ALT 3":             record("1|2", "1|3"),
		"line 9: 9 tab-separated columns":        record("¦1|2:9", ""),
		"line 9: 11 tab-separated columns":       record("1|2:9", "1|2:9¦0/1"),
		"line 9: the file ends in the middle of": record("|2:9\n", ""),
		"line 17: a second #CHROM":               header + first + strings.Replace(header, "¦S\n", "¦T\n", 1),
		`line 30009: POS "x"`:                    header + strings.Repeat(first, 30_000) + "chr1¦x¦.\n" + strings.Repeat("also bad\n", 30_000),
	} {
		if _, err := read(t, content, vcf.Options{}); fault.ReasonOf(err) != fault.MalformedFile || !strings.Contains(err.Error(), says) {
			t.Errorf("want %s, got %v", says, err)
		}
	}
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	for number, start := range map[int]string{2: "##fileformat=VCFv4.2\n##", 10: header + first} {
		_, err := read(t, start+strings.Repeat("x", text.MaxLine+1), vcf.Options{})
		if fault.ReasonOf(err) != fault.LimitExceeded || !strings.Contains(err.Error(), fmt.Sprintf("line %d:", number)) {
			t.Errorf("got %v", err)
		}
	}
}

func TestReadingAllocatesPerRunNotPerRecord(t *testing.T) {
	const records = 20_000
	content := header + strings.Repeat(first, records)
	if allocations := testing.AllocsPerRun(1, func() { _, _ = read(t, content, vcf.Options{}) }); allocations > records/20 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(strings.ReplaceAll(clean, "¦", "\t"), true)
	f.Fuzz(func(t *testing.T, content string, asQuery bool) {
		file, err := read(t, content, vcf.Options{CallsOnly: asQuery, SampleFilters: asQuery, Sample: "S", Mark: "D"})
		if err != nil {
			if fault.ReasonOf(err) == fault.Internal {
				t.Fatal(err)
			}
			return
		}
		for _, c := range file.Contigs {
			for i, r := range c.Records {
				alts := vcf.AppendAlts(nil, r.Alt)
				if r.Ref == "" || slices.Contains(alts, "") || r.GT != nil && r.GT.Highest() > len(alts) || i > 0 && r.Pos < c.Records[i-1].Pos {
					t.Errorf("unsound record %+v", r)
				}
			}
		}
	})
}
