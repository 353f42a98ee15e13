// Command makeround writes a generated round into a folder.
//
//	go run ./internal/testkit/synth/makeround -length 15000000 -queries 8 -bgzf DIR
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/truthscore/truthscore/internal/testkit/synth"
)

func main() {
	o := synth.Human()
	flag.Uint64Var(&o.Seed, "seed", o.Seed, "the same seed gives the same bytes")
	flag.IntVar(&o.Contigs, "contigs", o.Contigs, "number of contigs")
	flag.IntVar(&o.Length, "length", o.Length, "bases in each contig")
	flag.Float64Var(&o.Density, "density", o.Density, "truth records per kilobase")
	flag.IntVar(&o.Planted, "planted", o.Planted, "mutations planted on each contig")
	flag.IntVar(&o.Queries, "queries", o.Queries, "number of queries")
	flag.Float64Var(&o.Mess, "mess", o.Mess, "share of calls missed, miscalled or spelled another way")
	flag.Float64Var(&o.Overcall, "overcall", o.Overcall, "extra false calls for each truth record")
	flag.StringVar((*string)(&o.Caller), "caller", string(o.Caller), "gatk, gvcf, freebayes, deepvariant or bare")
	flag.BoolVar(&o.BGZF, "bgzf", o.BGZF, "compress and index the VCFs")
	if flag.Parse(); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: makeround [flags] DIR")
		flag.PrintDefaults()
		os.Exit(2)
	}
	round, err := synth.Write(flag.Arg(0), o)
	if err != nil {
		fmt.Fprintln(os.Stderr, "makeround:", err)
		os.Exit(1)
	}
	fmt.Printf("%d truth records, %d query records\n", round.TruthRecords, round.QueryRecords)
}
