package tabix

import (
	"encoding/binary"
	"errors"
	"strings"
)

var errDamaged = errors.New("the index is damaged")

// cursor walks through an index. Once it has run past the end it gives zeros.
type cursor struct {
	content []byte
	at      int
}

func (c *cursor) isSound() bool { return c.at <= len(c.content) }

func (c *cursor) number() int {
	c.at += 4
	if !c.isSound() {
		return 0
	}
	return int(binary.LittleEndian.Uint32(c.content[c.at-4:]))
}

// names reads what appendColumnsAndNames writes.
func (c *cursor) names() []string {
	c.at += columnsBytes - 4
	length := c.number()
	c.at += length
	if !c.isSound() || length == 0 || c.content[c.at-1] != 0 {
		return nil
	}
	return strings.Split(string(c.content[c.at-length:c.at-1]), "\x00")
}

// prune returns an index in which each contig that is not wanted has only its summary
// bin, and the names of the contigs. A BCF's index has none, and takes those given.
//
// biogo would take longer over the 150,000 bins of a genome than a region takes to score.
// It also allocates whatever a count asks for, and walking the index first checks them.
func prune(content []byte, isCSI bool, names []string, want func(string) bool) (pruned []byte, _ []string, _ error) {
	c := cursor{content: content, at: len("TBI\x01")}
	var contigs, binOffsetBytes int
	summary := summaryBin
	if isCSI {
		smallestBits, depth, auxiliaryBytes := c.number(), c.number(), c.number()
		if smallestBits < 8 || depth > 9 || smallestBits > 32 {
			return nil, nil, errDamaged
		}
		if auxiliary := c; auxiliaryBytes > 0 {
			names = auxiliary.names()
		}
		c.at += auxiliaryBytes
		contigs, binOffsetBytes, summary = c.number(), 8, (1<<(3*depth+3)-1)/7+1
	} else {
		contigs, names = c.number(), c.names()
	}
	if !c.isSound() || contigs == 0 || contigs > len(names) {
		return nil, nil, errDamaged
	}
	pruned = append(pruned, content[:c.at]...)
	for _, name := range names[:contigs] {
		start := c.at
		kept := appendInt32s(nil, 0)
		for bins := c.number(); bins > 0 && c.isSound(); bins-- {
			binStart := c.at
			bin := c.number()
			c.at += binOffsetBytes
			chunks := c.number()
			c.at += 16 * chunks
			if bin == summary && c.isSound() {
				kept = append(appendInt32s(nil, 1), content[binStart:c.at]...)
			}
		}
		if !isCSI {
			windows := c.number()
			c.at += 8 * windows
			kept = appendInt32s(kept, 0)
		}
		if !c.isSound() {
			return nil, nil, errDamaged
		}
		if want(name) {
			kept = content[start:c.at]
		}
		pruned = append(pruned, kept...)
	}
	return pruned, names[:contigs], nil
}
