package taxon

// vote returns the remapped label that most tools called on a read. Any taxon
// beats any other label, and a tie goes to the leftmost column.
//
// Going from right to left, a label reaches its full count at its leftmost
// column, so the winner has the highest (is a taxon, count, step). Those and the
// code are packed into one number: max does not branch, and calls are too
// random for branches to be predicted.
func (t *Tally) vote(read, remapped []Code) Code {
	var best, step uint64
	ballots := t.ballots
	for _, place := range t.voters {
		call := remapped[Index(read[place])]
		ballots[Index(call)]++
		step += 1 << 32
		best = max(best, uint64(call&taxonBit)<<63|uint64(ballots[Index(call)])<<48|step|uint64(call))
	}
	for _, place := range t.voters {
		ballots[Index(remapped[Index(read[place])])] = 0
	}
	return Code(best)
}
