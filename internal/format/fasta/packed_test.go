package fasta

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/testkit/need"
)

func randomBases(seed uint64, length int) string {
	rng, bases := rand.New(rand.NewPCG(seed, 0)), make([]byte, length)
	for i := range bases {
		bases[i] = "ACGT"[rng.IntN(4)]
	}
	return string(bases)
}

func TestPackedSequencesReadAsTheyWere(t *testing.T) {
	var p packer
	want := map[*Sequence]string{}
	for _, bases := range []string{"", "A", "GT", randomBases(1, 3*blockBytes+5), strings.Repeat("N", 2*blockBytes) + "ACGT"} {
		seq := NewSequence([]byte(bases))
		p.pack(seq)
		want[seq] = bases
	}
	packed := p.finish()
	for seq, bases := range want {
		for range 2 {
			if got := seq.Slice(0, seq.Len()); got != bases || packed.err() != nil {
				t.Errorf("got %.20q, want %.20q; %v", got, bases, packed.err())
			}
			seq.Forget()
		}
	}
	if stored := len(bytes.Join(p.blocks, nil)); stored > blockBytes {
		t.Errorf("three blocks of bases and two of N take %d bytes", stored)
	}
}

// bgzip returns a FASTA file as bgzip packs and indexes it at some level.
func bgzip(t *testing.T, content, level string) File {
	var plain, fai bytes.Buffer
	in, _ := text.FromBytes("ref.fa", []byte(content))
	path := filepath.Join(t.TempDir(), "ref.fa")
	err := Rewrite(in, &plain, &fai)
	err = errors.Join(err, os.WriteFile(path, plain.Bytes(), 0o600))
	err = errors.Join(err, exec.Command(need.Tool(t, "bgzip"), "--index", "--compress-level", level, path).Run())
	stored, storedErr := os.ReadFile(path + ".gz")
	gzi, gziErr := os.ReadFile(path + ".gz.gzi")
	if err := errors.Join(err, storedErr, gziErr); err != nil {
		t.Fatal(err)
	}
	return File{Name: "ref.fa.gz", Content: stored, Reader: bytes.NewReader(stored), FAI: fai.Bytes(), GZI: gzi}
}

func TestABgzippedFileIsInflatedOnlyWhereItIsRead(t *testing.T) {
	bases := randomBases(2, 600_000)
	content := ">a\n" + randomBases(3, 600_000) + "\n>b\n" + bases + "\n"
	f := bgzip(t, content, "1")
	for name, gzi := range map[string][]byte{"its own": f.GZI, "none": nil, "stale": bgzip(t, content, "0").GZI, "cut": f.GZI[:24], "junk": []byte("junk")} {
		f.GZI = gzi
		ref, err := f.Open(func(contig string) bool { return contig == "b" })
		if err != nil {
			t.Fatal(err)
		}
		if ref.packed == nil || len(ref.packed.order) > len(ref.packed.loaded)/2 {
			t.Errorf("%s: the file was scanned", name)
		}
		if got := ref.Sequences["b"].Slice(0, int32(len(bases))); got != bases || ref.Err() != nil {
			t.Errorf("%s: got %.20q; %v", name, got, ref.Err())
		}
	}
}

func TestDamageThatIsMetLaterIsReported(t *testing.T) {
	f := bgzip(t, ">a\n"+randomBases(4, 600_000), "1")
	f.Content[len(f.Content)/2] ^= 0xff
	ref, err := f.Open(func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	ref.Sequences["a"].Slice(0, 600_000)
	if err := ref.Err(); err == nil || !strings.Contains(err.Error(), "ref.fa.gz is damaged") {
		t.Errorf("got %v", err)
	}
}
