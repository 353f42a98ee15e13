package minos

// Version names a released formula. A released formula never changes.
type Version string

// The released versions.
const (
	V1 Version = "v1"
	V2 Version = "v2"
)

// FPZygosity is the rule for the v2 class of a false SNP call at a site with no
// truth genotype.
type FPZygosity string

const (
	// ByCall lets the call's own genotype decide, as v2's published definition does.
	ByCall FPZygosity = "call"
	// AlwaysHet makes it snp_het, as validators deployed in October 2026 do.
	AlwaysHet FPZygosity = "het"
)

// Settings are the choices that a score depends on. One round has one set.
type Settings struct {
	Version        Version
	FPZygosity     FPZygosity
	OvercallStrict bool
}
