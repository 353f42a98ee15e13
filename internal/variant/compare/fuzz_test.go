package compare

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// FuzzCompare checks that any two readable VCFs give a fault or lines that can be
// written and read back.
func FuzzCompare(f *testing.F) {
	const header = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n"
	f.Add("X 1 . A C,AA . . . GT 1|2\nX 9 . CAC C . PASS . GT 1/1\nX 30 . T <DEL> . . END=33 GT 0/1\n",
		"X 1 . AA CA,* 9 q . GT:FT 1/2:r\nX 12 . ACA A . . . GT 1\nX 20 . GGNN TT,<*> . . . GT 0/1\n")
	f.Add("X 5 . A G . . . GT 1\nX 37 . TTTT T . . . GT 1/1\n", "X 5 . AAAAC G . . END=7 GT ./1\nX 40 . T TT . . . GT 0/1/1\n")
	ref := &fasta.Reference{Names: []string{"X"}, Sequences: map[string]*fasta.Sequence{
		"X": fasta.NewSequence([]byte("AAAAAAAACACACACAgtcGGNNRGATTATTTTTTTTTTT")),
	}}
	f.Fuzz(func(t *testing.T, truthLines, queryLines string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second) // A search may rightly take long.
		defer cancel()
		read := func(lines string, options vcf.Options) (*vcf.File, error) {
			return vcf.Read(ctx, corpus.Text(t, "fuzz.vcf", []byte(header+strings.ReplaceAll(lines, " ", "\t"))), options)
		}
		refused := func(err error) bool {
			if err != nil && fault.ReasonOf(err) == fault.Internal && !errors.Is(err, context.DeadlineExceeded) {
				t.Fatal(err)
			}
			return err != nil
		}
		file, err := read(truthLines, TruthOptions(""))
		if refused(err) {
			return
		}
		truth, err := Prepare(ctx, Benchmark{Reference: ref, Truth: file, Confident: map[string][]bed.Interval{"X": {{End: 12}, {Start: 12, End: 36}}}})
		if refused(err) {
			return
		}
		if file, err = read(queryLines, QueryOptions("")); refused(err) {
			return
		}
		_, err = truth.Compare(ctx, file, classify.Full, func(_ int, c ga4gh.Contig) error {
			part, err := ga4gh.Encode(c, 40)
			if err != nil {
				return err
			}
			written, err := ga4gh.Assemble([]*ga4gh.Part{part})
			if diff := ga4gh.Diff([]ga4gh.Contig{c}, corpus.Lines(t, written.Content)); len(diff) > 0 {
				t.Errorf("lines changed on their way through a file: %v", diff)
			}
			return err
		})
		refused(err)
	})
}
