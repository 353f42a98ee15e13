package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

const (
	wordBytes = 8
	// recentBits gives the few thousand taxids that are common in a sample room to rarely collide.
	recentBits = 15
	// maxCached bounds a Coder's memory; rarer cells go to the codebook each time.
	maxCached = 1 << 18
)

var errHeading = errors.New("a second header, with other columns than the first")

// groupedDigits matches "9,606" and "1.234.567". It could be one taxid, a list
// of them or a fraction, and at a rank would silently become its first group.
var groupedDigits = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[1-9][0-9]{0,2}([,. '\x{a0}\x{202f}\x{2019}][0-9]{3})+([.,][0-9]{1,2})?$`)
})

// Coder is one goroutine's cache in front of a codebook.
type Coder struct {
	book   *taxon.Codebook
	recent *recentCells
	known  map[string]taxon.Code
}

// NewCoder returns an empty Coder.
func NewCoder(book *taxon.Codebook) *Coder {
	return &Coder{book: book, recent: new(recentCells), known: map[string]taxon.Code{}}
}

// recentCells holds cells under a word long, as every NCBI taxid is. A cell has one
// slot, which it takes from any other.
type recentCells [1 << recentBits]recentCell

type recentCell struct {
	key  uint64
	code taxon.Code
}

func (r *recentCells) slot(key uint64) *recentCell {
	const golden = 0x9e3779b97f4a7c15
	return &r[key*golden>>(64-recentBits)]
}

// shortKey packs the low bytes of a word that mask covers, and their number, into a
// key that is not 0.
func shortKey(word, mask uint64) uint64 { return word&mask | (mask + 1) }

// Code returns the code of a cell.
func (c *Coder) Code(cell []byte) (taxon.Code, error) {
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

func (c *Coder) knownCode(cell []byte) (taxon.Code, error) {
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

// trimHeading also removes the byte-order mark of a table that was appended to another.
func trimHeading(cell string) string { return strings.TrimSpace(strings.TrimPrefix(cell, "\ufeff")) }

// isHeading reports whether a cell can only be a heading. "taxid_562" can be a label.
func isHeading(cell string) bool {
	text := trimHeading(cell)
	return strings.EqualFold(text, TruthHeading) || strings.TrimLeft(annotatorIn(text), "0123456789") != ""
}

// lookUp refuses cells that would pass for a taxon but are a slip in the file.
func (c *Coder) lookUp(cell string) (taxon.Code, error) {
	if isHeading(cell) {
		return 0, errHeading
	}
	text := strings.TrimSpace(cell)
	// "562.000" is a whole number, as a program that prints floats writes it.
	if strings.ContainsAny(text, ",. '\u00a0\u202f\u2019") && strings.TrimLeft(text, "0123456789") != ".000" && groupedDigits().MatchString(text) {
		return 0, fmt.Errorf("%q looks like a taxid with thousands separators; save the column as plain numbers", text)
	}
	return c.book.Code(cell)
}
