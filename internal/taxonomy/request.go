// Package taxonomy scores annotation tables and classifiers' own outputs. It joins
// the readers to package taxon, and runs as a job in a confined worker.
//
// A job first makes a plan from its inputs' names and headers, then counts the reads of
// each table or joined sample, and last scores the counts.
package taxonomy

import (
	"io"

	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// FileID is a file's place among those of a job, counted from 1. It is 0 for no file.
type FileID int

// Request is what to score, and how. It has either Named or Listed.
type Request struct {
	// Named are tables, or outputs whose names tell their sample and tool.
	Named []FileID
	// Folder tells that Named are the files of a folder, and Skipped are its other files.
	Folder  bool
	Skipped []layout.Skipped
	// SampleFields is as for layout.ParseOutput.
	SampleFields int

	// Listed are outputs that the user has described.
	Listed []Listed
	// Truth is the truth file of the only sample.
	Truth FileID

	// Taxdump is an archive, or the loose files of a dump. It may be empty if no rank needs it.
	Taxdump []FileID
	Ranks   taxon.Ranks
	// By names the column to group reads by, if any.
	By string
	// ScoresOnly leaves out the confusion counts, the false taxa and the names.
	ScoresOnly bool
	// Combined is a file to write the combined table to.
	Combined FileID
}

// Listed is a row of a sheet.
type Listed struct {
	File, Truth               FileID
	Sample, Annotator, Format string
	// Columns describe the sample.
	Columns map[string]string
	// Origin is what messages call the row.
	Origin string
}

// Source is a file that can be read any number of times.
type Source struct {
	Name    string
	Content io.ReaderAt
	Size    int64
}

// Sources are the files of a job.
type Sources []Source

func (s Sources) at(id FileID) *Source { return &s[id-1] }

func (s *Source) stream() (*text.Stream, error) {
	file, err := text.Open(s.Name, s.Content, s.Size)
	if err != nil {
		return nil, err
	}
	return file.Stream(), nil
}
