package taxonomy

import (
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/table"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// sampleColumn is the column that a file's name or a sheet's row gives.
const sampleColumn = "sample"

// plan is what the names and headers of a job's inputs tell. It has tables or samples.
type plan struct {
	Request
	sources Sources

	tables     []plannedTable
	samples    []*sample
	annotators []string // in order of first appearance, which breaks tied votes
}

func newPlan(r Request, sources Sources) (*plan, error) {
	p := &plan{Request: r, sources: sources}
	p.Folder, p.Skipped = r.Folder || len(r.Named) > 1, slices.Clone(r.Skipped)
	var err error
	switch {
	case len(r.Listed) > 0:
		err = p.addListed()
	case len(r.Named) > 0:
		err = p.addNamed()
	default:
		err = fault.New(fault.InvalidRequest, "there are no annotations to score")
	}
	if err != nil {
		return nil, err
	}
	return p, p.addTruth()
}

// addNamed plans the tables or, if none has rows, the classifiers' outputs.
func (p *plan) addNamed() error {
	var tables, outputs []*Source
	for _, id := range p.Named {
		switch source := p.sources.at(id); {
		case layout.IsRaw(source.Name):
			outputs = append(outputs, source)
		case layout.IsCombined(source.Name) && p.Folder:
			p.skip(source, layout.CombinedTable)
		default:
			tables = append(tables, source)
		}
	}
	byName := func(a, b *Source) int { return strings.Compare(a.Name, b.Name) }
	slices.SortStableFunc(tables, byName)
	slices.SortStableFunc(outputs, byName)
	if err := p.addTables(tables); err != nil {
		return err
	}
	if len(p.tables) > 0 {
		for _, source := range outputs {
			p.skip(source, layout.RawBesideTables)
		}
	} else if err := p.addNamedOutputs(outputs); err != nil {
		return err
	}

	subject := p.sources.at(p.Named[0]).Name + " has"
	if len(p.Named) > 1 {
		subject = "the inputs have"
	}
	switch {
	case len(p.tables)+len(p.samples) == 0:
		var why notes
		why.addSkipped(p.Skipped)
		return fault.New(fault.MalformedFile, "%s no reads to score. %s", subject, strings.Join(why, " "))
	case len(p.annotators) == 0 && p.Truth == 0: // With one, addTruth says more.
		return fault.New(fault.MalformedFile, "%s no annotator: no column is headed %s<tool>", subject, table.AnnotatorPrefix)
	}
	return nil
}

func (p *plan) skip(source *Source, reason layout.SkipReason) {
	p.Skipped = append(p.Skipped, layout.Skipped{Name: source.Name, Reason: reason})
}

// placeOf returns an annotator's place in a read, adding the annotator if it is new.
func (p *plan) placeOf(annotator string) (int, error) {
	if i := slices.Index(p.annotators, annotator); i >= 0 {
		return 1 + i, nil
	}
	switch {
	case len(annotator) > table.MaxNameBytes:
		return 0, fault.New(fault.LimitExceeded, "an annotator's name is longer than %d bytes", table.MaxNameBytes)
	case len(p.annotators) == taxon.MaxAnnotators:
		return 0, fault.New(fault.LimitExceeded, "more than %d annotators", taxon.MaxAnnotators)
	}
	p.annotators = append(p.annotators, annotator)
	return len(p.annotators), nil
}

// addTruth gives the request's truth file to the only sample.
func (p *plan) addTruth() error {
	if p.Truth == 0 {
		return nil
	}
	name := p.sources.at(p.Truth).Name
	switch {
	case len(p.tables) > 0:
		return fault.New(fault.InvalidRequest, "--truth %s is for classifiers' own outputs, but %s is a table, which has its truth in the column %q",
			name, p.tables[0].source.Name, table.TruthHeading)
	case len(p.samples) > 1:
		return fault.New(fault.InvalidRequest, "--truth %s cannot serve both %s and %s, since read ids repeat between samples; give each its own truth in a sheet",
			name, p.samples[0].name, p.samples[1].name)
	}
	return p.samples[0].setTruth(p.sources.at(p.Truth), "--truth")
}
