package synth

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

func write(t *testing.T, o Options) Round {
	t.Helper()
	round, err := Write(t.TempDir(), o)
	if err != nil {
		t.Fatal(err)
	}
	return round
}

// read returns a VCF's records, and fails on anything that a strict reader would.
func read(t *testing.T, path string) (file *vcf.File, records int) {
	t.Helper()
	file, err := vcf.Read(t.Context(), corpus.Text(t, path, corpus.Read(t, path)), vcf.Options{SampleFilters: true})
	if err != nil {
		t.Fatal(err)
	}
	if file.Oddities != (vcf.Oddities{}) {
		t.Errorf("%s: %+v", path, file.Oddities)
	}
	for _, c := range file.Contigs {
		records += len(c.Records)
	}
	return file, records
}

func small() Options {
	o := Human()
	o.Contigs, o.Length, o.Planted = 2, 100_000, 20
	return o
}

func TestAQueryDependsOnlyOnItsSeed(t *testing.T) {
	o := small()
	first := corpus.Read(t, write(t, o).Queries[0])
	o.Queries = 3
	more := write(t, o)
	if !bytes.Equal(first, corpus.Read(t, more.Queries[0])) {
		t.Error("the first query changed with the number of queries")
	}
	o.Seed++
	if bytes.Equal(first, corpus.Read(t, more.Queries[1])) || bytes.Equal(first, corpus.Read(t, write(t, o).Queries[0])) {
		t.Error("two queries are the same")
	}
}

func TestEveryCallerWritesAValidRoundOnItsReference(t *testing.T) {
	for caller := range layouts {
		o := small()
		o.Caller, o.Mess, o.BGZF = caller, 0.5, caller != Bare
		round := write(t, o)
		ref, err := fasta.Open("ref", corpus.Read(t, round.Reference), corpus.Read(t, round.Reference+".fai"), func(string) bool { return true })
		if err != nil {
			t.Fatal(err)
		}
		for path, want := range map[string]int{round.Truth: round.TruthRecords, round.Queries[0]: round.QueryRecords} {
			file, records := read(t, path)
			if records != want || records < 250 {
				t.Errorf("%s has %d records, and is said to have %d", path, records, want)
			}
			for _, c := range file.Contigs {
				for _, r := range c.Records {
					if got := ref.Sequences[c.Name].Slice(r.Pos, r.RefEnd()); got != r.Ref {
						t.Fatalf("%s line %d: REF is %s over %s", path, r.Line, r.Ref, got)
					}
				}
			}
		}
		if _, plants := read(t, round.Mutations); plants < 35 || plants > 40 {
			t.Errorf("%d of 40 mutations were planted", plants)
		}
	}
}

func TestOvercallAddsFalseCalls(t *testing.T) {
	o := small()
	o.Overcall = 3
	if round := write(t, o); round.QueryRecords < 3*round.TruthRecords {
		t.Errorf("%d calls for %d true ones", round.QueryRecords, round.TruthRecords)
	}
}

func TestHostileRoundsAreValidAndAboutAsLargeAsAsked(t *testing.T) {
	const want = 5000
	for seed := range uint64(30) {
		round := write(t, Hostile(seed, want))
		_, truth := read(t, round.Truth)
		if _, query := read(t, round.Queries[0]); truth+query < want/2 || truth+query > want*2 {
			t.Errorf("seed %d has %d truth and %d query records", seed, truth, query)
		}
	}
}

func TestWriteReportsAFileThatItCannotCreate(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "truth.vcf"), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := Write(dir, small()); err == nil {
		t.Error("no error")
	}
}
