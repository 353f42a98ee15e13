package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// IsPrefixed reports whether more of the names are in the style of "chr20" than in
// that of "20", by hap.py's lists (pre.py).
func IsPrefixed(names []string) bool {
	lead := 0
	for _, name := range names {
		bare, prefixed := strings.CutPrefix(name, "chr")
		number, err := strconv.ParseUint(bare, 10, 8)
		human := err == nil && number <= 22 && strconv.FormatUint(number, 10) == bare || bare == "X" || bare == "Y"
		switch {
		case prefixed && (human || bare == "M"):
			lead++
		case !prefixed && (human || bare == "MT"):
			lead--
		}
	}
	return lead > 0
}

// WithPrefix returns what hap.py renames a contig to when it adds "chr".
func WithPrefix(name string) string {
	if name != "" && strings.IndexByte("0123456789XYM", name[0]) >= 0 {
		name = "chr" + name
	}
	return strings.Replace(name, "chrMT", "chrM", 1)
}

// Prefix tells when a file's contigs gain "chr". A prefix is never removed.
type Prefix uint8

const (
	// PrefixAsNeeded adds it if the reference is prefixed and the file is not.
	PrefixAsNeeded Prefix = iota
	// PrefixAlways is hap.py's --fixchr.
	PrefixAlways
	// PrefixNever is hap.py's --no-fixchr.
	PrefixNever
)

// AdoptPrefix applies [PrefixAsNeeded].
func AdoptPrefix(file *vcf.File, referencePrefixed bool) (renamed bool) {
	return PrefixAsNeeded.Apply(file, referencePrefixed)
}

// Apply renames a file's contigs, and reports whether any name changed.
func (p Prefix) Apply(file *vcf.File, referencePrefixed bool) (renamed bool) {
	if p == PrefixNever || p == PrefixAsNeeded && (!referencePrefixed || IsPrefixed(file.ContigNames())) {
		return false
	}
	byName := map[string]*vcf.Contig{}
	file.Contigs = slices.DeleteFunc(file.Contigs, func(c *vcf.Contig) bool {
		name := WithPrefix(c.Name)
		renamed, c.Name = renamed || name != c.Name, name
		twin := byName[name]
		if twin == nil {
			byName[name] = c
			return false
		}
		twin.Absorb(c)
		return true
	})
	return renamed
}

// CheckContigs refuses a file that has none of the contigs to compare, as when only one of
// the two says "chr". An empty truth has a fault of its own to report.
func (b *Benchmark) CheckContigs(role, name string, contigs []string) error {
	truth := b.Truth.ContigNames()
	inTruth := map[string]bool{}
	for _, contig := range truth {
		inTruth[contig] = true
	}
	compared := func(contig string) bool {
		_, located := b.Selection.Locations[contig]
		return located || inTruth[contig]
	}
	if len(truth) == 0 || slices.ContainsFunc(contigs, compared) {
		return nil
	}
	return noCommonContig(role, name, contigs, b.Truth.Name, truth)
}

func noCommonContig(role, name string, contigs []string, truthName string, truth []string) error {
	return fault.New(fault.NoCommonContig, "the %s and the truth share no contig: %s has %s, %s has %s",
		role, name, ListNames(contigs), truthName, ListNames(truth))
}

// ListNames shows the first few of some contig names, for a message.
func ListNames(names []string) string {
	const shown = 3
	if len(names) == 0 {
		return "none"
	}
	list := strings.Trim(fmt.Sprintf("%.60q", names[:min(len(names), shown)]), "[]")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return list
}
