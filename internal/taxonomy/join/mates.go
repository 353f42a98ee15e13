package join

import "github.com/truthscore/truthscore/internal/taxonomy/taxon"

// entry is one line's call. The zero entry stands for no line.
type entry struct {
	// packed is the call's code, then the id's mate suffix, then a bit that is always set.
	packed uint32
	length uint32
}

const mateBits = 2

func newEntry(code taxon.Code, mate uint8, length uint32) entry {
	return entry{1<<(taxon.CodeBits+mateBits) | uint32(mate)<<taxon.CodeBits | code, length}
}

func (e entry) present() bool    { return e.packed != 0 }
func (e entry) code() taxon.Code { return e.packed & (1<<taxon.CodeBits - 1) }
func (e entry) mate() uint8      { return uint8(e.packed>>taxon.CodeBits) & (1<<mateBits - 1) }

// idLines are the first two lines that a file has for one id. Whether they are two mates
// or a repeat is known only once all files have been read.
type idLines struct{ first, second entry }

// ofMate returns the line of mate 1 or 2. Lines with no suffix take the free places in order.
func (l idLines) ofMate(mate uint8) entry {
	if swapped := l.first.mate() == 2 || l.second.mate() == 1; swapped == (mate == 1) {
		return l.second
	}
	return l.first
}

// idCounts are what one file's ids tell of its mates and repeats.
type idCounts struct {
	lines, ids, repeatedIDs uint64
	// suffixes has bit 1 or 2 set if any id had that suffix.
	suffixes uint8
	// surplusLine is the first line that cannot be a mate: an id's third, or its second
	// with one suffix.
	surplusLine int
	surplusID   string
	// conflictLine is the first line whose call differs from the first one for its id.
	conflictLine int
	conflictID   string
}

// add records a line among those of its id. The id is only for a message, and may be nil.
func (c *idCounts) add(lines *idLines, next call, id []byte) {
	c.lines++
	c.suffixes |= 1 << next.entry.mate()
	if lines.first.present() {
		c.addRepeat(lines, next, id)
		return
	}
	c.ids++
	lines.first = next.entry
}

func (c *idCounts) addRepeat(lines *idLines, next call, id []byte) {
	isThird, mate := lines.second.present(), next.entry.mate()
	if c.surplusLine == 0 && (isThird || mate != 0 && mate == lines.first.mate()) {
		c.surplusLine, c.surplusID = next.line, string(id)
	}
	if c.conflictLine == 0 && next.entry.code() != lines.first.code() {
		c.conflictLine, c.conflictID = next.line, string(id)
	}
	if !isThird {
		c.repeatedIDs++
		lines.second = next.entry
	}
}

// perMate reports whether the file has a line for each mate of a pair.
func (c *idCounts) perMate() bool {
	const both = 1<<1 | 1<<2
	return c.suffixes&both == both || 2*c.repeatedIDs > c.ids
}
