package fasta_test

import (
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
