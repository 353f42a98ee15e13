package bed_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/text"
)

const clean = "chr1\t30\t40\nchr2\t0\t0\nchr1\t5\t10\n"

func read(content string) (*bed.File, error) {
	f, err := text.FromBytes("in.bed", []byte(content))
	if err != nil {
		return nil, err
	}
	return bed.Read(f)
}

func TestUntidyFilesReadAsTheCleanOne(t *testing.T) {
	want := map[string][]bed.Interval{"chr1": {{30, 40}, {5, 10}}, "chr2": {{0, 0}}}
	for content, irregular := range map[string]int{
		clean:                                   0,
		"# comment\n" + clean:                   0,
		strings.ReplaceAll(clean, "\n", "\r\n"): 0,
		strings.ReplaceAll(clean, "\n", "\ta name\t0\n"): 0,
		"\uFEFF" + clean:                             1,
		strings.ReplaceAll(clean, "\n", "\r"):        3,
		strings.TrimSpace(clean):                     0,
		"track name=x\nbrowser hide all\n\n" + clean: 3,
		"chrom\tchromStart\tchromEnd\n" + clean:      1,
		strings.ReplaceAll(clean, "\t", " "):         3,
	} {
		if got, err := read(content); err != nil || !cmp.Equal(got, &bed.File{Intervals: want, Irregular: irregular}) {
			t.Errorf("%q: got %v, %v", content, got, err)
		}
	}
}

func TestBadLinesAreRefused(t *testing.T) {
	for _, line := range []string{"chr1\t5", "chr1,5,10", "chr1\t10\t5", "chr1\t-1\t5", "chr1\t1,000\t2,000", "\"chr1\"\t5\t10"} {
		if _, err := read(clean + line); fault.ReasonOf(err) != fault.MalformedFile || !strings.HasPrefix(err.Error(), "in.bed line 4: ") {
			t.Errorf("%q: got %v", line, err)
		}
	}
}

func TestScanGivesLinesAndNamesWhateverTheLineEnds(t *testing.T) {
	const lines = 20_000 // enough to cross the scanner's buffer at every offset
	for _, end := range []string{"\n", "\r\n", "\r"} {
		f, _ := text.FromBytes("in.bed", []byte(strings.Repeat("c\t1\t2\tlow GC\t0"+end+"c\t10\t20"+end, lines/2)))
		seen := 0
		_, err := bed.Scan(f, func(line int, _ []byte, i bed.Interval, name []byte) error {
			seen++
			if want := map[int32]string{1: "low GC"}[i.Start]; line != seen || string(name) != want {
				t.Fatalf("%q: interval %d is on line %d, and named %q", end, seen, line, name)
			}
			return nil
		})
		if err != nil || seen != lines {
			t.Errorf("%q: %d intervals, %v", end, seen, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("track\nchrom start end\n" + clean)
	f.Fuzz(func(t *testing.T, content string) {
		file, err := read(content)
		if err != nil {
			if fault.ReasonOf(err) == fault.Internal {
				t.Fatal(err)
			}
			return
		}
		for _, intervals := range file.Intervals {
			for _, i := range intervals {
				if i.Start < 0 || i.End < i.Start {
					t.Errorf("unsound interval %v", i)
				}
			}
		}
	})
}
