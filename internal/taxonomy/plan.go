// Package taxonomy scores annotation tables and raw classifier outputs. It
// joins the readers to package taxon, and runs as a job in a confined worker.
package taxonomy

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/table"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// Source is a file that can be read any number of times.
type Source struct {
	Name    string
	Content io.ReaderAt
	Size    int64
}

func (s Source) open() (*text.File, error) { return text.Open(s.Name, s.Content, s.Size) }

// openAs opens a source with one of the formats' Open functions.
func openAs[Format any](s Source, open func(name string, text *text.Stream) (*Format, error)) (*Format, error) {
	file, err := s.open()
	if err != nil {
		return nil, err
	}
	return open(s.Name, file.Stream())
}

// part is a table, or a sample's classifier outputs, which join into one.
type part struct {
	sample  string
	sources []Source
	columns []table.Column // of a join, one for each source
}

// plan is what the names and headers of a job's inputs tell.
type plan struct {
	raw        bool
	parts      []part
	annotators []string // in order of first appearance, which breaks tied votes
	skipped    []layout.Skipped
}

func newPlan(sources []Source) (*plan, error) {
	if len(sources) == 0 {
		return nil, fault.New(fault.InvalidRequest, "there are no annotations to score")
	}
	p := new(plan)
	sources, p.skipped = layout.Select(sources, func(s Source) string { return s.Name })
	p.raw = layout.IsRaw(sources[0].Name)
	add := p.addTables
	if p.raw {
		add = p.addSamples
	}
	if err := add(sources); err != nil {
		return nil, err
	}
	subject := sources[0].Name + " has"
	if len(sources) > 1 {
		subject = "the inputs have"
	}
	switch {
	case len(p.parts) == 0:
		return nil, fault.New(fault.MalformedFile, "%s no reads", subject)
	case len(p.annotators) == 0:
		return nil, fault.New(fault.MalformedFile, "%s no annotator: no column is headed %s<tool>", subject, table.AnnotatorPrefix)
	}
	return p, nil
}

func (p *plan) addTables(sources []Source) error {
	for _, source := range sources {
		t, err := openAs(source, table.Open)
		if err != nil {
			return err
		}
		sample, _, _ := strings.Cut(path.Base(source.Name), ".")
		if err := p.add(part{sample, []Source{source}, t.Columns}, t.Empty); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) add(next part, empty bool) error {
	if empty {
		for _, source := range next.sources {
			p.skipped = append(p.skipped, layout.Skipped{Name: source.Name, Reason: layout.NoRows})
		}
		return nil
	}
	p.parts = append(p.parts, next)
	for _, c := range next.columns {
		if c.Annotator == "" || slices.Contains(p.annotators, c.Annotator) {
			continue
		}
		if len(p.annotators) == taxon.MaxAnnotators {
			return fault.New(fault.LimitExceeded, "more than %d annotators", taxon.MaxAnnotators)
		}
		p.annotators = append(p.annotators, c.Annotator)
	}
	return nil
}
