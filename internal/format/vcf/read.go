package vcf

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/format/text"
)

// minShareBytes is how much of a file, as it is stored, is worth another core.
const minShareBytes = 16 << 10

// Read reads a whole VCF, on all cores.
func Read(ctx context.Context, f *text.File, options Options) (*File, error) {
	h, err := readHeader(f, options)
	if err != nil {
		return nil, err
	}
	c := collector{file: &File{Name: f.Name}, stretches: map[string]*gathered{}, packed: options.Packed}
	c.file.Oddities = Oddities{BOM: f.BOM, SeveralSamples: len(h.samples) > 1 && !options.SitesOnly}
	parsers := make([]*parser, min(runtime.GOMAXPROCS(0), 1+int(f.Size/minShareBytes)))
	for i := range parsers {
		parsers[i] = newParser(h, options)
	}
	err = blocks.New(f.Name, f.Stream()).Each(ctx, len(parsers), blocks.AtLines, func(worker int, b blocks.Block) error {
		parsed := parsers[worker].parse(b)
		b.AwaitTurn()
		return c.add(parsed)
	})
	if err != nil {
		return nil, err
	}
	for _, contig := range c.file.Contigs {
		c.seal(c.stretches[contig.Name])
	}
	return c.file, nil
}

// batch is a parsed run of lines.
type batch struct {
	stretches         []stretch
	records           []Record
	lastLine          int
	noGenotype, noAlt int
	oddities          Oddities
	values            Values
	evidence          EvidenceList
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
}

// collector joins batches into a File.
type collector struct {
	file      *File
	stretches map[string]*gathered
	current   *gathered
	records   int
	packed    bool
	// spare are the parts of sealed contigs, so that the next makes no garbage.
	spare [][]Record
}

// gathered is a contig whose records are not all in it yet.
type gathered struct {
	contig *Contig
	parts  [][]Record
}

// partRecords is the size of a part, except the first of a contig, which grows to it.
const partRecords = 1024

func (c *collector) add(b batch) error {
	if b.problem != nil {
		return fault.At(c.file.Name, b.lastLine, "%v", b.problem)
	}
	for _, s := range b.stretches {
		c.addStretch(s, b.records[:s.records])
		b.records = b.records[s.records:]
	}
	c.file.NoGenotype += b.noGenotype
	c.file.NoAlt += b.noAlt
	c.file.Oddities.add(b.oddities)
	c.file.Values.add(b.values)
	c.file.Evidence = append(c.file.Evidence, b.evidence...)
	switch {
	case c.records > MaxRecords:
		return fault.New(fault.LimitExceeded, "%s has more than %d records to compare", c.file.Name, MaxRecords)
	case len(c.stretches) > MaxContigs:
		return fault.New(fault.LimitExceeded, "%s has records on more than %d contigs", c.file.Name, MaxContigs)
	case b.lastLine > math.MaxInt32:
		return fault.New(fault.LimitExceeded, "%s has more than %d lines", c.file.Name, math.MaxInt32)
	}
	return nil
}

func (c *collector) addStretch(s stretch, records []Record) {
	g := c.stretches[s.contig]
	switch {
	case g == nil:
		g = &gathered{contig: &Contig{Name: s.contig}}
		c.stretches[s.contig] = g
		c.file.Contigs = append(c.file.Contigs, g.contig)
		if c.current != nil && c.current.contig.Records == nil {
			c.seal(c.current) // now, so that a genome is never in memory twice
		}
	case g != c.current || s.firstPos < g.contig.LastPos:
		c.file.Oddities.Unsorted++
	}
	if c.packed {
		g.contig.pack(records)
	} else {
		c.gather(g, records)
	}
	g.contig.Marked = append(g.contig.Marked, s.marked...)
	g.contig.LastPos = s.lastPos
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
