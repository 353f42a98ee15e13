package comparison

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/regions"
)

type memoryFile struct{ bytes.Buffer }

func (*memoryFile) Close() error { return nil }

const oddName = `-2+cmd|"<b>"`

// snps returns matched SNPs, each with a score of its own, but for the first ten: they are missed.
func snps(count int) (lines []ga4gh.Line) {
	for i := range count {
		side := ga4gh.Side{
			GT: vcf.ParseGT([]byte("0/1")), Decision: ga4gh.TP, Type: ga4gh.SNP, Tags: ga4gh.Transition, Zygosity: ga4gh.Het,
			Qual: float32(i), HasQual: true,
		}
		line := ga4gh.Line{Pos: int32(i), Ref: "A", Alt: "G", Truth: side, Query: side}
		if i < 10 {
			line.Truth.Decision, line.Query.Decision, line.Filter = ga4gh.FN, ga4gh.FP, "@low,"
		}
		lines = append(lines, line)
	}
	return lines
}

// write returns the files of a comparison, unpacked. Its one stratum is the first 20 bases.
func write(t *testing.T, s Settings, lines []ga4gh.Line) map[string]string {
	t.Helper()
	s.Contigs, s.ScoreField = []string{"c"}, "QUAL"
	s.Reference = &fasta.Reference{Names: s.Contigs, Sequences: map[string]*fasta.Sequence{"c": fasta.NewSequence(bytes.Repeat([]byte("A"), 1e5))}}
	source := regions.Source{Name: oddName, Open: func() (*text.File, error) { return text.FromBytes("s.bed", []byte("c\t0\t20\n")) }}
	var err error
	if s.Strata, err = regions.ReadStrata(t.Context(), []regions.Source{source}, s.Reference, false); err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	opened := map[string]*memoryFile{}
	w, err := NewWriter(s, func(name string) (io.WriteCloser, error) {
		mu.Lock()
		defer mu.Unlock()
		if !slices.Contains(FileNames(s), name) {
			return nil, fmt.Errorf("%s was not announced", name)
		}
		opened[name] = new(memoryFile)
		return opened[name], nil
	})
	check(t, err)
	part, err := w.Encode(ga4gh.Contig{Name: "c", Lines: lines})
	check(t, err)
	check(t, w.Append(part))
	w.Note(compare.Notes{{Kind: compare.Unassessed, Input: compare.QueryInput, Reason: "too_complex"}: 1200})
	_, err = w.Close()
	check(t, err)

	files := map[string]string{}
	for name, f := range opened {
		files[name] = f.String()
		if strings.HasSuffix(name, ".gz") {
			unpacked, err := gzip.NewReader(f)
			check(t, err)
			content, err := io.ReadAll(unpacked)
			check(t, err)
			files[name] = string(content)
		}
	}
	return files
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parseCSV(t *testing.T, content string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	check(t, err)
	return rows
}

// The curves are long enough to be cut into several spans and blocks.
func TestMetricsJSONRepeatsEveryCellOfTheCSVFiles(t *testing.T) {
	files := write(t, Settings{Alpha: 0.1}, snps(2500))
	var metrics struct {
		Metrics []struct {
			ID   string
			Data []struct {
				ID     string
				Values []json.RawMessage
			}
		}
	}
	check(t, json.Unmarshal([]byte(files[metricsFile]), &metrics))
	var ids []string
	for _, table := range metrics.Metrics {
		ids = append(ids, table.ID)
		name := map[string]string{"summary.metrics": summaryFile, "all.metrics": extendedFile}[table.ID]
		if name == "" {
			name = table.ID + gzippedCSV
		}
		rows := parseCSV(t, files[name])
		for i, column := range table.Data[1:] {
			if column.ID != rows[0][i] || len(column.Values) != len(rows)-1 {
				t.Fatalf("%s: %s has %d values, want %s with %d", table.ID, column.ID, len(column.Values), rows[0][i], len(rows)-1)
			}
			for j, raw := range column.Values {
				var got string
				if json.Unmarshal(raw, &got) != nil {
					got = string(raw)
				}
				if want := strings.TrimPrefix(rows[j+1][i], "'"); got != want {
					t.Fatalf("%s, %s, row %d: got %s, want %s", table.ID, column.ID, j, raw, want)
				}
			}
		}
	}
	if diff := cmp.Diff([]string{"summary.metrics", "all.metrics", "roc.all", "roc.Locations.SNP", "roc.Locations.SNP.PASS"}, ids); diff != "" {
		t.Error(diff)
	}
	if rows := parseCSV(t, files["roc.Locations.SNP.csv.gz"]); len(rows) != 1+2500 {
		t.Errorf("the curve has %d rows, want one for each score", len(rows)-1)
	}
}

func TestNamesStayText(t *testing.T) {
	files := write(t, Settings{Report: true, QueryName: "<script>", CommandLine: "<script>"}, snps(100))
	cells := slices.Concat(parseCSV(t, files["roc.all.csv.gz"])...)
	for _, name := range []string{oddName, "@low,"} {
		if !slices.Contains(cells, "'"+name) || slices.Contains(cells, name) {
			t.Errorf("a spreadsheet would not take %s for text", name)
		}
	}
	if page := files[ReportFile]; strings.Contains(page, "<script>") || strings.Contains(page, oddName) {
		t.Error("a name is markup in the report")
	}
}

func TestTheReportHasCurvesThatTheFilesLeaveOut(t *testing.T) {
	files := write(t, Settings{Report: true, NoCurves: true, NoCounts: true, NoJSON: true}, snps(100))
	want := []string{ReportFile, "roc.all.csv.gz", runInfoFile, summaryFile, vcfFile, vcfFile + ".tbi"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(files))); diff != "" {
		t.Error(diff)
	}
	for _, row := range parseCSV(t, files["roc.all.csv.gz"])[1:] {
		if row[6] != "*" {
			t.Fatalf("a row has the threshold %s", row[6])
		}
	}
	for _, part := range []string{"<svg", "<b>90.00%</b>", "10 <small>of 20</small>", "query too complex (1,200)"} {
		if !strings.Contains(files[ReportFile], part) {
			t.Errorf("the report lacks %s", part)
		}
	}
}

func TestOnlyAPerfectFractionIsAHundredPercent(t *testing.T) {
	for x, want := range map[float64]string{1: "100.00%", 0.977471: "97.75%", 0.999996: "99.9996%", 0: "0.00%"} {
		if got := percent(x); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
