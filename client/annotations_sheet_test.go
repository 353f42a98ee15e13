package client

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const cleanSheet = "Path,sample,annotator,truth,Site\nk.txt,s1,kraken2,../t.tsv,gut\n/data/b.tsv,s1,mine,,\n"

func readSheetOf(t *testing.T, content string) (folder string, _ []*pb.ClassifierOutput, _ error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sheet")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	outputs, err := SheetOutputs(path)
	return filepath.Dir(path), outputs, err
}

func TestSavedSheetsReadAlike(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(cleanSheet))
	_ = w.Close()
	for _, content := range []string{
		cleanSheet, packed.String(), "\ufeff" + strings.ReplaceAll(cleanSheet, "\n", ",\r\n,,\r\n"),
		strings.ReplaceAll(cleanSheet, ",", "\t"), strings.ReplaceAll(cleanSheet, ",", " ; "), strings.ReplaceAll(cleanSheet, "\n", "\r"),
	} {
		folder, got, err := readSheetOf(t, content)
		want := []*pb.ClassifierOutput{
			{
				File: File(filepath.Join(folder, "k.txt")), Truth: File(filepath.Join(filepath.Dir(folder), "t.tsv")),
				Sample: "s1", Annotator: "kraken2", Columns: map[string]string{"site": "gut"},
			},
			{File: File("/data/b.tsv"), Sample: "s1", Annotator: "mine", Columns: map[string]string{"site": ""}},
		}
		if diff := cmp.Diff(want, got, protocmp.Transform(), protocmp.IgnoreFields(&pb.ClassifierOutput{}, "origin")); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", content, err, diff)
		}
	}
}

func TestBadSheetsNameTheLineAndCause(t *testing.T) {
	for content, want := range map[string]string{
		"sample,annotator,path\n":      "is empty",
		"\nsample,tool,path\n":         `line 2: the header has no column "annotator"`,
		"sample,annotator,path,PATH\n": `line 1: two columns are headed "PATH"`,
		cleanSheet + "a,b,c,d,e,f\n":   "line 4: expected 5 fields but found 6",
		cleanSheet + "k.txt,,kaiju\n":  "line 4: the sample or the path is blank",
		cleanSheet + "\"k.txt\n":       "line 4",
	} {
		if _, _, err := readSheetOf(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func FuzzSheetOutputs(f *testing.F) {
	f.Add(cleanSheet)
	f.Fuzz(func(t *testing.T, content string) {
		_, outputs, _ := readSheetOf(t, content)
		for _, output := range outputs {
			if output.GetFile().GetName() == "" || output.GetSample() == "" {
				t.Errorf("got %v", output)
			}
		}
	})
}
