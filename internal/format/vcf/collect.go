package vcf

import (
	"cmp"
	"maps"
	"slices"

	"github.com/truthscore/truthscore/internal/format"
)

// batch is a parsed run of lines.
type batch struct {
	stretches         []stretch
	records           []Record
	lastLine          int
	noGenotype, noAlt int
	// oddities are those that belong to no stretch.
	oddities Oddities
	// unparsable lists the lines that htslib would pass over.
	unparsable []int32
	// filters holds each Record.Filter that its parser has not had just before.
	filters  []string
	values   Values
	evidence []evidenceText
	// problem, if any, is on the last line.
	problem error
}

// stretch is consecutive lines of one contig.
type stretch struct {
	contig string
	// records counts its share of the batch's.
	records           int
	marked            []Record
	firstPos, lastPos int32
	oddities          Oddities
	runs              Runs
}

// renumber adds to the number of every line.
func (b *batch) renumber(by int) {
	b.lastLine += by
	records := func(list []Record) {
		for i := range list {
			list[i].Line += int32(by)
		}
	}
	records(b.records)
	for i := range b.stretches {
		records(b.stretches[i].marked)
	}
	for i := range b.evidence {
		b.evidence[i].record.Line += int32(by)
	}
	for _, lines := range [][]int32{b.unparsable, b.values.lines, b.values.missingIntegers} {
		for i := range lines {
			lines[i] += int32(by)
		}
	}
}

// collector joins batches into a File.
type collector struct {
	header  *header
	options Options
	// sought tells that only parts of the file are read, so that lines cannot be counted.
	sought bool

	file     *File
	contigs  map[string]*gathered
	current  *gathered
	records  int
	filters  map[string]bool
	unparsed int32 // the latest line that htslib would pass over
	// spare are the parts of sealed contigs, so that the next makes no garbage.
	spare [][]Record
}

func newCollector(name string, h *header, options Options) *collector {
	return &collector{
		header: h, options: options, file: &File{Name: name, Oddities: h.oddities},
		contigs: map[string]*gathered{}, filters: map[string]bool{}, unparsed: int32(h.lastLine),
	}
}

// gathered is a contig whose records are not all in it yet.
type gathered struct {
	contig *Contig
	parts  [][]Record
	// hasLines tells that a line on it has been read.
	hasLines bool
}

// partRecords is the size of a part, except the first of a contig, which grows to it.
const partRecords = 1024

func (c *collector) add(b *batch) error {
	switch {
	case b.problem != nil:
		return format.Locate(c.file.Name, b.lastLine, b.problem)
	case b.lastLine >= uncountedLines:
		return format.TooLarge.Errorf("%s has %d lines or more", c.file.Name, uncountedLines)
	case c.sought:
		b.renumber(uncountedLines)
	}
	records := b.records
	for i := range b.stretches {
		s := &b.stretches[i]
		c.addStretch(s, records[:s.records])
		records = records[s.records:]
	}
	c.addCounts(b)
	c.file.Values.add(b.values)
	c.file.Evidence.add(b.evidence)
	switch {
	case c.records > MaxRecords:
		return format.TooLarge.Errorf("%s has more than %d records to compare", c.file.Name, MaxRecords)
	case len(c.contigs) > MaxContigs:
		return format.TooLarge.Errorf("%s has records on more than %d contigs", c.file.Name, MaxContigs)
	}
	return nil
}

func (c *collector) addCounts(b *batch) {
	c.file.NoGenotype += b.noGenotype
	c.file.NoAlt += b.noAlt
	c.file.Oddities.add(&b.oddities)
	for _, line := range b.unparsable {
		if line == c.unparsed+1 && c.options.Window == nil {
			c.file.Oddities[StopsHtslib]++
		}
		c.unparsed = line
	}
	for _, filter := range b.filters {
		c.filters[filter] = true
	}
}

// addContig returns the named contig, which it adds to the file if it is new.
func (c *collector) addContig(name string) *gathered {
	if c.contigs[name] == nil {
		c.contigs[name] = &gathered{contig: &Contig{Name: name}}
		c.file.Contigs = append(c.file.Contigs, c.contigs[name].contig)
	}
	return c.contigs[name]
}

func (c *collector) addStretch(s *stretch, records []Record) {
	g := c.addContig(s.contig)
	switch {
	case !g.hasLines:
		g.hasLines = true
		if c.current != nil && c.current.contig.Records == nil {
			c.seal(c.current) // now, so that a genome is never in memory twice
		}
	case g != c.current || s.firstPos < g.contig.LastPos:
		c.file.Oddities[Unsorted]++
	}
	if c.options.Packed {
		g.contig.pack(records)
	} else {
		c.gather(g, records)
	}
	g.contig.Marked = append(g.contig.Marked, s.marked...)
	g.contig.LastPos, g.contig.Runs = s.lastPos, g.contig.Runs.Then(s.runs)
	g.contig.Oddities.add(&s.oddities)
	c.file.Oddities.add(&s.oddities)
	c.current = g
	c.records += len(records)
}

func (c *collector) gather(g *gathered, records []Record) {
	for len(records) > 0 {
		if len(g.parts) == 0 {
			g.parts = append(g.parts, nil)
		} else if len(g.parts[len(g.parts)-1]) == partRecords {
			g.parts = append(g.parts, c.newPart())
		}
		part := &g.parts[len(g.parts)-1]
		n := min(len(records), partRecords-len(*part))
		*part, records = append(*part, records[:n]...), records[n:]
	}
}

func (c *collector) newPart() []Record {
	if len(c.spare) == 0 {
		return make([]Record, 0, partRecords)
	}
	part := c.spare[len(c.spare)-1]
	c.spare = c.spare[:len(c.spare)-1]
	return part[:0]
}

func (c *collector) seal(g *gathered) {
	if len(g.parts) > 0 {
		g.contig.Records = slices.Concat(append([][]Record{g.contig.Records}, g.parts...)...)
		c.spare, g.parts = append(c.spare, g.parts[1:]...), nil
		Sort(g.contig.Records)
	}
}

func (c *collector) finish() *File {
	for _, contig := range c.file.Contigs {
		c.seal(c.contigs[contig.Name])
	}
	names := map[string]bool{}
	for filter := range c.filters {
		for _, name := range FilterNames(filter) {
			names[name] = true
		}
	}
	c.file.Filters = slices.Sorted(maps.Keys(names))
	return c.file
}

// Sort puts records in order of position, and those at one position in the
// order of their lines.
func Sort(records []Record) {
	for i := 1; i < len(records); i++ {
		if records[i].Pos < records[i-1].Pos {
			slices.SortFunc(records, func(a, b Record) int {
				return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Line, b.Line))
			})
			return
		}
	}
}
