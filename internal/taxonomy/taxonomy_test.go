package taxonomy

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// sourcesOf takes names and contents in turn.
func sourcesOf(files ...string) (sources []Source) {
	for ; len(files) > 0; files = files[2:] {
		sources = append(sources, Source{files[0], strings.NewReader(files[1]), int64(len(files[1]))})
	}
	return sources
}

func score(t testing.TB, workers int, files ...string) *Result {
	t.Helper()
	result, err := Score(t.Context(), sourcesOf(files...), Settings{Rank: taxon.NoRank, Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func combine(files ...string) (string, error) {
	var text strings.Builder
	out := csv.NewWriter(&text)
	err := Combine(context.Background(), sourcesOf(files...), out.Write)
	out.Flush()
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
	table, outputs := run(40_000)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(table)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	header, _, _ := strings.Cut(table, "\n")
	half := strings.LastIndexByte(table[:len(table)/2], '\n')
	combined, err := combine(outputs...)
	if err != nil {
		t.Fatal(err)
	}
	want := score(t, 1, "t.csv", table).Result
	for name, files := range map[string][]string{
		"table":            {"t.csv", table},
		"byte-order mark":  {"t.csv", "\ufeff" + table},
		"UTF-16":           {"t.txt", string(wide)},
		"two gzip members": {"t.csv.gz", gzipped(table[:1000]) + gzipped(table[1000:])},
		"folder":           {"b.csv", header + table[half:], "a.csv", table[:half]},
		"raw outputs":      outputs,
		"gzipped output":   slices.Concat(outputs[2:], []string{outputs[0] + ".gz", gzipped(outputs[1])}),
		"combined outputs": {"combined_annotation_table.csv", combined},
	} {
		if diff := cmp.Diff(want, score(t, 4, files...).Result); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestJoinKeepsSamplesApartAndCountsWhatItSkips(t *testing.T) {
	files := []string{
		"a_1.kaiju.out", "C\tHsap.fna_1\t9606\nC\tHsap.fna_1\t562\nC\tcut\n\n",
		"a_1.kraken.out", "C\tx\t7\t99\t0:1\nC\tHsap.fna_1\t9605\t150\t0:1\n",
		"b.kaiju.out", "U\tHsap.fna_1\t0\n",
		"c_1.bracken.out", "",
	}
	got := score(t, 2, files...)
	wantSkipped := []layout.Skipped{{Name: "c_1.bracken.out", Reason: layout.NoRows}}
	if !got.Raw || got.Files != 3 || got.JoinCounts != (JoinCounts{ShortLines: 1, RepeatedReads: 1}) || !slices.Equal(got.Skipped, wantSkipped) {
		t.Errorf("got %+v", got)
	}
	const want = "seq,taxID_kaiju,taxID_kraken,length,true,sample\nHsap.fna_1,9606,9605,150,9606,a\nx,0,7,99,,a\nHsap.fna_1,0,0,,9606,b\n"
	if text, err := combine(files...); text != want || err != nil {
		t.Errorf("got %v and\n%swant\n%s", err, text, want)
	}
}

func TestCombineMatchesColumnsByName(t *testing.T) {
	files := []string{
		"s2.annotation.csv", ";seq;taxid_SAMOVAR;taxID_bracken_2_0;taxID_kaiju_1;TRUE;note\n1;r2;5;6;7;NA;a,b\n",
		"s1.annotation.csv", "seq,taxID_kaiju_0,taxID_k_1,taxID_k_2,true\nr1,562.0,,E. coli (taxid 562),562.0\n",
	}
	const want = "seq,taxID_kaiju,taxID_k_1,taxID_k_2,true,sample,taxID_SAMOVAR,taxID_bracken_2_0,note\n" +
		"r1,562,0,E. coli (taxid 562),562,s1,0,0,\nr2,7,0,0,,s2,5,6,\"a,b\"\n"
	text, err := combine(files...)
	if text != want || err != nil {
		t.Fatalf("got %v and\n%swant\n%s", err, text, want)
	}
	if diff := cmp.Diff(score(t, 1, files...).Result, score(t, 1, "all.csv", text).Result); diff != "" {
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
		{fault.MalformedFile, "too few tab-separated fields on every line", []string{"s_r.kaiju.out", "C r 562\n"}},
		{fault.MalformedFile, "s_r.kraken.out line 2: the first field", []string{"s_r.kraken.out", "C\tr\t1\n0.5\t1\t1\n"}},
		{fault.LimitExceeded, "256 annotators", []string{"a.csv", "true" + many.String() + "\n1" + strings.Repeat(",1", taxon.MaxAnnotators+1)}},
		{fault.LimitExceeded, "unpacks to more", []string{"a.csv.gz", gzipped(table) + strings.Repeat(gzipped(strings.Repeat("\n", 1<<20)), 200)}},
	} {
		_, err := Score(t.Context(), sourcesOf(c.files...), Settings{Rank: taxon.NoRank, Workers: 2})
		if fault.ReasonOf(err) != c.reason || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s with %q", err, c.reason, c.want)
		}
	}
}

func TestJoinRefusesOneReadTooMany(t *testing.T) {
	reads := newJoinedReads(2, 2)
	for _, id := range []string{"a", "b", "a"} {
		if _, _, err := reads.rowOf(reads.keyOf([]byte(id))); err != nil {
			t.Fatal(err)
		}
	}
	if _, _, err := reads.rowOf(reads.keyOf([]byte("c"))); fault.ReasonOf(err) != fault.LimitExceeded {
		t.Errorf("got %v", err)
	}
}

// Whatever can be scored can be combined, into a table of as many reads.
func FuzzScore(f *testing.F) {
	table, outputs := run(4)
	f.Add(table, "true;taxID_x\n1;2", outputs[3], outputs[5])
	f.Fuzz(func(t *testing.T, a, b, kraken, mine string) {
		for _, files := range [][]string{{"a.csv", a, "b.csv", b}, {"s_r.kraken2.out", kraken, "s_r.mine.out", mine}} {
			result, err := Score(t.Context(), sourcesOf(files...), Settings{Rank: taxon.NoRank, Workers: 2})
			if err != nil {
				if fault.ReasonOf(err) == fault.Internal {
					t.Errorf("%v is no fault of the input", err)
				}
				continue
			}
			var rows uint64
			err = Combine(t.Context(), sourcesOf(files...), func([]string) error { rows++; return nil })
			if err != nil || rows != 1+result.Reads {
				t.Errorf("scored %d reads, but combined %d rows: %v", result.Reads, rows, err)
			}
		}
	})
}

func BenchmarkScore(b *testing.B) {
	table, outputs := run(1_000_000)
	for name, files := range map[string][]string{"table": {"t.csv", table}, "raw": outputs} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				score(b, Workers(), files...)
			}
		})
	}
}
