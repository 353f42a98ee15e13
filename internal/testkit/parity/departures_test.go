package parity

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/cli"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/testkit/need"
)

// In these files a single space stands for a tab, and an underscore for a space.
const (
	tidyHeader = `##fileformat=VCFv4.2
##FILTER=<ID=low,Description="Low">
##INFO=<ID=MQ,Number=1,Type=Float,Description="Quality">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Depth">
##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Depths">
##FORMAT=<ID=VF,Number=1,Type=Float,Description="Fraction">
##FORMAT=<ID=FT,Number=1,Type=String,Description="Filters">
#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT S
`
	firstCall  = "c 9 . T A 50 PASS . GT 0/1\n"
	middleCall = "c 21 . G A 50 PASS MQ=5 GT:DP 0/1:5\n"
	lastCall   = "c 40 . A C 50 PASS . GT 1/1\n"
	tidyVCF    = tidyHeader + firstCall + middleCall + lastCall
)

// departure is a query, and the reasons that the native engine must give for it.
type departure struct{ query, reasons string }

func departures() map[string]departure {
	edit := func(from, to string) string { return strings.Replace(tidyVCF, from, to, 1) }
	sample := func(keys, values string) string { return edit("GT:DP 0/1:5", keys+" "+values) }
	between := func(lines string) string { return edit(lastCall, lines+lastCall) }
	declare := func(line string) string { return edit("##FILTER", line+"\n##FILTER") }
	const reference = "c 30 . T . 50 PASS . GT 0/0\n"
	return map[string]departure{
		"tidy":                       {tidyVCF, ""},
		"CRLF":                       {strings.ReplaceAll(tidyVCF, "\n", "\r\n"), ""},
		"version 4.5":                {edit("4.2", "4.5"), ""},
		"byte order mark":            {"\uFEFF" + tidyVCF, "byte_order_mark"},
		"blank line":                 {tidyVCF + "\n", "blank_line"},
		"blank line in the header":   {declare(""), ""},
		"unsorted":                   {tidyHeader + middleCall + firstCall + lastCall, "unsorted"},
		"two samples":                {strings.NewReplacer(" S\n", " S T\n", "/1\n", "/1 .\n", ":5\n", ":5 .\n").Replace(tidyVCF), "several_samples"},
		"comment":                    {between("#note\n"), "stray_header_line"},
		"FILTER with no Description": {declare("##FILTER=<ID=x>"), "odd_header_line"},
		"INFO with no Description":   {declare("##INFO=<ID=X,Number=1,Type=Float>"), ""},
		"Number=LA":                  {declare(`##FORMAT=<ID=LEC,Number=LA,Type=Integer,Description="x">`), "odd_header_line"},
		"undeclared INFO key":        {edit("MQ=5", "X=5"), "undeclared_key"},
		"undeclared filter":          {edit("PASS MQ", "x MQ"), "undeclared_key"},
		"repeated INFO key":          {edit("MQ=5", "MQ=5;MQ=6"), ""},
		"text in INFO":               {edit("MQ=5", "MQ=high"), ""},
		"text in an Integer":         {sample("GT:DP", "0/1:5.5"), "text_in_integer_field"},
		"the same in no call":        {between("c 30 . T . 50 PASS . GT:DP 0/0:5.5\n"), ""},
		"text in a Float":            {sample("GT:VF", "0/1:12%"), "text_in_float_field"},
		"NaN in a Float":             {sample("GT:VF", "0/1:nan"), ""},
		"a field too many":           {sample("GT:DP", "0/1:5:7"), "extra_sample_field"},
		"space in FILTER":            {edit("PASS MQ", "PASS_ MQ"), "stray_space"},
		"space at the end":           {sample("GT:DP", "0/1:5_"), "stray_space"},
		"tab at the end":             {sample("GT:DP", "0/1:5 "), ""},
		"leading phase mark":         {sample("GT", "/0/1"), "leading_phase_mark"},
		"an empty sample":            {between("c 30 . T A 50 PASS . GT \n"), ""},
		"two empty samples":          {between(strings.Repeat("c 30 . T A 50 PASS . GT \n", 2)), "reading_stops_early"},
		"FT as a dot":                {sample("GT:FT", "0/1:."), "odd_sample_filter"},
		"FT left off":                {sample("GT:FT", "0/1"), "odd_sample_filter"},
		"undeclared FT":              {sample("GT:FT", "0/1:x"), "odd_sample_filter"},
		"FT as a dot in no call":     {between("c 30 . T . 50 PASS . GT:FT 0/0:.\n"), ""},
		"FT as a dot elsewhere":      {tidyVCF + "other 9 . T A 50 PASS . GT:FT 0/1:.\n", ""},
		"infinite QUAL":              {edit("50 PASS MQ", "+Inf PASS MQ"), "infinite_qual"},
		"six depths":                 {sample("GT:AD", "0/1:1,2,3,4,5,6"), ""},
		"seven depths":               {sample("GT:AD", "0/1:1,2,3,4,5,6,7"), "long_ad_list"},
		"a call of no variant":       {between("c 30 . T . 50 PASS . GT 0/1\n"), "calls_missing_alt"},
		"telomeres":                  {edit(firstCall, "c 0 . N .[other:5[ 50 PASS . GT 0/1\n"+firstCall) + "c 61 . N ]other:5]. 50 PASS . GT 0/1\n", ""},
		"a quote in an ALT":          {between(`c 30 . T <a"b> 50 PASS . GT 0/1` + "\n"), ""},
		"after a discarded contig":   {edit(firstCall, "other 9 . T A 50 PASS . GT 0/1\n"+firstCall), "follows_discarded_contig"},
		"12,000 reference calls":     {between(strings.Repeat(reference, 12_000)), ""},
		"13,000 reference calls":     {between(strings.Repeat(reference, 13_000)), "long_run_without_calls"},
		"the same at the end":        {tidyHeader + firstCall + strings.Repeat(reference, 13_000), "long_run_without_calls"},
	}
}

// Under the network's rules a departure costs a callset its score, so the native engine
// must count one exactly where real hap.py, if it is there to ask, fails or differs.
func TestDepartures(t *testing.T) {
	spell := strings.NewReplacer(" ", "\t", "_", " ")
	for name, d := range departures() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			writeFiles(t, dir, map[string][]byte{
				"ref.fa":     fmt.Appendf(nil, ">c\n%s\n>other\n%[1]s\n", oddContig),
				"ref.fa.fai": []byte("c\t60\t3\t60\t61\nother\t60\t71\t60\t61\n"),
				"truth.vcf":  []byte(spell.Replace(tidyVCF)), "query.vcf": []byte(spell.Replace(d.query)),
			})
			if got := nativeDepartures(t, dir); got != d.reasons {
				t.Errorf("departures: got %q, want %q", got, d.reasons)
			}
			if happyPath() == "" {
				return
			}
			native := answer{files: map[string][]byte{annotatedVCF: corpus.Read(t, filepath.Join(dir, "query.happy.vcf.gz"))}}
			if found := differences(t, askHappyAsSaved(t, dir), native); (len(found) > 0) != (d.reasons != "") {
				t.Errorf("the departures are %q, but hap.py's differences are %v", d.reasons, found)
			}
		})
	}
}

// nativeDepartures scores the query in dir, and returns the reasons of its departures.
func nativeDepartures(t *testing.T, dir string) string {
	var out, log bytes.Buffer
	in := func(name string) string { return filepath.Join(dir, name) }
	code := cli.Run(t.Context(), []string{
		"vcf", "--json", "--scoring-version", "v1", "--rules", "published", "--sample", "S", "--state-dir", in("state"), "--out", dir,
		"--reference", in("ref.fa"), "--truth", in("truth.vcf"), in("query.vcf"),
	}, &out, &log)
	var result struct{ Departures map[string]map[string]int }
	if err := json.Unmarshal(out.Bytes(), &result); err != nil || code != 0 {
		t.Fatal(err, log.String())
	}
	return strings.Join(slices.Sorted(maps.Keys(result.Departures["query"])), " ")
}

// askHappyAsSaved gives hap.py the VCFs in dir through htslib's bgzip and tabix, which
// mend nothing, where vcf.Repack would drop a byte order mark and blank lines.
func askHappyAsSaved(t *testing.T, dir string) answer {
	bgzip, tabix := need.Tool(t, "bgzip"), need.Tool(t, "tabix")
	for _, args := range [][]string{
		{bgzip, "truth.vcf"}, {tabix, "truth.vcf.gz"}, {bgzip, "query.vcf"}, {tabix, "-p", "vcf", "query.vcf.gz"},
		append([]string{happyPath()}, inputs{}.arguments(dir)...),
	} {
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "TMPDIR="+dir, "RTG_MEM=1g", "RTG_JAVA_OPTS=-XX:TieredStopAtLevel=1")
		if log, err := cmd.CombinedOutput(); err != nil {
			return answer{refusal: "refuses: " + string(log)}
		}
	}
	return answer{files: map[string][]byte{annotatedVCF: corpus.Read(t, filepath.Join(dir, annotatedVCF))}}
}
