// Package example holds a small synthetic annotation table, for the demo and the
// docs. Its reads and calls are made up. Its taxids and names are NCBI's, in a
// taxonomy cut down to families, genera, species and one strain.
package example

import "embed"

// The paths in Files.
const (
	Table   = "reads.csv"
	Taxdump = "taxdump"
)

// Files holds the table and its taxdump folder.
//
//go:embed reads.csv taxdump
var Files embed.FS
