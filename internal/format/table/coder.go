package table

import "encoding/binary"

const (
	wordBytes = 8
	// recentBits gives the few thousand taxids that are common in a sample room to rarely collide.
	recentBits = 15
	// maxCached bounds a Coder's memory; rarer cells are looked up each time.
	maxCached = 1 << 18
)

// Code is the number that a caller gives to a cell's text.
type Code = uint32

// Coder is one goroutine's cache of the codes of cells.
type Coder struct {
	lookUp func(cell string) (Code, error)
	recent *recentCells
	known  map[string]Code
}

// NewCoder returns a Coder that asks lookUp for each cell that it has not seen.
func NewCoder(lookUp func(cell string) (Code, error)) *Coder {
	return &Coder{lookUp: lookUp, recent: new(recentCells), known: map[string]Code{}}
}

// recentCells holds cells under a word long, as every NCBI taxid is. A cell has one
// slot, which it takes from any other.
type recentCells [1 << recentBits]recentCell

type recentCell struct {
	key  uint64
	code Code
}

func (r *recentCells) slot(key uint64) *recentCell {
	const golden = 0x9e3779b97f4a7c15
	return &r[key*golden>>(64-recentBits)]
}

// shortKey packs the low bytes of a word that mask covers, and their number, into a
// key that is not 0.
func shortKey(word, mask uint64) uint64 { return word&mask | (mask + 1) }

// Code returns the code of a cell.
func (c *Coder) Code(cell []byte) (Code, error) {
	if len(cell) >= wordBytes {
		return c.knownCode(cell)
	}
	if cap(cell) < wordBytes {
		cell = append(make([]byte, 0, wordBytes), cell...)
	}
	key := shortKey(binary.LittleEndian.Uint64(cell[:wordBytes]), 1<<(8*len(cell))-1)
	slot := c.recent.slot(key)
	if slot.key != key {
		code, err := c.knownCode(cell)
		if err != nil {
			return 0, err
		}
		*slot = recentCell{key, code}
	}
	return slot.code, nil
}

func (c *Coder) knownCode(cell []byte) (Code, error) {
	code, ok := c.known[string(cell)]
	if ok {
		return code, nil
	}
	text := string(cell)
	code, err := c.lookUp(text)
	if err == nil && len(c.known) < maxCached {
		c.known[text] = code
	}
	return code, err
}
