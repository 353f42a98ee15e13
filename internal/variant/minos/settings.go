package minos

// Version names a released formula. A released formula never changes.
type Version string

// The released versions.
const (
	V1 Version = "v1"
	V2 Version = "v2"
)

// Rules chooses between Minos's published definition and its validators' code,
// where the two differ.
type Rules string

const (
	// Published follows the definition.
	Published Rules = "published"
	// Network follows the validators. It gives no score where they have none, and
	// none that they could not arrive at.
	Network Rules = "network"
)

// FPZygosity is the way in which v2 gives a class to a false SNP call at a site with
// no truth genotype.
type FPZygosity string

const (
	// ByCall lets the call's own genotype decide, as v2's published definition does.
	ByCall FPZygosity = "call"
	// AlwaysHet makes it snp_het. Validators' code takes a missing GT for a genotype.
	AlwaysHet FPZygosity = "het"
)

// Settings are the choices that a score depends on.
type Settings struct {
	// Version is empty for a caller who wants metrics alone.
	Version Version
	Rules   Rules
	// FPZygosity is empty unless the caller overrides that of the rules.
	FPZygosity     FPZygosity
	OvercallStrict bool
}

// Zygosity returns the FPZygosity that applies.
func (s Settings) Zygosity() FPZygosity {
	switch {
	case s.FPZygosity != "":
		return s.FPZygosity
	case s.Rules == Network:
		return AlwaysHet
	default:
		return ByCall
	}
}

// UnderOtherRules returns the same settings with the rules that they do not use.
func (s Settings) UnderOtherRules() Settings {
	if s.Rules == Network {
		s.Rules = Published
	} else {
		s.Rules = Network
	}
	return s
}
