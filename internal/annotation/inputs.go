// Package annotation scores annotation tables and raw classifier outputs. It
// joins the readers to package taxon, and runs as a job in a confined worker.
package annotation

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/classifier"
	"github.com/truthscore/truthscore/internal/format/table"
	"github.com/truthscore/truthscore/internal/taxon"
)

// MaxInputs bounds the files of one job.
const MaxInputs = 10_000

// The tables of a report, which may have been written into the folder it scores.
const (
	ScoresFile = "quality_scores.csv"
	PurityFile = "purity_by_taxon.csv"
)

// combinedPrefix starts the name of a folder's tables joined into one.
const combinedPrefix = "combined_annotation_table"

// Source is a file that can be read any number of times.
type Source struct {
	Name    string
	Content io.ReaderAt
	Size    int64
}

func (s Source) open() io.Reader { return io.NewSectionReader(s.Content, 0, s.Size) }

// Skipped is an input that was not scored.
type Skipped struct {
	Name   string
	Reason SkipReason
}

// SkipReason is a stable name for why an input was not scored.
type SkipReason string

// The reasons for skipping an input.
const (
	// RawBesideTables is a classifier's output, where there are tables too.
	RawBesideTables SkipReason = "raw_beside_tables"
	// CombinedTable would count the reads of the other inputs twice.
	CombinedTable SkipReason = "combined_table"
	// PackedCopy is X.gz where there is also X.
	PackedCopy SkipReason = "packed_copy"
	// NoRows is a table or a sample with no reads.
	NoRows SkipReason = "no_rows"
)

// InFolder reports whether a file of that name is an input when its folder is.
func InFolder(name string) bool {
	if strings.HasPrefix(name, ".") || name == ScoresFile || name == PurityFile {
		return false // macOS leaves "._x.csv" beside x.csv
	}
	return isRaw(name) || strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".csv")
}

func isRaw(name string) bool {
	_, ok := classifier.ParseName(path.Base(name))
	return ok
}

func isCombined(name string) bool { return strings.HasPrefix(path.Base(name), combinedPrefix) }

// Select returns the inputs to score, in byte order of name, and those to skip.
// The former are all tables or all classifier outputs: whatever is not named as an
// output is a table.
func Select[Input any](inputs []Input, nameOf func(Input) string) (chosen []Input, skipped []Skipped) {
	names := map[string]bool{}
	var tables, raw bool
	for _, in := range inputs {
		name := nameOf(in)
		names[name] = true
		raw = raw || isRaw(name)
		tables = tables || !isRaw(name) && !isCombined(name)
	}
	byName := func(a, b Input) int { return strings.Compare(nameOf(a), nameOf(b)) }
	for _, in := range slices.SortedStableFunc(slices.Values(inputs), byName) {
		name := nameOf(in)
		plain, packed := strings.CutSuffix(name, ".gz")
		switch {
		case isCombined(name) && (tables || raw):
			skipped = append(skipped, Skipped{name, CombinedTable})
		case isRaw(name) && tables:
			skipped = append(skipped, Skipped{name, RawBesideTables})
		case packed && names[plain]:
			skipped = append(skipped, Skipped{name, PackedCopy})
		default:
			chosen = append(chosen, in)
		}
	}
	return chosen, skipped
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
	skipped    []Skipped
}

func newPlan(sources []Source) (*plan, error) {
	if len(sources) == 0 {
		return nil, fault.New(fault.InvalidRequest, "there are no annotations to score")
	}
	p := new(plan)
	sources, p.skipped = Select(sources, func(s Source) string { return s.Name })
	p.raw = isRaw(sources[0].Name)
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
		t, err := table.Open(source.Name, source.open())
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
			p.skipped = append(p.skipped, Skipped{source.Name, NoRows})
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
