package parity

import (
	"fmt"
	"strings"
	"testing"
)

// oddContig has GATTACA at 21 to 27, and is 60 bases long.
const oddContig = "CCTGAACGTTGCATCGGTCCGATTACAGGCTTAGCATGCAATCGTCAGGATCCTAGGTAC"

// oddRecords are at the edge of what hap.py takes. Each is POS, REF, ALT, FILTER,
// INFO, FORMAT and the sample.
func oddRecords() []string {
	alts := func(count int) string {
		list := make([]string, count)
		for i := range list {
			list[i] = "G" + strings.Repeat("C", i+1)
		}
		return strings.Join(list, ",")
	}
	return []string{
		"21 G " + alts(63) + " . . GT 2/63",
		"21 G " + alts(64) + " . . GT 2/64",
		"21 G " + alts(65) + " . . GT 2/65",
		"21 G . . . GT 0/0",
		"21 G A,. . . GT 0/1",
		"21 GAT G,. . . GT 1/2",
		"21 G .,A . . GT 0/2",
		"21 G - . . GT 0/1",
		"21 - GA . . GT 0/1",
		"21 . A . . GT 0/1",
		"21 * A . . GT 0/1",
		"21 GA G* . . GT 0/1",
		"21 GA *A,G . . GT 1/2",
		"21 G G. . . GT 0/1",
		"21 G .G . . GT 1/1",
		"21 G G<ctg> . . GT 0/1",
		"21 G ]c1:9]G . . GT 0/1",
		"21 G * . . GT 1/1",
		"21 G <NON_REF> . . GT 0/1",
		"21 GAT <del> . . GT 0/1",
		"21 GAT <DEL>,G . . GT 1/2",
		"1 CCT <DEL> . . GT 0/1",
		"1 C AC . . GT 0/1",
		"1 CC C . . GT 1/1",
		"1 CC AACT . . GT 0/1",
		"21 G A,G . . GT 0/1",
		"21 G G . . GT 0/0",
		"21 g G . . GT 0/1",
		"21 G A,A . . GT 1/2",
		"21 G a,A . . GT 1/2",
		"21 N A . . GT 0/1",
		"21 G A . END=20 GT 0/1",
		"21 G A . END=5 GT 0/1",
		"21 G A . END=0 GT 0/1",
		"21 G A . END=. GT 0/1",
		"21 G A . END=900 GT 0/1",
		"21 GATT G . END=22 GT 0/1",
		"21 G <NON_REF> . END=900 GT 0/0",
		"60 C T . . GT 0/1",
		"60 C CGG . . GT 1/1",
		"59 ACGG A . . GT 0/1",
		"61 A T . . GT 0/1",
		"90 A T . . GT 0/0",
		"90 A * . . GT 1/1",
		"90 A * . . GT 0/1",
		"21 G A . . GT 0|1/1",
		"21 G A . . GT .",
		"21 G A . . GT .|1",
		"21 G A . . GT 1|.",
		"21 G A . . FT PASS",
		"21 G A . . FT:GT PASS:0/1",
		"21 G A PASS;PASS . GT 0/1",
		"21 G A SB;SB . GT 0/1",
		"21 G A . IMPORT_FAIL GT 0/1",
		"21 GAT CAC . IMPORT_FAIL GT 0/1",
	}
}

// oddInputs gives each odd record a contig of its own, with ordinary calls on both sides.
func oddInputs(file int, male bool) inputs {
	header := []string{
		"##fileformat=VCFv4.2",
		`##FILTER=<ID=SB,Description="Strand bias">`,
		`##INFO=<ID=END,Number=1,Type=Integer,Description="Last base">`,
		`##INFO=<ID=IMPORT_FAIL,Number=0,Type=Flag,Description="Set by hap.py">`,
		`##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">`,
		`##FORMAT=<ID=FT,Number=1,Type=String,Description="Filters">`,
		"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tSAMPLE",
	}
	in := inputs{headers: [2][]string{header, header}, hasBED: true}
	add := func(file int, name, record string) {
		f := strings.Fields(record)
		in.rows = append(in.rows, parseRow(file, strings.Join(append([]string{name, f[0], ".", f[1], f[2], "50"}, f[3:]...), "\t")))
	}
	for i, record := range oddRecords() {
		name := fmt.Sprint("c", i+1)
		in.contigs = append(in.contigs, contig{name, oddContig})
		if strings.HasPrefix(record, "1 ") {
			add(file, name, record)
		}
		add(truthFile, name, "9 T A . . GT 0/1")
		add(queryFile, name, "9 T A . . GT 0/1")
		if !strings.HasPrefix(record, "1 ") {
			add(file, name, record)
		}
		add(1-file, name, "21 G A . . GT 0/1")
		in.rows = append(in.rows, row{file: bedFile, contig: name, end: 21})
	}
	if male {
		in.contigs = append(in.contigs, contig{"X", oddContig})
		add(truthFile, "X", "9 T A . . GT 1")
	}
	return in
}

// The native engine must refuse the records that hap.py fails on, and only those.
func TestOddRecords(t *testing.T) {
	needHappy(t)
	underXCmp := oddInputs(queryFile, false)
	underXCmp.options = [][]string{{"--engine", "xcmp"}}
	for name, in := range map[string]inputs{
		"query": oddInputs(queryFile, false), "truth": oddInputs(truthFile, false), "male-truth": oddInputs(truthFile, true),
		"xcmp-query": underXCmp,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in, native := withoutRefused(t, in, func(in inputs, r row, why string) {
				t.Run(r.contig, func(t *testing.T) { checkRefusal(t, in, r, why) })
			})
			checkEqual(t, in, native)
		})
	}
}
