package taxon

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
)

// Rank is a level of a taxonomy, in NCBI's lower-case spelling.
type Rank string

const (
	// NoRank scores labels as they are given.
	NoRank Rank = "none"
	// Genus is the default.
	Genus Rank = "genus"

	domain Rank = "domain"
	// everyRank stands for those of mainRanks that a taxonomy has.
	everyRank Rank = "all"
)

var (
	// ladder lists the ranks that fall back on each other, from coarse to fine.
	ladder    = []Rank{domain, "kingdom", "phylum", "class", "order", "family", Genus, "species", "strain"}
	mainRanks = []Rank{domain, "phylum", "class", "order", "family", Genus, "species"}
)

// Ranks are the ranks that were asked for, in order.
type Ranks []Rank

// ParseRanks reads a rank, several joined by commas, or "all", in any case and with
// SamovaR's aliases. Empty text means Genus. Whether the ranks exist is for
// [Ranks.In] to say.
func ParseRanks(text string) (Ranks, error) {
	if strings.TrimSpace(text) == "" {
		return Ranks{Genus}, nil
	}
	var ranks Ranks
	for name := range strings.SplitSeq(text, ",") {
		switch rank := parseRank(name); {
		case rank == "":
			return nil, fmt.Errorf("%q has a comma too many", text)
		case slices.Contains(ranks, rank):
			return nil, fmt.Errorf("%s is given twice", rank)
		default:
			ranks = append(ranks, rank)
		}
	}
	if len(ranks) > 1 && slices.Contains(ranks, everyRank) {
		return nil, errors.New("all cannot be part of a list")
	}
	return ranks, nil
}

func parseRank(name string) Rank {
	name = strings.ToLower(strings.TrimSpace(name))
	switch name {
	case "none", "exact", "taxid", "raw", "off", "false":
		return NoRank
	case "g", "genera":
		return Genus
	case "sp":
		return "species"
	case "fam":
		return "family"
	default:
		return Rank(name).canonical()
	}
}

// IsList reports whether the ranks were given as a list or as "all".
func (r Ranks) IsList() bool { return len(r) > 1 || slices.Contains(r, everyRank) }

// NeedTaxonomy reports whether any of the ranks remaps labels.
func (r Ranks) NeedTaxonomy() bool { return !slices.Equal(r, Ranks{NoRank}) }

// String joins the ranks with commas.
func (r Ranks) String() string {
	names := make([]string, len(r))
	for i, rank := range r {
		names[i] = string(rank)
	}
	return strings.Join(names, ",")
}

// In returns the ranks to score with a taxonomy, "all" spelled out. It refuses a rank
// that would silently change nothing, such as a misspelt one.
func (r Ranks) In(t *Taxonomy) (Ranks, error) {
	if slices.Contains(r, everyRank) {
		present := slices.DeleteFunc(slices.Clone(mainRanks), func(rank Rank) bool { return !t.HasRank(rank) })
		if len(present) == 0 {
			return nil, fault.New(fault.InvalidRequest, "the taxonomy has none of the ranks from domain to species; name one of its own")
		}
		return present, nil
	}
	for _, rank := range r {
		if rank != NoRank && !slices.Contains(ladder, rank) && !t.HasRank(rank) {
			return nil, fault.New(fault.InvalidRequest, "%q is not a rank of the taxonomy; try species, genus, family, all or none", rank)
		}
	}
	return r, nil
}

// canonical joins the names of the top rank. In 2025 NCBI renamed superkingdom to
// domain, and gave Viruses the rank "acellular root".
func (r Rank) canonical() Rank {
	if r == "superkingdom" || r == "acellular root" {
		return domain
	}
	return r
}

// fallbacks returns r and then the finer ranks to try where a lineage lacks it.
func (r Rank) fallbacks() []Rank {
	if i := slices.Index(ladder, r); i >= 0 {
		return ladder[i:]
	}
	return []Rank{r}
}
