package taxon

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/truthscore/truthscore/internal/format"
)

const (
	// AllReads is the group that every read is in.
	AllReads = "all"
	// BlankGroup holds the reads with no value in the column.
	BlankGroup = "(blank)"
	// MaxGroups is as many samples as a request can have files.
	MaxGroups = 10_000
)

// Groups gives codes to the values of the column that reads are grouped by. It is safe
// for concurrent use, as a Codebook is.
type Groups struct {
	// Column is the column's name.
	Column string

	mu     sync.Mutex
	codes  map[string]Code
	values []string // by Code
}

// NewGroups returns the Groups of a column, with no values yet.
func NewGroups(column string) *Groups { return &Groups{Column: column, codes: map[string]Code{}} }

// Code returns the code of a cell's group.
func (g *Groups) Code(cell string) (Code, error) {
	value := cmp.Or(strings.TrimSpace(cell), BlankGroup)
	g.mu.Lock()
	defer g.mu.Unlock()
	code, ok := g.codes[value]
	switch {
	case ok:
		return code, nil
	case value == AllReads:
		return 0, fmt.Errorf("the column %s has the value %q, which is the name of the group of all reads; rename it", g.Column, AllReads)
	case len(value) > MaxLabelBytes:
		return 0, format.TooLarge.Errorf("a value of the column %s is longer than %d bytes", g.Column, MaxLabelBytes)
	case len(g.values) == MaxGroups:
		return 0, format.TooLarge.Errorf("the column %s has more than %d values to group by", g.Column, MaxGroups)
	}
	code = Code(len(g.values))
	g.codes[value], g.values = code, append(g.values, value)
	return code, nil
}
