package parity

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

// A recorded case is a folder with the inputs as text, hap.py's files under expected/,
// and this description, which is written last.
type description struct {
	Options      [][]string `json:"options"`
	HappyRefusal string     `json:"happy_refusal,omitempty"`
}

const descriptionFile = "case.json"

func record(t *testing.T, dir string, in inputs, happy answer) {
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, dir, in.texts())
	writeFiles(t, filepath.Join(dir, "expected"), happy.files)
	writeFiles(t, dir, map[string][]byte{descriptionFile: append(must(json.Marshal(description{in.options, happy.refusal})), '\n')})
}

func isRecorded(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, descriptionFile))
	return err == nil
}

func readRecorded(t *testing.T, dir string) (inputs, answer) {
	paths := make([]string, len(fileNames))
	for file, name := range fileNames {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			paths[file] = filepath.Join(dir, name)
		}
	}
	var d description
	corpus.ReadJSON(t, filepath.Join(dir, descriptionFile), &d)
	in := readInputs(t, filepath.Join(dir, "ref.fa"), paths...)
	in.options = d.Options
	if d.HappyRefusal != "" {
		return in, answer{refusal: d.HappyRefusal}
	}
	return in, answer{files: readOutputs(t, filepath.Join(dir, "expected"))}
}
