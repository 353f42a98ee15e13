package fasta_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/text"
)

func TestRewriteWrapsEvenlyAndIndexes(t *testing.T) {
	line := strings.Repeat("ACgtN", 12)
	saved := "\xef\xbb\xbf\r\n>one a description\r\n" + line[:7] + "\r\n\r\n" + line[7:] + line + "AC\r\n>two\n" + line + "\n>three\nGG"
	f, err := text.FromBytes("reference", []byte(saved))
	if err != nil {
		t.Fatal(err)
	}
	var out, index strings.Builder
	if err := fasta.Rewrite(f, &out, &index); err != nil {
		t.Fatal(err)
	}
	if want := ">one\n" + line + "\n" + line + "\nAC\n>two\n" + line + "\n>three\nGG\n"; out.String() != want {
		t.Errorf("wrote %q", &out)
	}
	if want := "one\t122\t5\t60\t61\ntwo\t60\t135\t60\t61\nthree\t2\t203\t2\t3\n"; index.String() != want {
		t.Errorf("indexed %q", &index)
	}
}

func FuzzRewriteKeepsEveryBase(f *testing.F) {
	f.Add(">one x\r\nACGT\r\nac\r\n>two\n" + strings.Repeat("N", 130))
	f.Fuzz(func(t *testing.T, saved string) {
		all := func(string) bool { return true }
		before, err := fasta.Open("saved", []byte(saved), nil, all)
		if err != nil {
			return
		}
		var out, index bytes.Buffer
		file, _ := text.FromBytes("saved", []byte(saved))
		if err := fasta.Rewrite(file, &out, &index); err != nil {
			t.Fatal(err)
		}
		after, err := fasta.Open("rewritten", out.Bytes(), index.Bytes(), all)
		if err != nil || !slices.Equal(before.Names, after.Names) {
			t.Fatalf("wrote %q: %v", &out, err)
		}
		for name, seq := range before.Sequences {
			if got := after.Sequences[name]; got.Slice(0, got.Len()) != seq.Slice(0, seq.Len()) {
				t.Errorf("%q changed in %q", name, &out)
			}
		}
	})
}
