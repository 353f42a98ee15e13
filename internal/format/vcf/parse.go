package vcf

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/format/text"
)

// maxPos leaves room to add any allele's length without overflow.
const maxPos = math.MaxInt32 - 2*text.MaxLine

// parser turns runs of lines into batches. A batch is valid until the next.
type parser struct {
	header  *header
	options Options
	keys    keyCache

	batch   batch
	records []Record
	// alleles holds the text that records' strings point into.
	alleles strings.Builder
	// inWindow tells whether the current stretch is on a contig of the window.
	inWindow bool
}

func newParser(h *header, options Options) *parser {
	return &parser{header: h, options: options, keys: newKeyCache(h)}
}

func (p *parser) parse(b blocks.Block) batch {
	p.batch, p.records = batch{lastLine: b.Line - 1}, p.records[:0]
	for lines := b.Data; len(lines) > 0 && p.batch.problem == nil; {
		var line []byte
		line, lines = cutLong(lines, '\n')
		p.batch.lastLine++
		for len(line) > 0 && isSpace(line[len(line)-1]) {
			line = line[:len(line)-1]
		}
		switch {
		case len(line) == 0:
			p.batch.oddities.Blank++
		case line[0] != '#':
			p.batch.problem = p.parseRecord(line, len(lines) > 0 || !b.Unended)
		case hasPrefixFold(line, fixedColumns[0]) && string(line) != p.header.columnLine:
			p.batch.problem = errors.New("a second #CHROM line names other columns; were two files joined?")
		}
	}
	p.batch.records = p.records
	return p.batch
}

func (p *parser) parseRecord(line []byte, ended bool) error {
	chrom, rest := cut(line, '\t')
	pos, rest := cut(rest, '\t')
	if rest == nil {
		return p.wrongColumns(line)
	}
	position, digits := leadingNumber(pos)
	if digits == 0 || digits < len(pos) || position > maxPos {
		return fmt.Errorf("POS %.40q is not a position", pos)
	}
	r := Record{Pos: int32(position - 1), Line: int32(p.batch.lastLine)}
	s, err := p.stretchFor(chrom, r.Pos)
	window := p.options.Window
	if err != nil || window != nil && (!p.inWindow || r.Pos >= window.End) {
		return err
	}

	_, rest = cut(rest, '\t')
	ref, rest := cut(rest, '\t')
	alt, rest := cut(rest, '\t')
	qual, rest := cut(rest, '\t')
	filter, rest := cut(rest, '\t')
	if rest == nil {
		return p.wrongColumns(line)
	}
	info, rest := cutLong(rest, '\t')
	alts, err := countAlts(ref, alt)
	if err != nil {
		return err
	}
	var odd lineOddities
	r.End = p.keys.readInfo(info, &odd)
	r.Filter = p.keys.readFilter(filter, &odd)
	if !p.options.SitesOnly {
		if err := p.parseSample(&r, line, rest, ended, &odd); err != nil {
			return err
		}
		if r.GT != nil && r.GT.Highest() > alts {
			return fmt.Errorf("GT %.40s names ALT %d, but ALT is %.40q", r.GT, r.GT.Highest(), alt)
		}
	}
	odd.addTo(&p.batch.oddities)

	switch {
	case window != nil && reach(&r, len(ref)) <= window.Start:
	case p.options.CallsOnly && r.GT == nil:
		p.batch.noGenotype++
	case p.options.CallsOnly && r.GT.Highest() <= 0:
		p.batch.noAlt++
	default:
		if r.Ref = p.keep(ref); alts > 0 {
			r.Alt = p.keep(alt)
		}
		if len(qual) > 0 && qual[0] > '9' && hasPrefixFold(qual, "inf") {
			p.batch.oddities.InfiniteQual++
		}
		if p.options.Qualities {
			r.Qual = parseQual(qual)
		}
		if odd.importFail && p.options.CallsOnly {
			// hap.py's own flag for a record that had an unreadable ALT, and it treats it as one again.
			r.Alt += ",<IMPORT_FAIL>"
		}
		p.records = append(p.records, r)
		s.records++
		if p.options.Mark != "" && bytes.Contains(info, []byte(p.options.Mark)) {
			s.marked = append(s.marked, r)
		}
		if p.options.Value != nil || p.options.Evidence {
			p.readValues(&r, columns{qual: qual, info: info, samples: rest, sample: p.header.sample})
		}
	}
	return nil
}

// reach returns where a record ends for "bcftools view -r", which believes an
// END only if it is not before POS.
func reach(r *Record, refLength int) int32 {
	if r.End > r.Pos {
		return r.End
	}
	return r.Pos + int32(refLength)
}

// parseSample reads the chosen sample from the columns that follow INFO.
func (p *parser) parseSample(r *Record, line, columns []byte, ended bool, odd *lineOddities) error {
	format, columns := cutLong(columns, '\t')
	var sample []byte
	for range p.header.sample + 1 {
		if columns == nil {
			return p.wrongColumns(line)
		}
		sample, columns = cutLong(columns, '\t')
	}
	more := columns != nil
	if more != (p.header.sample < len(p.header.samples)-1) {
		return p.wrongColumns(line)
	}
	values := p.keys.readSample(format, sample, odd)
	if !ended && !more && values.short {
		return errors.New("the file ends in the middle of this record; is it truncated?")
	}
	if values.gt != nil {
		if r.GT = ParseGT(values.gt); r.GT == nil {
			return fmt.Errorf("GT %.40q is not a genotype", values.gt)
		}
	}
	if p.options.SampleFilters && len(values.ft) > 0 {
		r.Filter = p.keys.withSampleFilters(r.Filter, values.ft, odd)
	}
	return nil
}

func (p *parser) wrongColumns(line []byte) error {
	return fmt.Errorf("%d tab-separated columns where the #CHROM line has %d",
		bytes.Count(line, []byte{'\t'})+1, strings.Count(p.header.columnLine, "\t")+1)
}

// stretchFor returns the stretch that a line belongs to, opening it if need be.
func (p *parser) stretchFor(chrom []byte, pos int32) (*stretch, error) {
	last := len(p.batch.stretches) - 1
	if last < 0 || string(chrom) != p.batch.stretches[last].contig {
		if !isToken(chrom) {
			return nil, fmt.Errorf("CHROM %.40q is not a contig name", chrom)
		}
		name := string(chrom)
		p.batch.stretches = append(p.batch.stretches, stretch{contig: name, firstPos: pos, lastPos: pos})
		p.inWindow = p.options.Window != nil && p.options.Window.OnContig(name)
		last++
	}
	s := &p.batch.stretches[last]
	if pos < s.lastPos {
		p.batch.oddities.Unsorted++
	}
	s.lastPos = pos
	return s, nil
}

// keep returns a lasting copy of an allele.
func (p *parser) keep(allele []byte) string {
	const slab = 8 << 10
	if len(allele) == 1 {
		return string(allele) // the runtime has these ready-made
	}
	if p.alleles.Cap()-p.alleles.Len() < len(allele) {
		p.alleles = strings.Builder{}
		p.alleles.Grow(max(slab, len(allele)))
	}
	start := p.alleles.Len()
	p.alleles.Write(allele)
	return p.alleles.String()[start:]
}
