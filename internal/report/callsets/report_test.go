package callsets

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // unless the command line gives another
	os.Exit(m.Run())
}

func pageOf(t *testing.T, r *Report, settings ...Setting) string {
	t.Helper()
	var page strings.Builder
	if err := r.WriteHTML(&page, "v2", settings); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// skeleton returns a page's elements, as a browser would see them, with their attributes.
func skeleton(t *testing.T, page string) (elements []string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type == html.ElementNode {
			elements = append(elements, fmt.Sprint(node.Data, node.Attr))
		}
	}
	return elements
}

func TestUsersTextChangesNoElementOfThePage(t *testing.T) {
	build := func(text string) string {
		r := NewReport(nil)
		wrong := record(text, 5, "FN", "FP")
		wrong.Ref, wrong.Alts, wrong.Filters, wrong.Query.Genotype = text, []string{text}, []string{text}, text
		good, bad := scoredV2(text, 90), unscored(text)
		good.Result.Label, good.Result.Unassessed = text, []*pb.Tally{{Input: text, Reason: text, Count: 1}}
		bad.Result.GetNoScore().Message = text
		r.Add(good, []*pb.Record{record("1", 5, "FN", "."), wrong})
		r.Add(bad, nil)
		return pageOf(t, r, Setting{"Truth", text})
	}
	page := build(`"'></pre><img src=x>`)
	if diff := cmp.Diff(skeleton(t, build("plain")), skeleton(t, page)); diff != "" {
		t.Errorf("(-plain +markup):\n%s", diff)
	}
	for _, fetches := range []string{"<script", "<link", "url(", "@import", "://", "ZgotmplZ", "NaN", "Inf"} {
		if strings.Contains(page, fetches) {
			t.Errorf("the page has %s", fetches)
		}
	}
}

func TestAPageWithNothingLostOrNothingScored(t *testing.T) {
	perfect := scoredV2("q", 100)
	perfect.Result.Losses = nil
	for says, c := range map[string]Callset{"100.0000": perfect, "No score (TIMED_OUT)": unscored("q")} {
		r := NewReport(nil)
		r.Add(c, nil)
		if page := pageOf(t, r); !strings.Contains(page, says) || strings.Contains(page, "NaN") || strings.Contains(page, "<svg") {
			t.Errorf("%s: got %s", says, page)
		}
	}
}

func TestAReportKeepsLittleOfEachCallset(t *testing.T) {
	const callsets = maxListed + 20
	r, records := NewReport(nil), falseCalls(3000, 1000)
	for i := range callsets {
		r.Add(scoredV2(fmt.Sprint("q", i), float64(i*7%callsets)/2), records)
	}
	for _, e := range r.entries {
		if amongBest := e.Result.GetScore() >= 10; len(e.bins) > maxBins || (e.Groups != nil) != amongBest {
			t.Errorf("the score %v has %d bins and %d groups", e.Result.GetScore(), len(e.bins), len(e.Groups))
		}
	}
	page := pageOf(t, r)
	if sections := strings.Count(page, `class="callset"`); sections != callsets || len(page) > callsets*8000 {
		t.Errorf("got %d sections in %d bytes", sections, len(page))
	}
}

func TestTheMapShowsWhereErrorsLie(t *testing.T) {
	r := NewReport(&minos.Region{Contig: "chr20", Start: 10_000_001, End: 15_000_000})
	records := []*pb.Record{record("chr20", 10_000_001, "FN", "."), record("chr20", 12_000_001, "FN", "FP"), record("chr20", 12_032_000, "FN", ".")}
	records[1].Truth.Target = true
	r.Add(scoredV2("q", 90), records)
	got := r.axis.ruler().draw(r.entries[0].bins)
	want := layer{
		All: "M0 0H0V50H1V0H63V100H64V0H157V0z", AtTargets: "M0 0H63V50H64V0H157V0z",
		Caption: "3 misses; the tallest bar is 2, in chr20:12000001-12032000",
	}
	if diff := cmp.Diff(want, got.Misses); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if tick := got.Labels[1]; tick.Text != "12 Mb" || tick.Left != 100*63/157.0 {
		t.Errorf("the second label is %+v", tick)
	}
}

func TestContigsAreInNumericOrderAndTheQuietestShareABin(t *testing.T) {
	var records []*pb.Record
	for i := range 1000 {
		records = append(records, record(fmt.Sprint("scaffold", i), 1, "FN", "."))
	}
	for _, contig := range []string{"chr10", "chr2", "chrX"} {
		records = append(records, record(contig, 1, "FN", "."), record(contig, 100_000_000, "FN", "."))
	}
	r := NewReport(nil)
	r.Add(scoredV2("q", 90), records)
	got := r.axis.ruler().draw(r.entries[0].bins)
	if names := []string{got.Labels[0].Text, got.Labels[1].Text, got.Labels[2].Text}; !slices.Equal(names, []string{"2", "10", "X"}) {
		t.Errorf("the first contigs are %v", names)
	}
	if want := "1,006 misses; the tallest bar is 955, in the other contigs"; got.Misses.Caption != want || got.Columns > maxBins+1 {
		t.Errorf("got %q and %d columns", got.Misses.Caption, got.Columns)
	}
}

func TestBinningEarlyEqualsBinningAtTheEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := NewReport(nil)
		var all [][]*pb.Record
		for range rapid.IntRange(1, 4).Draw(t, "callsets") {
			var records []*pb.Record
			for _, contig := range []string{"1", "2", "3"} {
				for _, position := range slices.Sorted(slices.Values(rapid.SliceOf(rapid.IntRange(0, 1<<31-1)).Draw(t, contig))) {
					records = append(records, record(contig, position, "FN", "."))
				}
			}
			r.Add(scoredV2("q", 90), records)
			all = append(all, records)
		}
		ruler := r.axis.ruler()
		for i, records := range all {
			if early, late := ruler.draw(r.entries[i].bins), ruler.draw(r.axis.bin(records)); len(records) > 0 && *early != *late {
				t.Fatalf("got %+v, want %+v", early, late)
			}
		}
	})
}

func BenchmarkAddAnOvercaller(b *testing.B) {
	records := falseCalls(271_000, 18)
	for b.Loop() {
		NewReport(nil).Add(scoredV2("q", 50), records)
	}
}

func BenchmarkWriteAThousandCallsets(b *testing.B) {
	r, records := NewReport(nil), falseCalls(500, 10_000)
	for i := range 1000 {
		r.Add(scoredV2(fmt.Sprint("q", i), float64(i)/10), records)
	}
	for b.Loop() {
		if err := r.WriteHTML(io.Discard, "v2", nil); err != nil {
			b.Fatal(err)
		}
	}
}
