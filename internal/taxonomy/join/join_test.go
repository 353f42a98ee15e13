package join

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/classifier"
	"github.com/truthscore/truthscore/internal/format/text"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line may give another.
	os.Exit(m.Run())
}

// sampleOf takes files as "format: id=taxid id=taxid", of which "truth" may be the first.
func sampleOf(files ...string) (s Sample) {
	for i, spelled := range files {
		name, calls, _ := strings.Cut(spelled, ":")
		content := strings.ReplaceAll(strings.Join(strings.Fields(calls), "\n"), "=", "\t") + "\n"
		format, _ := classifier.ParseFormat(name)
		file := File{Name: fmt.Sprint(name, i), Format: format, Size: int64(len(content))}
		file.Open = func() (*classifier.File, error) {
			return classifier.Open(file.Name, text.NewStream(strings.NewReader(content)), format)
		}
		if name == "truth" {
			s.Truth = &file
		} else {
			s.Outputs = append(s.Outputs, file)
		}
	}
	return s
}

// outcome has each read as "id/mate truth call call", sorted.
type outcome struct {
	Reads   []string
	Summary *Summary
	Error   string
}

func joinWith(method func(*Joiner, context.Context, Sample, func(*Read) error) (*Summary, error), s Sample) (o outcome, err error) {
	j := New(Options{Details: true, Workers: 3})
	o.Summary, err = method(j, context.Background(), s, func(r *Read) error {
		read := []string{fmt.Sprintf("%s/%d", r.ID, r.Mate), j.Labels.Label(r.Truth)}
		for _, call := range r.Calls {
			read = append(read, j.Labels.Label(call))
		}
		o.Reads = append(o.Reads, strings.Join(read, " "))
		return nil
	})
	if err != nil {
		return outcome{Error: err.Error()}, err
	}
	slices.Sort(o.Reads)
	return o, nil
}

func TestJoinedReads(t *testing.T) {
	for want, files := range map[string][]string{
		"a/0 0 1 2, b/0 0 0 0, c/0 0 0 3":            {"diamond: a/1=1 b/1=0", "ganon: c=3 a=2"},
		"a/0 0 1, b/0 0 0":                           {"pairs: a=1 b=0 a=2"},
		"a/1 0 1 3, a/2 0 2 4, b/1 0 0 5, b/2 0 6 0": {"diamond: a/2=2 a/1=1 b/2=6", "diamond: a=3 b=5 a=4 b=0"},
		"a/1 0 2, a/2 0 1":                           {"diamond: a=1 a/1=2"},
		"a/0 7 1, b/0 8 0":                           {"truth: a/1=7 a/2=7 b/1=8 b/2=8", "ganon: a=1 x=2"},
		"a/1 7 1, a/2 7 2, b/1 8 0, b/2 8 0":         {"truth: a=7 b=8", "ganon: a/1=1 a/2=2"},
		"a/1 7 1, a/2 8 2":                           {"truth: a/2=8 a/1=7", "diamond: a=1 a=2"},
	} {
		if got, err := joinWith((*Joiner).ByIndex, sampleOf(files...)); err != nil || strings.Join(got.Reads, ", ") != want {
			t.Errorf("%q: got %q, %v, want %s", files, got.Reads, err, want)
		}
	}
}

func TestSummary(t *testing.T) {
	got, _ := joinWith((*Joiner).ByIndex, sampleOf("truth: a=1 b=1 c=1 d=1", "ganon: a=1 b=2 x=1 a=3"))
	want := &Summary{List: "truth0", Listed: 4, Outputs: []OutputSummary{{Reads: 3, Lacking: 2, NotInTruth: 1, Repeated: 1}}}
	if diff := cmp.Diff(want, got.Summary); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	for want, files := range map[string][]string{
		"diamond1 has a line for each mate, but diamond0": {"diamond: a=1 b=0", "diamond: a=1 a=0"},
		"diamond0 line 3: the read id is repeated":        {"diamond: a=1 a=0 a=1"},
		"diamond0 line 2: the read id is repeated":        {"diamond: a/1=1 a/1=0 b/2=1"},
		"only classified reads are listed in pairs0":      {"pairs: a=1", "mmseqs2: a=0"},
		"2 of the former's 3 are not in the latter":       {"diamond: a=1 b=0", "ganon: a=1 x=1 y=1"},
		"the former lacks 2 of the latter's 3":            {"diamond: a=0", "diamond: a=1 b=1 c=1"},
		`truth0 line 2: the read "a" has two taxids`:      {"truth: a/1=1 a/2=2", "diamond: a=1"},
	} {
		if _, err := joinWith((*Joiner).ByIndex, sampleOf(files...)); fault.ReasonOf(err) != fault.MalformedFile || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", files, err, want)
		}
	}
}

func TestInOrderAgreesWithByIndexOrGivesUp(t *testing.T) {
	agreed := 0
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			ids, mates := rapid.IntRange(1, 6).Draw(t, "ids"), rapid.SampledFrom([][]string{{""}, {"/1"}, {"", ""}, {"/1", "/2"}}).Draw(t, "mates")
			formats := rapid.SliceOfN(rapid.SampledFrom([]string{"diamond", "ganon", "pairs"}), 1, 3).Draw(t, "formats")
			if rapid.Bool().Draw(t, "truth") {
				formats = append([]string{"truth"}, formats...)
			}
			rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			var files []string
			for _, format := range formats {
				files = append(files, format+": "+someLines(rng, ids, mates))
			}
			want, _ := joinWith((*Joiner).ByIndex, sampleOf(files...))
			got, err := joinWith((*Joiner).InOrder, sampleOf(files...))
			if errors.Is(err, ErrNotInOrder) {
				continue
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%q:\n%s", files, diff)
			}
			if err == nil {
				agreed++
			}
		}
	})
	if agreed < 100 {
		t.Errorf("only %d samples were joined in order", agreed)
	}
}

// someLines lists ids in order, and then now and then drops, repeats or moves a line.
func someLines(rng *rand.Rand, ids int, mates []string) string {
	var lines []string
	for id := range ids {
		taxid := rng.IntN(3)
		for _, mate := range mates {
			lines = append(lines, fmt.Sprintf("r%d%s=%d", id, mate, taxid+rng.IntN(10)/9))
		}
	}
	switch i, j := rng.IntN(len(lines)), rng.IntN(len(lines)); rng.IntN(8) {
	case 0:
		lines = slices.Delete(lines, i, min(i+1, len(lines)-1))
	case 1:
		lines = slices.Insert(lines, i, lines[j])
	case 2:
		lines[i], lines[j] = lines[j], lines[i]
	}
	return strings.Join(lines, " ")
}

func TestInOrderTakesWhatClassifiersWrite(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var all, classified []string
	for i := range 60_000 {
		line := fmt.Sprintf("a-long-name|taxid:%d|%d=%d", 1+i%7, i, i%3)
		all = append(all, line)
		if i%3 != 0 {
			classified = append(classified, line)
		}
	}
	threaded := slices.Clone(all)
	for run := range slices.Chunk(threaded, 5000) {
		rng.Shuffle(len(run), func(i, j int) { run[i], run[j] = run[j], run[i] })
	}
	files := []string{"ganon: " + strings.Join(classified, " "), "diamond: " + strings.Join(all, " "), "diamond: " + strings.Join(threaded, " ")}
	s := sampleOf(files...)
	s.Outputs[1].Size = 20_000 // So small a filter has many suspects to clear.
	want, _ := joinWith((*Joiner).ByIndex, s)
	if got, err := joinWith((*Joiner).InOrder, s); err != nil || len(got.Reads) != len(all) || !cmp.Equal(want, got) {
		t.Errorf("got %d reads and %v, want the %d of ByIndex", len(got.Reads), err, len(want.Reads))
	}

	// Files that were joined with cat agree line by line, and yet repeat an id.
	repeating := files[1] + " " + all[7]
	if _, err := joinWith((*Joiner).InOrder, sampleOf(repeating, repeating)); !errors.Is(err, ErrNotInOrder) {
		t.Errorf("an id in two places: got %v", err)
	}
}

func TestIndexRefusesOneIDTooMany(t *testing.T) {
	ids := newIndex(2)
	for _, hash := range []uint64{7, 8, 7} {
		if _, _, err := ids.rowOf(hash, 0); err != nil {
			t.Fatal(err)
		}
	}
	if _, _, err := ids.rowOf(7, 1); fault.ReasonOf(err) != fault.LimitExceeded {
		t.Errorf("got %v", err)
	}
}
