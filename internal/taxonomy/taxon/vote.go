package taxon

// vote returns the label that most tools called on a read. Any taxon
// beats any other label, and a tie goes to the leftmost column.
//
// Going from right to left, a label reaches its full count at its leftmost
// column, so the winner has the highest (is a taxon, count, step). Those and the
// code are packed into one number: max does not branch, and calls are too
// random for branches to be predicted.
func (t *Tally) vote(read []Code) Code {
	var best, step uint64
	for _, place := range t.voters {
		call := read[place]
		if int(call) >= len(t.ballots) {
			t.ballots = append(t.ballots, make([]uint16, call+1)...)
		}
		t.ballots[call]++
		step += 1 << 32
		best = max(best, uint64(call)<<63|uint64(t.ballots[call])<<48|step|uint64(call))
	}
	for _, place := range t.voters {
		t.ballots[read[place]] = 0
	}
	return Code(best)
}
