package taxonomy

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/classifier"
	"github.com/truthscore/truthscore/internal/taxonomy/join"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// sample is the classifiers' outputs on one set of reads.
type sample struct {
	join.Sample
	name string
	// places tell where each output's calls go in a read.
	places []int
	// columns describe the sample, by lower-cased heading.
	columns map[string]string

	truth   *Source
	sources []*Source // of the outputs
	// inOrder is set once the sample has been joined in that way.
	inOrder bool
}

func newSample(name string) *sample {
	return &sample{name: name, columns: map[string]string{sampleColumn: name}}
}

// outputFile reads an output's header, which can change its format.
func outputFile(source *Source, expected classifier.Format) (join.File, error) {
	return newJoinFile(source, func() (*classifier.File, error) {
		stream, err := source.stream()
		if err != nil {
			return nil, err
		}
		return classifier.Open(source.Name, stream, expected)
	})
}

func newJoinFile(source *Source, open func() (*classifier.File, error)) (join.File, error) {
	opened, err := open()
	if err != nil {
		return join.File{}, err
	}
	return join.File{Name: source.Name, Format: opened.Format, Size: source.Size, Open: open}, nil
}

// setTruth gives the sample a truth file, as was asked for at origin.
func (s *sample) setTruth(source *Source, origin string) error {
	if s.truth == source {
		return nil
	}
	if s.truth != nil {
		return fault.New(fault.InvalidRequest, "%s: the sample %s has two truth files, %s and %s; give it one", origin, s.name, s.truth.Name, source.Name)
	}
	file, err := newJoinFile(source, func() (*classifier.File, error) {
		stream, err := source.stream()
		if err != nil {
			return nil, err
		}
		return classifier.OpenTruth(source.Name, stream)
	})
	s.truth, s.Truth = source, &file
	return err
}

func (p *plan) addOutput(s *sample, source *Source, file join.File, annotator string) error {
	annotator = taxon.AnnotatorName(annotator)
	place, err := p.placeOf(annotator)
	if err != nil {
		return err
	}
	if i := slices.Index(s.places, place); i >= 0 {
		return fault.New(fault.InvalidRequest, "the sample %s has the annotator %s twice, in %s and %s; drop or rename one",
			s.name, annotator, s.Outputs[i].Name, file.Name)
	}
	s.Outputs, s.sources, s.places = append(s.Outputs, file), append(s.sources, source), append(s.places, place)
	return nil
}

// addNamedOutputs takes outputs that are named "<sample>_<run>.<tool>.out", in byte order.
func (p *plan) addNamedOutputs(sources []*Source) error {
	type output struct {
		layout.Output
		source *Source
		file   join.File
	}
	bySample, hasRuns := map[string][]output{}, map[string]bool{}
	for _, source := range sources {
		name, _ := layout.ParseOutput(source.Name, p.SampleFields)
		format := classifier.Pairs
		if !name.Custom {
			format, _ = classifier.ParseFormat(name.Tool)
		}
		file, err := outputFile(source, format)
		if p.Folder && errors.Is(err, classifier.ErrFeatureTable) {
			p.skip(source, layout.FeatureTable)
			continue
		}
		if err != nil {
			return err
		}
		file.Tool = name.Tool
		if slices.ContainsFunc(bySample[name.Sample], func(earlier output) bool { return earlier.Tool == name.Tool }) {
			hasRuns[name.Tool] = true
		}
		bySample[name.Sample] = append(bySample[name.Sample], output{name, source, file})
	}
	for _, name := range slices.Sorted(maps.Keys(bySample)) {
		s := newSample(name)
		p.samples = append(p.samples, s)
		for _, o := range bySample[name] {
			annotator := o.Tool
			if hasRuns[o.Tool] {
				annotator += "_" + o.Run
			}
			if err := p.addOutput(s, o.source, o.file, annotator); err != nil {
				return err
			}
		}
	}
	return nil
}

// addListed takes the rows of a sheet.
func (p *plan) addListed() error {
	anySample := slices.ContainsFunc(p.Listed, func(row Listed) bool { return row.Sample != "" })
	byName := map[string]*sample{}
	for _, row := range p.Listed {
		source := p.sources.at(row.File)
		row.Origin = cmp.Or(row.Origin, source.Name)
		if anySample && row.Sample == "" {
			return fault.New(fault.InvalidRequest, "%s: the sample is blank", row.Origin)
		}
		name := cmp.Or(row.Sample, sampleColumn)
		if byName[name] == nil {
			byName[name] = newSample(name)
			p.samples = append(p.samples, byName[name])
		}
		if err := p.addRow(byName[name], source, row); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) addRow(s *sample, source *Source, row Listed) error {
	format, known := classifier.ParseFormat(cmp.Or(row.Format, row.Annotator))
	switch {
	case row.Annotator == "":
		return fault.New(fault.InvalidRequest, "%s: the annotator is blank", row.Origin)
	case row.Format != "" && !known:
		return fault.New(fault.InvalidRequest, "%s: %.40q is not a format; use one of %s", row.Origin, row.Format, classifier.FormatNames())
	}
	for _, heading := range slices.Sorted(maps.Keys(row.Columns)) {
		key, value := strings.ToLower(heading), strings.TrimSpace(row.Columns[heading])
		earlier := s.columns[key]
		if earlier != "" && value != "" && value != earlier {
			return fault.New(fault.InvalidRequest, "%s: the sample %s has both %.80q and %.80q in the column %s; give it one value", row.Origin, s.name, earlier, value, heading)
		}
		s.columns[key] = cmp.Or(earlier, value)
	}
	if row.Truth != 0 {
		if err := s.setTruth(p.sources.at(row.Truth), row.Origin); err != nil {
			return err
		}
	}
	file, err := outputFile(source, format)
	if err != nil {
		return err
	}
	return p.addOutput(s, source, file, row.Annotator)
}

// mayMergeMatches reports whether an output may need a taxonomy to be read.
func (p *plan) mayMergeMatches() bool {
	return slices.ContainsFunc(p.samples, func(s *sample) bool {
		return slices.ContainsFunc(s.Outputs, func(f join.File) bool { return f.Format == classifier.Centrifuge })
	})
}
