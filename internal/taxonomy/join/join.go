// Package join joins the outputs of several classifiers on one sample by read id, and
// refuses files that do not seem to be of the same reads.
//
// There are two ways to join, with the same outcome. [Joiner.InOrder] reads the files
// side by side and keeps nothing for each read, but gives up unless they list reads in
// about the same order. [Joiner.ByIndex] takes any order, and keeps all reads in memory.
package join

import (
	"github.com/truthscore/truthscore/internal/format/classifier"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// File is a classifier's output, or a truth file.
type File struct {
	Name   string
	Format classifier.Format
	// Size is that of the file as it is stored.
	Size int64
	// Open reads the file anew from its start.
	Open func() (*classifier.File, error)
	// Tool is set if the file's sample was guessed from its name. Two runs of one tool
	// must then list the same reads.
	Tool string
}

// Sample is what is joined.
type Sample struct {
	// Truth may be nil, and then each read's truth is taken from its id.
	Truth   *File
	Outputs []File
}

// files returns the truth file, if there is one, and then the outputs.
func (s Sample) files() []File {
	if s.Truth == nil {
		return s.Outputs
	}
	return append([]File{*s.Truth}, s.Outputs...)
}

// Size returns the size of all its files as they are stored.
func (s Sample) Size() (size int64) {
	for _, file := range s.files() {
		size += file.Size
	}
	return size
}

// Read is a joined read. It is valid until the function that was given it returns.
type Read struct {
	// Truth and Calls, which has one for each output, are codes of the Joiner's Labels.
	Truth taxon.Code
	Calls []taxon.Code
	// ReadType is set under Options.ReadTypes.
	ReadType taxon.Code

	// ID and Length are set under Options.Details. Length is 0 if no file tells it.
	ID     []byte
	Length uint32
	// Mate is 1 or 2 if each mate of a pair is a read, and else 0.
	Mate uint8
}

// Summary tells how a sample's files joined.
type Summary struct {
	// PerMate tells that each mate of a pair is a read.
	PerMate bool
	// List names the file that has the read list, and Listed counts its reads.
	List   string
	Listed uint64
	// NoUnclassified tells that neither a truth file nor an unclassified read shows that
	// the list is whole.
	NoUnclassified bool
	Outputs        []OutputSummary
}

// OutputSummary counts the reads of one output.
type OutputSummary struct {
	Reads uint64
	// Lacking are on the read list and not in the output; NotInTruth are in the output
	// and not in the truth file.
	Lacking, NotInTruth uint64
	// Repeated counts the lines that were passed over for repeating a read id.
	Repeated uint64
}

// Options configure a Joiner.
type Options struct {
	// Taxonomy may be nil, unless one of Centrifuge's reads has matches that differ.
	Taxonomy *taxon.Taxonomy
	// ReadTypes, if set, codes the read type in each id.
	ReadTypes *taxon.Groups
	// Details asks for each read's id and length.
	Details bool
	// Workers is the number of goroutines, which changes no result.
	Workers int
}

// Joiner joins samples, one at a time.
type Joiner struct {
	// Labels has the labels as they are given, since two taxids for one read contradict
	// each other even where they have the same genus.
	Labels *taxon.Codebook

	options Options
	parsers []*parser
	origins *idReader
}

// New returns a Joiner.
func New(options Options) *Joiner {
	j := &Joiner{Labels: taxon.NewCodebook(nil, taxon.NoRank), options: options}
	j.origins = j.newIDReader()
	return j
}
