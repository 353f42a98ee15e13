package cli

import (
	"encoding/csv"
	"encoding/json"
	"image/png"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/server"
)

type annotationTables struct {
	Scores []map[string]any `json:"quality_scores"`
	Purity []map[string]any `json:"purity_by_taxon"`
}

type annotationRows struct {
	Read      int `json:"rows_read"`
	WithTruth int `json:"rows_with_truth"`
}

// annotationServer serves on loopback until the test ends, and returns its address.
func annotationServer(t *testing.T, quota int64) string {
	t.Helper()
	s, err := server.New(server.Config{Version: version(), StateDir: t.TempDir(), Unconfined: true, Limits: server.Limits{StoreBytes: quota}})
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = s.Serve(listener) }()
	t.Cleanup(s.Stop)
	return listener.Addr().String()
}

func checkAnnotationCases(t *testing.T, folder string) {
	t.Helper()
	cases, _ := filepath.Glob(filepath.Join(folder, "*", "case.json"))
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for where, address := range map[string]string{"local": "", "server": annotationServer(t, 1<<30)} {
		for _, file := range cases {
			dir := filepath.Dir(file)
			t.Run(where+"/"+filepath.Base(dir), func(t *testing.T) {
				var c struct{ Input, Rank, Taxonomy string }
				corpus.ReadJSON(t, file, &c)
				args := []string{"annotations", "--json", "--server=" + address, filepath.Join(dir, c.Input)}
				if c.Rank != "" {
					args = append(args, "--rank", c.Rank)
				}
				if c.Taxonomy != "" {
					args = append(args, "--taxdump", filepath.Join(dir, c.Taxonomy))
				}
				var got struct {
					annotationTables
					Summary annotationRows
				}
				if o := run(t, args...); o.code != exitOK || json.Unmarshal([]byte(o.stdout), &got) != nil {
					t.Fatalf("got %+v", o)
				}
				want := got
				want.annotationTables = annotationTables{}
				corpus.ReadJSON(t, filepath.Join(dir, "expected.json"), &want.annotationTables)
				corpus.ReadJSON(t, filepath.Join(dir, "expected.json"), &want.Summary)
				if diff := cmp.Diff(want.annotationTables, got.annotationTables, cmpopts.EquateApprox(1e-9, 1e-9)); diff != "" || got.Summary != want.Summary {
					t.Errorf("rows: got %+v, want %+v\n%s", got.Summary, want.Summary, diff)
				}
			})
		}
	}
}

func TestAnnotationCases(t *testing.T) {
	checkAnnotationCases(t, corpus.Path(t, "testdata/annotations"))
}

func TestPublicAnnotationCases(t *testing.T) { checkAnnotationCases(t, corpus.Public(t, "taxonomy")) }

// annotationFolder writes files, given as names and contents in turn, and works there.
func annotationFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.Mkdir("in", 0o755); err != nil {
		t.Fatal(err)
	}
	for ; len(files) > 0; files = files[2:] {
		if err := os.WriteFile(filepath.Join("in", files[0]), []byte(files[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// reportFiles lists a folder, each figure by its PNG file alone.
func reportFiles(t *testing.T, folder string) (names []string) {
	t.Helper()
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if stem, isFigure := strings.CutSuffix(path, ".png"); isFigure {
			_, err := png.DecodeConfig(strings.NewReader(contentOf(t, path)))
			if err != nil || !strings.Contains(contentOf(t, stem+".svg"), "<svg") || !strings.HasPrefix(contentOf(t, stem+".pdf"), "%PDF") {
				t.Errorf("%s is not in all three formats: %v", stem, err)
			}
		}
		if extension := filepath.Ext(path); extension != ".svg" && extension != ".pdf" {
			names = append(names, entry.Name())
		}
	}
	return names
}

// csvAsJSON reads a table of the report into the shape that --json has.
func csvAsJSON(t *testing.T, path string) (objects []map[string]any) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(string(corpus.Read(t, path)))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		object := map[string]any{}
		for i, column := range rows[0] {
			object[column] = row[i]
			if number, err := strconv.ParseFloat(row[i], 64); err == nil && column != "true" && column != "majority_pred" {
				object[column] = number
			}
		}
		objects = append(objects, object)
	}
	return objects
}

func TestSamovarsCommandLine(t *testing.T) {
	taxdump, table := corpus.Path(t, "demo/taxdump"), string(corpus.Read(t, corpus.Path(t, "demo/reads.csv")))
	annotationFolder(t, "1.annotation.csv", table, "1_r.kaiju.out", "not read")
	t.Setenv("TRUTHSCORE_TAXDUMP", taxdump)
	args := strings.Fields("annotations --annotation_dir in --output_dir a/plots --csv in/combined_annotation_table.csv --show_top 0 --split --json")
	first, second := run(t, args...), run(t, args...) // the second finds the combined table in the folder
	var got, again annotationTables
	if json.Unmarshal([]byte(first.stdout), &got) != nil || json.Unmarshal([]byte(second.stdout), &again) != nil || !cmp.Equal(got, again) {
		t.Fatalf("got %+v and then %+v", first, second)
	}
	for _, note := range []string{"skipped the raw outputs beside them: in/1_r.kaiju.out", "Dropped 2 of 202 reads", "19 nodes", "662101", "no genus in the lineage, kept as given: 543"} {
		if !strings.Contains(first.stderr, note) {
			t.Errorf("%q is not in %q", note, first.stderr)
		}
	}

	want := strings.Fields(`F1_consensus.png F1_kaiju.png F1_kraken2.png F1_metaphlan.png R2_consensus.png R2_kaiju.png R2_kraken2.png R2_metaphlan.png
		classification.csv confusion.csv false_taxa.csv purity_by_taxon.csv quality_scores.csv scores.html scores.png sensitivity_precision.png`)
	if files := reportFiles(t, "a/plots"); !slices.Equal(files, want) {
		t.Errorf("wrote %q, want %q", files, want)
	}
	if diff := cmp.Diff(got, annotationTables{csvAsJSON(t, "a/plots/quality_scores.csv"), csvAsJSON(t, "a/plots/purity_by_taxon.csv")}); diff != "" {
		t.Errorf("the tables differ from the JSON:\n%s", diff)
	}
	const columns = "annotator,n_reads,n_taxa,accuracy,precision_macro,recall_macro,f1_micro,f1_macro,f1_weighted,f1,r2,accuracy_purity,f1_purity," +
		"tpr,tnr,fpr,fnr,tn_pct,fn_pct,fp_pct,tp_pct,opal_tp,opal_fp,opal_fn,completeness,opal_purity,opal_f1,jaccard,l1_norm,bray_curtis\n"
	if text := string(corpus.Read(t, "a/plots/quality_scores.csv")); !strings.HasPrefix(text, columns) {
		t.Errorf("got %q", text)
	}
	_, rows, _ := strings.Cut(table, "\n")
	if text := string(corpus.Read(t, "in/combined_annotation_table.csv")); !strings.HasSuffix(text, strings.ReplaceAll(rows, "\n", ",1\n")) {
		t.Errorf("the combined table does not hold the rows as given: %.200q", text)
	}
}

// The store could not hold the table unpacked. Its rows are so alike that gzip would
// shrink it past the limit that stops a bomb.
func TestALargeTableIsUploadedPacked(t *testing.T) {
	rows := strings.Repeat(strings.Repeat("r", 100)+",562,562\n", 700_000)
	annotationFolder(t, "a.csv", "seq,taxID_a,true\n"+rows+"r,1,9606\n", "bad.csv", "seq,taxID_a,true\n"+rows+"r,1\n")
	server := "--server=" + annotationServer(t, 32<<20)
	want := run(t, "annotations", "--json", "--rank=none", "in/a.csv")
	if got := run(t, "annotations", "--json", "--rank=none", server, "in/a.csv"); got != want || got.code != exitOK {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := run(t, "annotations", "--rank=none", server, "in/bad.csv"); !strings.Contains(got.stderr, "bad.csv line 700002") {
		t.Errorf("got %+v", got)
	}
}

func TestLabelsStayText(t *testing.T) {
	annotationFolder(t, "t.csv", "true,taxID_../../x,taxID_..\\..\\X,taxID_=<i>\x1b[2J\n<script>,<script>,=cmd|x,-5\n=cmd|x,@a,0,+b\n")
	o := run(t, "annotations", "--rank", "none", "--out", "out", "--csv", "all.csv", "in")
	if o.code != exitOK || strings.Contains(o.stdout+o.stderr, "\x1b") {
		t.Fatalf("got %+v", o)
	}
	files := reportFiles(t, "out")
	if want := []string{"F1_.._.._X~2.png", "F1_.._.._x.png", "F1___i___2J.png", "F1_consensus.png"}; len(files) != 16 || !slices.Equal(files[:4], want) {
		t.Errorf("wrote %q", files)
	}
	page := strings.ReplaceAll(contentOf(t, "out/scores.html"), `xmlns="http://www.w3.org/2000/svg"`, "") // A namespace is no link.
	if strings.Contains(page, "<script") || strings.Contains(page, "<i>") || strings.Contains(page, "//") || !strings.Contains(page, "&lt;script&gt;") {
		t.Error("the page has a label as markup, or a link")
	}
	for _, path := range []string{"all.csv", "out/quality_scores.csv", "out/purity_by_taxon.csv", "out/confusion.csv", "out/false_taxa.csv"} {
		for _, row := range csvAsJSON(t, path) {
			for _, cell := range row {
				if text, ok := cell.(string); ok && text != "-5" && strings.IndexAny(text, "=+-@") == 0 {
					t.Errorf("%s has the formula %q", path, text)
				}
			}
		}
	}
}

func TestAnotherReportLeavesNoStaleFigure(t *testing.T) {
	taxdump := "--taxdump=" + corpus.Path(t, "demo/taxdump")
	annotationFolder(t, "t.csv", "true,taxID_=gone\n562,562\n", "F1_mine.png.txt", "", "F1_mine.svg", "")
	if o := run(t, "annotations", taxdump, "--rank=sp,g", "--out=in", "in"); o.code != exitOK || len(reportFiles(t, "in/species")) != 4 {
		t.Fatalf("got %+v and %q", o, reportFiles(t, "in/species"))
	}
	// The report's tables now lie among the inputs, and are not samples.
	for _, tool := range []string{"second", "third"} {
		put(t, "in/t.csv", "true,taxID_"+tool+"\n562,562\n")
		if o := run(t, "annotations", taxdump, "--out=in", "in"); o.code != exitOK || !strings.Contains(o.stdout, "1 read of") {
			t.Fatalf("got %+v", o)
		}
	}
	figures, _ := filepath.Glob("in/*.svg")
	if want := strings.Fields("in/F1_mine.svg in/F1_third.svg in/R2_third.svg in/scores.svg in/sensitivity_precision.svg"); !slices.Equal(figures, want) {
		t.Errorf("got %q, want %q", figures, want)
	}
	if files := reportFiles(t, "in"); slices.Contains(files, "species") {
		t.Errorf("got %q", files)
	}
}

func TestNoTruthIsNoScore(t *testing.T) {
	annotationFolder(t, "t.csv", "seq,taxID_a\nr,562\n")
	o := run(t, "annotations", "--rank", "none", "--out", "out", "in/t.csv")
	if o.code != exitOK || !strings.Contains(o.stdout, "there are no scores") || strings.Contains(o.stdout, "0.000") || len(reportFiles(t, "out")) != 7 {
		t.Errorf("got %+v", o)
	}
	if text := string(corpus.Read(t, "out/quality_scores.csv")); !strings.HasSuffix(text, "\na,1,1"+strings.Repeat(",", 27)+"\n") {
		t.Errorf("got %q", text)
	}
}

func TestAnnotationFailuresWriteNothing(t *testing.T) {
	const table = "true,taxID_a\n1,1\n"
	annotationFolder(t, "a.csv", table, "b.csv", table+"1,1,1\n1,1\n")
	for line, want := range map[string]outcome{
		"--rank none --csv all.csv in":          {code: exitFailed, stderr: "in/b.csv line 3: expected 2 fields but found 3"},
		"in/a.csv":                              {code: exitFailed, stderr: "https://ftp.ncbi.nlm.nih.gov/pub/taxonomy/taxdump.tar.gz"},
		"--rank none absent.csv":                {code: exitFailed, stderr: "absent.csv"},
		"--taxdump in in/a.csv":                 {code: exitFailed, stderr: "holds neither nodes.dmp nor"},
		"--rank g,genus in/a.csv":               {code: exitUsage, stderr: "--rank: genus is given twice"},
		"--calls a:blast=in/a.csv":              {code: exitUsage, stderr: "is not a format"},
		"--calls a=x --calls a:kaiju=y":         {code: exitUsage, stderr: "given twice"},
		"--calls a=in/a.csv --csv in/a.csv":     {code: exitUsage, stderr: "would overwrite an input"},
		"--sheet in/a.csv in":                   {code: exitUsage, stderr: "name one table or folder"},
		"-s 0 in":                               {code: exitUsage, stderr: "1 or more"},
		"--rank none":                           {code: exitUsage, stderr: "name one table or folder"},
		"--rank none --csv ./in/a.csv in/a.csv": {code: exitUsage, stderr: "would overwrite an input"},
		"--rank none --csv in/all.csv in":       {code: exitUsage, stderr: "would pass for a sample"},
	} {
		got := run(t, strings.Fields("annotations --out out "+line)...)
		if got.code != want.code || got.stdout != "" || !strings.Contains(got.stderr, want.stderr) || len(reportFiles(t, ".")) != 1 {
			t.Errorf("%s: got %+v beside %q, want %+v", line, got, reportFiles(t, "."), want)
		}
	}
}

func TestDemoAnnotations(t *testing.T) {
	var stdout strings.Builder
	a := &app{stdout: &stdout, stderr: io.Discard}
	defer a.cleanUp()
	service, err := (&serviceFlags{StateDir: t.TempDir()}).inProcess(t.Context(), a, new(workerFlags).startWorkers)
	if err == nil {
		err = demoAnnotations(t.Context(), a, service)
	}
	want := run(t, "annotations", "--taxdump", corpus.Path(t, "demo/taxdump"), corpus.Path(t, "demo/reads.csv")).stdout
	if err != nil || stdout.String() != want || !strings.Contains(want, "(genus): 200 reads of 5 true taxa") {
		t.Errorf("got %v and\n%swant\n%s", err, stdout.String(), want)
	}
}

func TestAnnotationOutputsSpareTheInput(t *testing.T) {
	const reads = "true,taxID_kraken2\n562,562\n"
	dir := t.TempDir()
	table := put(t, filepath.Join(dir, "quality_scores.csv"), reads)
	got := run(t, "annotations", "--rank=none", "--out", dir, table)
	if got.code != 1 || !strings.Contains(got.stderr, "is one of the inputs") || contentOf(t, table) != reads || len(filesIn(t, dir)) != 1 {
		t.Errorf("got %+v, and the files %v", got, filesIn(t, dir))
	}
}
