package taxonomy

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/table"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// plannedTable is a table that has rows.
type plannedTable struct {
	source  *Source
	sample  string
	columns []table.Column
}

// openTable reads a table's header, and spells its annotators as results do.
func openTable(source *Source) (*table.Table, error) {
	stream, err := source.stream()
	if err != nil {
		return nil, err
	}
	t, err := table.Open(source.Name, stream)
	if err != nil {
		return nil, err
	}
	for i, c := range t.Columns {
		name := taxon.AnnotatorName(c.Annotator)
		if name != c.Annotator && slices.ContainsFunc(t.Columns, func(other table.Column) bool { return other.Annotator == name }) {
			return nil, fault.New(fault.MalformedFile, "%s has two columns for %s; drop one", source.Name, name)
		}
		t.Columns[i].Annotator = name
	}
	return t, nil
}

func hasAnnotator(t *table.Table) bool {
	return slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Annotator != "" })
}

// addTables takes sources in byte order of name.
func (p *plan) addTables(sources []*Source) error {
	names, runs := map[string]bool{}, toolRuns{}
	for _, source := range sources {
		if plain, packed := strings.CutSuffix(source.Name, ".gz"); packed && names[plain] {
			p.skip(source, layout.PackedCopy)
			continue
		}
		names[source.Name] = true
		t, err := openTable(source)
		switch {
		case p.Folder && layout.IsReportName(source.Name) && (errors.Is(err, table.ErrNoHeader) || err == nil && !hasAnnotator(t)):
			p.skip(source, layout.ReportTable)
			continue
		case err != nil:
			return err
		case t.Empty:
			p.skip(source, layout.NoRows)
			continue
		}
		sample, _, _ := strings.Cut(path.Base(source.Name), ".")
		planned := plannedTable{source, sample, t.Columns}
		if err := runs.check(planned); err != nil {
			return err
		}
		for _, c := range t.Columns {
			if c.Annotator == "" {
				continue
			}
			if _, err := p.placeOf(c.Annotator); err != nil {
				return err
			}
		}
		p.tables = append(p.tables, planned)
	}
	return nil
}

// toolRuns has, for each tool, its annotators in the first table that has it.
type toolRuns map[string]tableRuns

type tableRuns struct {
	table      string
	annotators []string
}

// check refuses a table whose numbered runs of a tool cannot be matched with those of
// another. SamovaR numbers the columns of each table anew.
func (all toolRuns) check(t plannedTable) error {
	own := map[string][]string{}
	var tools []string
	for _, c := range t.columns {
		if c.Annotator != "" {
			own[c.Tool], tools = append(own[c.Tool], c.Annotator), append(tools, c.Tool)
		}
	}
	for _, tool := range tools {
		slices.Sort(own[tool])
		first, known := all[tool]
		if !known {
			all[tool] = tableRuns{t.source.Name, own[tool]}
		} else if !slices.Equal(first.annotators, own[tool]) {
			return fault.New(fault.MalformedFile, "%s has %s but %s has %s, so the runs of %s cannot be matched; give each run one name in every table",
				first.table, strings.Join(first.annotators, " and "), t.source.Name, strings.Join(own[tool], " and "), tool)
		}
	}
	return nil
}

// groupsBySample reports whether groups come from the tables' file names.
func (p *plan) groupsBySample() bool { return p.Folder && strings.EqualFold(p.By, sampleColumn) }

// groupColumn returns the place of the column that a table's reads are grouped by.
func (p *plan) groupColumn(t plannedTable) (int, error) {
	isWanted := func(c table.Column) bool { return strings.EqualFold(c.Heading, p.By) }
	column := slices.IndexFunc(t.columns, isWanted)
	switch {
	case column < 0:
		return 0, fault.New(fault.InvalidRequest, "%s has no column %s to group by", t.source.Name, p.By)
	case slices.ContainsFunc(t.columns[column+1:], isWanted):
		return 0, fault.New(fault.MalformedFile, "%s has two columns %s; rename one", t.source.Name, p.By)
	}
	return column, nil
}

// newLabelCoder returns a coder of tables' cells.
func newLabelCoder(book *taxon.Codebook) *table.Coder {
	return table.NewCoder(func(cell string) (taxon.Code, error) {
		if err := table.CheckLabel(cell); err != nil {
			return 0, err
		}
		label, err := taxon.ParseLabel(cell)
		if err != nil {
			return 0, err
		}
		return book.Code(label)
	})
}

// countTables counts the reads of all tables. Groups may be nil.
func (p *plan) countTables(ctx context.Context, book *taxon.Codebook, groups *taxon.Groups, workers int) (*taxon.Counts, error) {
	var tallies []*taxon.Tally
	var labelCoders, groupCoders []*table.Coder
	for range workers {
		tallies, labelCoders = append(tallies, taxon.NewTally(book, groups, p.annotators)), append(labelCoders, newLabelCoder(book))
		if groups != nil {
			groupCoders = append(groupCoders, table.NewCoder(groups.Code))
		}
	}
	blank := make([]taxon.Code, tallies[0].Width())
	groupPlace := len(blank) - 1
	for _, planned := range p.tables {
		var fields []table.Field
		for i, c := range planned.columns {
			if c.HoldsLabels() { // The truth has no annotator, and so comes to place 0.
				fields = append(fields, table.Field{Column: i, Place: 1 + slices.Index(p.annotators, c.Annotator), Coders: labelCoders})
			}
		}
		var err error
		if p.groupsBySample() {
			if blank[groupPlace], err = groups.Code(planned.sample); err != nil {
				return nil, inFile(planned.source.Name, err)
			}
		} else if groups != nil {
			column, err := p.groupColumn(planned)
			if err != nil {
				return nil, err
			}
			fields = append(fields, table.Field{Column: column, Place: groupPlace, Coders: groupCoders})
		}
		t, err := openTable(planned.source)
		if err != nil {
			return nil, err
		}
		if err := t.Scan(ctx, workers, blank, fields, func(worker int, reads []taxon.Code) error { return tallies[worker].Add(reads) }); err != nil {
			return nil, err
		}
	}
	return taxon.Finish(tallies...)
}
