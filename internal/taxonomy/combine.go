package taxonomy

import (
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/truthscore/truthscore/internal/format/table"
	"github.com/truthscore/truthscore/internal/taxonomy/join"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// combine writes SamovaR's combined table: all the inputs' reads, with columns matched
// by name and the sample added. Labels are normalised but never remapped. The inputs
// must have been scored, which shows that they are sound and how each sample joins.
func (p *plan) combine(ctx context.Context, w io.Writer, taxonomy *taxon.Taxonomy, workers int) error {
	return table.Write(w, func(write func(row []string) error) error {
		c := &combiner{plan: p, write: write}
		if len(p.tables) > 0 {
			return c.stackTables(ctx)
		}
		return c.joinSamples(ctx, join.New(join.Options{Taxonomy: taxonomy, Details: true, Workers: workers}))
	})
}

type combiner struct {
	*plan
	book  *taxon.Codebook
	write func(row []string) error
}

// combinedHeading drops a tool's number, which changes from table to table, unless
// the name would then be read back as another.
func combinedHeading(c table.Column) string {
	switch {
	case c.IsTruth():
		return table.TruthHeading
	case c.Annotator == "" || table.TrimNumber(c.Annotator) != c.Annotator:
		return c.Heading
	default:
		return table.AnnotatorPrefix + c.Annotator
	}
}

// cell spells a label: a missing truth is blank, and a missing call 0.
func (c *combiner) cell(code taxon.Code, isTruth bool) string {
	if code == 0 && isTruth {
		return ""
	}
	return c.book.Label(code)
}

// merged is the header of several tables stacked.
type merged struct {
	headings []string
	absent   []string // what a table that lacks the column has there
	places   map[columnKey]int
}

type columnKey struct {
	annotator, heading string
	repeat             int
}

// place returns where each of a table's columns goes, or -1 for an unnamed one.
func (m *merged) place(columns []table.Column) []int {
	places := make([]int, len(columns))
	repeats := map[string]int{}
	for i, c := range columns {
		if c.Heading == "" {
			places[i] = -1
			continue
		}
		key, absent := columnKey{annotator: c.Annotator}, taxon.Unclassified
		if c.Annotator == "" {
			key, absent = columnKey{heading: combinedHeading(c), repeat: repeats[c.Heading]}, ""
			repeats[c.Heading]++
		}
		if _, ok := m.places[key]; !ok {
			m.places[key] = len(m.headings)
			m.headings, m.absent = append(m.headings, combinedHeading(c)), append(m.absent, absent)
		}
		places[i] = m.places[key]
	}
	return places
}

func (c *combiner) stackTables(ctx context.Context) error {
	header := &merged{places: map[columnKey]int{}}
	added := []table.Column{{Heading: sampleColumn}}
	for _, planned := range c.tables {
		header.place(planned.columns)
		header.place(added)
	}
	if err := c.write(slices.Clone(header.headings)); err != nil {
		return err
	}
	c.book = taxon.NewCodebook(nil, taxon.NoRank)
	coder, sample := newLabelCoder(c.book), header.place(added)[0]
	row := make([]string, len(header.headings))
	for _, planned := range c.tables {
		t, err := openTable(planned.source)
		if err != nil {
			return err
		}
		places := header.place(t.Columns)
		err = t.EachRow(ctx, func(fields [][]byte) error {
			copy(row, header.absent)
			row[sample] = planned.sample // A table's own column replaces it below.
			for i, column := range t.Columns {
				if column.HoldsLabels() {
					code, err := coder.Code(fields[i])
					if err != nil {
						return err
					}
					row[places[i]] = c.cell(code, column.IsTruth())
				} else if places[i] >= 0 {
					row[places[i]] = string(fields[i])
				}
			}
			return c.write(row)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *combiner) joinSamples(ctx context.Context, joiner *join.Joiner) error {
	c.book = joiner.Labels
	row := []string{"seq"}
	for _, annotator := range c.annotators {
		row = append(row, table.AnnotatorPrefix+annotator)
	}
	row = append(row, "length", table.TruthHeading, sampleColumn)
	if err := c.write(row); err != nil {
		return err
	}
	for _, s := range c.samples {
		joinReads := joiner.ByIndex
		if s.inOrder && s.LeadsWithFirst() {
			joinReads = joiner.InOrder
		}
		for i := range c.annotators {
			row[1+i] = taxon.Unclassified
		}
		_, err := joinReads(ctx, s.Sample, func(read *join.Read) error {
			row[0] = string(read.ID) + [...]string{"", "/1", "/2"}[read.Mate]
			for i, call := range read.Calls {
				row[s.places[i]] = c.cell(call, false)
			}
			length := ""
			if read.Length > 0 {
				length = strconv.FormatUint(uint64(read.Length), 10)
			}
			return c.write(append(row[:1+len(c.annotators)], length, c.cell(read.Truth, true), s.name))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
