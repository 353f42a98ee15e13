package main

// sweepWorkloads set a sweep of 100 cut-offs beside one cold score of the same callset.
func (b *bench) sweepWorkloads() []workload {
	oneScore := func(r *round, query string) (*peer, error) {
		return b.timePeer("one score", b.vcfCommand(r, r.query(query))...)
	}
	sweep := b.commandLine("--sweep", "QUAL")
	return []workload{
		callsets("sweep, round", b.typicalRound(), "q1", sweep, oneScore),
		callsets("sweep, real", b.public("round-hg002-chr20-5mb"), "bcftools-default", sweep, oneScore),
		callsets("sweep, dense", b.public("real-hg002-mhc"), "deepvariant-hifi", sweep, oneScore),
	}
}
