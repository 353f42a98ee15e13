package taxonomy

import (
	"context"
	"slices"

	"github.com/truthscore/truthscore/internal/format/classifier"
	"github.com/truthscore/truthscore/internal/format/table"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

const sampleHeading = "sample"

// Combine passes write a header and then the rows of SamovaR's combined table: all
// the inputs' reads, with columns matched by name and the sample added. Labels are
// normalised but never remapped. A row is valid until write returns.
func Combine(ctx context.Context, sources []Source, write func(row []string) error) error {
	p, err := newPlan(sources)
	if err != nil {
		return err
	}
	c := &combiner{plan: p, book: taxon.NewCodebook(nil, taxon.NoRank), write: write}
	if p.raw {
		return c.joinSamples(ctx)
	}
	return c.stackTables(ctx)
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
	sampleColumn := []table.Column{{Heading: sampleHeading}}
	for _, part := range c.parts {
		header.place(part.columns)
		header.place(sampleColumn)
	}
	if err := c.write(slices.Clone(header.headings)); err != nil {
		return err
	}
	coder, sample := table.NewCoder(c.book), header.place(sampleColumn)[0]
	row := make([]string, len(header.headings))
	for _, part := range c.parts {
		t, err := openAs(part.sources[0], table.Open)
		if err != nil {
			return err
		}
		places := header.place(t.Columns)
		err = t.EachRow(ctx, func(fields [][]byte) error {
			copy(row, header.absent)
			row[sample] = part.sample // unless the table has its own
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

func (c *combiner) joinSamples(ctx context.Context) error {
	header := &merged{places: map[columnKey]int{}}
	for _, part := range c.parts {
		header.place(slices.DeleteFunc(slices.Clone(part.columns), func(c table.Column) bool { return c.Annotator == "" }))
	}
	row := slices.Concat([]string{"seq"}, header.headings, []string{"length", table.TruthHeading, sampleHeading})
	if err := c.write(row); err != nil {
		return err
	}
	var ids, lengths []string
	j := &joiner{annotators: c.annotators, coders: newCoders(c.book, Workers()), counts: new(JoinCounts)}
	j.onCall = func(read int, output classifier.Output, call classifier.Call) {
		if read == len(ids) {
			ids, lengths = append(ids, string(call.Read)), append(lengths, "")
		}
		if lengths[read] == "" {
			lengths[read] = string(output.Length(call))
		}
	}
	for _, part := range c.parts {
		ids, lengths = ids[:0], lengths[:0]
		reads, err := j.join(ctx, part)
		if err != nil {
			return err
		}
		for read, id := range ids {
			codes := reads.codes(read)
			row = append(row[:0], id)
			for _, call := range codes[1:] {
				row = append(row, c.cell(call, false))
			}
			if err := c.write(append(row, lengths[read], c.cell(codes[0], true), part.sample)); err != nil {
				return err
			}
		}
	}
	return nil
}
