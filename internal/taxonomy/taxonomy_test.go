package taxonomy

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// scoreFiles takes names and contents in turn.
func scoreFiles(r Request, s Settings, files ...string) (*Result, error) {
	var sources Sources
	for ; len(files) > 0; files = files[2:] {
		sources = append(sources, Source{files[0], strings.NewReader(files[1]), int64(len(files[1]))})
		r.Named = append(r.Named, FileID(len(sources)))
	}
	r.Ranks, s.Workers = taxon.Ranks{taxon.NoRank}, max(s.Workers, 1)
	return Score(context.Background(), r, sources, s)
}

func score(t testing.TB, workers int, files ...string) *Result {
	t.Helper()
	result, err := scoreFiles(Request{}, Settings{Workers: workers}, files...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func combine(files ...string) (string, error) {
	var text strings.Builder
	_, err := scoreFiles(Request{}, Settings{Combined: &text}, files...)
	return text.String(), err
}

func gzipped(text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

// run is one set of reads, as a table and as three tools' outputs: one in order, one
// shuffled, and one without its unclassified reads.
func run(reads int) (table string, outputs []string) {
	random := rand.New(rand.NewPCG(1, 2))
	rows := []string{"seq,taxID_kaiju_0,taxID_kraken2_1,taxID_mine_2,true\n"}
	var kaiju, kraken, mine []string
	for i := range reads {
		truth := 1 + random.IntN(1+random.IntN(50))
		call := func() int { return []int{truth, truth, 0, random.IntN(300)}[random.IntN(4)] }
		id, a, b, c := fmt.Sprintf("genome|taxid:%d|_%d", truth, i), call(), call(), call()
		rows = append(rows, fmt.Sprintf("%s,%d,%d,%d,%d\n", id, a, b, c, truth))
		kaiju = append(kaiju, fmt.Sprintf("C\t%s\t%d\n", id, a))
		kraken = append(kraken, fmt.Sprintf("C\t%s\tName (taxid %d)\t151|151\t0:117\n", id, b))
		if c != 0 {
			mine = append(mine, fmt.Sprintf("%s\t%d\n", id, c))
		}
	}
	random.Shuffle(len(kraken), func(i, j int) { kraken[i], kraken[j] = kraken[j], kraken[i] })
	return strings.Join(rows, ""), []string{
		"s_r.kaiju.out", strings.Join(kaiju, ""), "s_r.kraken2.out", strings.Join(kraken, ""), "s_r.mine.out", strings.Join(mine, ""),
	}
}

func TestEveryFormAndWorkerCountGivesTheSameBits(t *testing.T) {
	table, outputs := run(50_000)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(table)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	header, _, _ := strings.Cut(table, "\n")
	firstCall, _, _ := strings.Cut(outputs[1], "\n")
	half := strings.LastIndexByte(table[:len(table)/2], '\n')
	combined, err := combine(outputs...)
	if err != nil {
		t.Fatal(err)
	}
	want := score(t, 1, "t.csv", table).Sections
	for name, files := range map[string][]string{
		"table":            {"t.csv", table},
		"byte-order mark":  {"t.csv", "\ufeff" + table},
		"UTF-16":           {"t.txt", string(wide)},
		"two gzip members": {"t.csv.gz", gzipped(table[:1000]) + gzipped(table[1000:])},
		"folder":           {"b.csv", header + table[half:], "a.csv", table[:half]},
		"raw outputs":      outputs,
		"repeated read":    slices.Concat(outputs[2:], []string{outputs[0], outputs[1] + firstCall + "\n"}),
		"gzipped output":   slices.Concat(outputs[2:], []string{outputs[0] + ".gz", gzipped(outputs[1])}),
		"combined outputs": {"combined_annotation_table.csv", combined},
	} {
		if diff := cmp.Diff(want, score(t, 4, files...).Sections); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestJoinKeepsSamplesApart(t *testing.T) {
	files := []string{
		"a_1.kaiju.out", "C\tHsap.fna_1\t9606\nU\tx\t0\nC\tHsap.fna_1\t562\n\n",
		"a_1.kraken.out", "C\tx\t7\t99\t0:1\nC\tHsap.fna_1/1\t9605\t150\t0:1\n",
		"b.kaiju.out", "U\tHsap.fna_1\t0\nC\tHsap.fna_1\t5\n",
		"header.csv", "seq,taxID_a,true\n",
		"confusion.csv", "annotator,true,called\na,1,1\n",
	}
	notes := strings.Join(score(t, 2, files...).Notes(false), "\n")
	for _, want := range []string{
		"Skipped as part of a report: confusion.csv", "Skipped as empty of reads: header.csv",
		`a_1.kaiju.out: sample "a", annotator kaiju, format kaiju, 2 reads; it lacks 0 of the 2 listed`,
		"a_1.kaiju.out: skipped 1 line with a repeated read id", "each mate counts as a read", `Sample "b": 1 annotator is missing`,
	} {
		if !strings.Contains(notes, want) {
			t.Errorf("%q is not in\n%s", want, notes)
		}
	}
	const want = "seq,taxID_kaiju,taxID_kraken,length,true,sample\n" +
		"Hsap.fna_1,9606,9605,150,9606,a\nx,0,7,99,,a\nHsap.fna_1/1,0,0,,9606,b\nHsap.fna_1/2,5,0,,9606,b\n"
	if text, err := combine(files...); text != want || err != nil {
		t.Errorf("got %v and\n%swant\n%s", err, text, want)
	}
}

func TestGroups(t *testing.T) {
	files := []string{"s1.x.csv", "true,taxID_a,Site,sample\n1,1, gut ,x\n2,1,,x\n,1,skin,x\n", "s2.csv", "site,true,taxID_a\ngut,1,2\n"}
	for by, want := range map[string]string{
		"SITE": "all:3 (blank):1 gut:2", "sample": "all:3 s1:2 s2:1", "true": "all:3 1:2 2:1", "depth": "s1.x.csv has no column depth to group by",
	} {
		result, err := scoreFiles(Request{By: by}, Settings{}, files...)
		got := []string{fmt.Sprint(err)}
		if err == nil {
			got = nil
			for _, section := range result.Sections {
				got = append(got, fmt.Sprint(section.Group, ":", section.Kept))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("by %s: got %q, want %s", by, got, want)
		}
	}
	if _, err := scoreFiles(Request{By: "site"}, Settings{}, "t.csv", "true,taxID_a,site\n1,1,all\n"); !strings.Contains(fmt.Sprint(err), "t.csv line 2: the column site") {
		t.Errorf("a group called all: got %v", err)
	}
}

func TestSheetRowsMustAgree(t *testing.T) {
	const calls = "a\t1\nb\t0\n"
	file := func(name string) Source { return Source{name, strings.NewReader(calls), int64(len(calls))} }
	first := Listed{File: 1, Truth: 2, Sample: "s", Annotator: "a", Columns: map[string]string{"site": "gut"}}
	for want, second := range map[string]Listed{
		"has the annotator a twice":     {File: 1, Sample: "s", Annotator: "a"},
		"two truth files, t1 and t2":    {File: 1, Sample: "s", Annotator: "b", Truth: 3},
		`line 3: the sample s has both`: {File: 1, Sample: "s", Annotator: "b", Columns: map[string]string{"Site": "skin"}, Origin: "line 3"},
		`"blast" is not a format`:       {File: 1, Sample: "s", Annotator: "b", Format: "blast"},
		"the annotator is blank":        {File: 1, Sample: "s"},
		"the sample is blank":           {File: 1, Annotator: "b"},
	} {
		r := Request{Listed: []Listed{first, second}, Ranks: taxon.Ranks{taxon.NoRank}}
		_, err := Score(t.Context(), r, Sources{file("k"), file("t1"), file("t2")}, Settings{Workers: 1})
		if fault.ReasonOf(err) != fault.InvalidRequest || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCombineMatchesColumnsByName(t *testing.T) {
	files := []string{
		"s2.annotation.csv", ";seq;taxid_SAMOVAR;taxID_bracken_2_0;taxID_kaiju_1;TRUE;note\n1;r2;5;6;7;NA;a,b\n",
		"s1.annotation.csv", "seq,taxID_kaiju_0,taxID_k_1,taxID_k_2,true\nr1,562.0,,E. coli (taxid 562),562.0\n",
	}
	const want = "seq,taxID_kaiju,taxID_k_1,taxID_k_2,true,sample,taxID_SAMOVAR,taxID_bracken_2_0,note\n" +
		"r1,562,0,562,562,s1,0,0,\nr2,7,0,0,,s2,5,6,\"a,b\"\n"
	text, err := combine(files...)
	if text != want || err != nil {
		t.Fatalf("got %v and\n%swant\n%s", err, text, want)
	}
	if diff := cmp.Diff(score(t, 1, files...).Sections, score(t, 1, "all.csv", text).Sections); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	const table = "true,taxID_a\n1,1\n"
	var many strings.Builder
	for i := range taxon.MaxAnnotators + 1 {
		fmt.Fprintf(&many, ",taxID_t%d", i)
	}
	for _, c := range []struct {
		reason fault.Reason
		want   string
		files  []string
	}{
		{fault.MalformedFile, "b.csv line 3: expected 2 fields", []string{"a.csv", table, "b.csv", table + "1\n"}},
		{fault.MalformedFile, "a.csv has no reads", []string{"a.csv", ""}},
		{fault.MalformedFile, "a.csv has no reads", []string{"a.csv", "true,taxID_a\n,\n"}},
		{fault.MalformedFile, "a.csv has no annotator", []string{"a.csv", "seq,true,kraken2\nr,1,1\n"}},
		{fault.MalformedFile, "a.csv.gz is truncated", []string{"a.csv.gz", gzipped(table)[:30]}},
		{fault.MalformedFile, "s_r.kaiju.out is empty", []string{"s_r.kaiju.out", "seq\ttaxid\n"}},
		{fault.MalformedFile, "two columns for consensus", []string{"a.csv", "true,taxID_Consensus,taxID_CONSENSUS\n1,1,1\n"}},
		{fault.MalformedFile, "s_r.kraken.out line 2: the first field", []string{"s_r.kraken.out", "C\tr\t1\n0.5\t1\t1\n"}},
		{fault.LimitExceeded, "256 annotators", []string{"a.csv", "true" + many.String() + "\n1" + strings.Repeat(",1", taxon.MaxAnnotators+1)}},
		{fault.LimitExceeded, "unpacks to more", []string{"a.csv.gz", gzipped(table) + strings.Repeat(gzipped(strings.Repeat("\n", 1<<20)), 200)}},
	} {
		_, err := scoreFiles(Request{}, Settings{Workers: 2}, c.files...)
		if fault.ReasonOf(err) != c.reason || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s with %q", err, c.reason, c.want)
		}
	}
}

// Whatever can be scored can be combined, into a table of as many reads.
func FuzzScore(f *testing.F) {
	table, outputs := run(4)
	f.Add(table, "true;taxID_x\n1;2", outputs[3], outputs[5])
	f.Fuzz(func(t *testing.T, a, b, kraken, mine string) {
		for _, files := range [][]string{{"a.csv", a, "b.csv", b}, {"s_r.kraken2.out", kraken, "s_r.mine.out", mine}} {
			result, err := scoreFiles(Request{}, Settings{Workers: 2}, files...)
			if err != nil {
				if fault.ReasonOf(err) == fault.Internal {
					t.Errorf("%v is no fault of the input", err)
				}
				continue
			}
			text, err := combine(files...)
			reader := csv.NewReader(strings.NewReader(text))
			if rows, _ := reader.ReadAll(); err != nil || uint64(len(rows)) != 1+result.Sections[0].Reads {
				t.Errorf("scored %d reads, but combined %d rows: %v", result.Sections[0].Reads, len(rows), err)
			}
		}
	})
}

func BenchmarkScore(b *testing.B) {
	table, outputs := run(1_000_000)
	for name, files := range map[string][]string{"table": {"t.csv", table}, "raw": outputs} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				score(b, runtime.GOMAXPROCS(0), files...)
			}
		})
	}
}
