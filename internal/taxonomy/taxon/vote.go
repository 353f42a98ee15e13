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
	ballot, votes := t.ballot[:len(t.voters)], t.votes
	for i, place := range t.voters {
		call := remapped[Index(read[place])]
		count := votes[Index(call)] + 1
		ballot[i], votes[Index(call)] = call, count
		step += 1 << 32
		best = max(best, uint64(call&taxonBit)<<63|uint64(count)<<48|step|uint64(call))
	}
	for _, call := range ballot {
		votes[Index(call)] = 0
	}
	return Code(best)
}
