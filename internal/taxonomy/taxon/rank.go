package taxon

import (
	"slices"
	"strings"
)

// Rank is a level of a taxonomy, in NCBI's lower-case spelling.
type Rank string

const (
	// NoRank scores ids as they are given.
	NoRank Rank = "none"
	// Genus is the default.
	Genus Rank = "genus"
)

// ladder lists the ranks that fall back on each other, from coarse to fine.
var ladder = []Rank{"superkingdom", "kingdom", "phylum", "class", "order", "family", Genus, "species", "strain"}

// minorRanks are NCBI's other ranks, which a small taxonomy may not hold.
var minorRanks = []Rank{
	"realm", "subkingdom", "superphylum", "subphylum", "superclass", "subclass", "infraclass", "cohort", "subcohort",
	"superorder", "suborder", "infraorder", "parvorder", "superfamily", "subfamily", "tribe", "subtribe", "subgenus",
	"section", "subsection", "series", "species group", "species subgroup", "subspecies", "varietas", "forma",
	"serogroup", "serotype", "biotype", "genotype", "isolate", "clade",
}

// ParseRank resolves letter case and SamovaR's aliases. Empty means Genus.
// Whether the rank exists is for [Taxonomy.HasRank] to say.
func ParseRank(name string) Rank {
	switch name = strings.ToLower(strings.TrimSpace(name)); name {
	case "none", "exact", "taxid", "raw", "off", "false":
		return NoRank
	case "", "g", "genera":
		return Genus
	case "sp":
		return "species"
	case "fam":
		return "family"
	default:
		return Rank(name)
	}
}

// canonical joins the two names of the top rank: NCBI renamed it in 2025.
func (r Rank) canonical() Rank {
	if r == "domain" {
		return ladder[0]
	}
	return r
}

// fallbacks returns r and then the finer ranks to try where a lineage lacks it.
func (r Rank) fallbacks() []Rank {
	if i := slices.Index(ladder, r.canonical()); i >= 0 {
		return ladder[i:]
	}
	return []Rank{r}
}
