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
	// headerLines is how many lines at the start of the text are not the parser's.
	headerLines int

	batch batch
	// texts holds what records' strings point into.
	texts strings.Builder
	// inWindow tells whether the current stretch is on a contig of the window.
	inWindow bool
	// filter is that of the latest record kept.
	filter string
}

func newParser(h *header, options Options) *parser {
	return &parser{header: h, options: options, keys: newKeyCache(h)}
}

// line is a line of the file, less the white space at its end.
type line struct {
	text, trailing []byte
	// unended tells that the file ends here with no line end.
	unended bool
}

// columns are the parts of a record's line.
type columns struct {
	ref, alt, qual, info []byte
	// samples is FORMAT and all after it, and sample the index of the one to read.
	samples []byte
	sample  int
	// importFail tells that INFO has the flag of that name.
	importFail bool
}

func (p *parser) parse(b blocks.Block) *batch {
	p.batch = batch{
		lastLine: b.Line - 1, records: p.batch.records[:0], stretches: p.batch.stretches[:0],
		evidence: make([]evidenceText, 0, len(p.batch.evidence)*9/8), // The file keeps these.
	}
	for rest := b.Data; len(rest) > 0 && p.batch.problem == nil; {
		var written []byte
		written, rest = cutLong(rest, '\n')
		p.batch.lastLine++
		end := len(written)
		for end > 0 && isSpace(written[end-1]) {
			end--
		}
		switch {
		case p.batch.lastLine <= p.headerLines:
		case end == 0:
			p.noteLine(BlankLine)
		case written[0] != '#':
			p.batch.problem = p.parseRecord(&line{text: written[:end], trailing: written[end:], unended: len(rest) == 0 && b.Unended})
		case hasPrefixFold(written, fixedColumns[0]) && string(written[:end]) != p.header.columnLine:
			p.batch.problem = errors.New("a second #CHROM line names other columns; were two files joined?")
		default:
			p.noteLine(StrayLine)
		}
	}
	return &p.batch
}

// noteLine counts a line that is no record. Such a line lies in no window.
func (p *parser) noteLine(oddity Oddity) {
	if p.options.Window == nil {
		p.batch.oddities[oddity]++
	}
}

// parseRecord checks nothing past POS in a record outside the window, so that a scan
// gives what seeking gives.
func (p *parser) parseRecord(l *line) error {
	chrom, rest := cut(l.text, '\t')
	pos, rest := cut(rest, '\t')
	if rest == nil {
		return p.wrongColumns(l)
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

	var c columns
	_, rest = cut(rest, '\t')
	c.ref, rest = cut(rest, '\t')
	c.alt, rest = cut(rest, '\t')
	c.qual, rest = cut(rest, '\t')
	filter, rest := cut(rest, '\t')
	c.info, c.samples = cutLong(rest, '\t')
	var odd odditySet
	r.End, c.importFail = p.keys.readInfo(c.info, &odd)
	switch {
	case window != nil && reach(&r, len(c.ref)) <= window.Start:
		return nil
	case rest == nil:
		return p.wrongColumns(l)
	}
	alts, err := countAlts(c.ref, c.alt)
	if err != nil {
		return err
	}
	r.Filter = p.keys.readFilter(filter, &odd)
	if !p.options.SitesOnly {
		if err := p.parseSample(&r, l, &c, &odd); err != nil {
			return err
		}
		switch {
		case r.GT == nil || r.GT.Highest() <= alts:
		case alts == 0 && r.GT.Highest() == 1:
			odd.note(CallsNoVariant, true)
			r.GT = r.GT.Renumbered(func(int) int { return Missing })
		default:
			return fmt.Errorf("GT %.40s names ALT %d, but ALT is %.40q", r.GT, r.GT.Highest(), c.alt)
		}
	}
	p.admit(&r, &c, s, odd)
	return nil
}

// admit keeps a sound record, or counts it as left out.
func (p *parser) admit(r *Record, c *columns, s *stretch, odd odditySet) {
	if odd&unparsable != 0 {
		p.batch.unparsable = append(p.batch.unparsable, r.Line)
	}
	namesAlt := r.GT != nil && r.GT.Highest() > 0
	s.runs.addLine(namesAlt && r.GT.Ploidy() <= 2)
	counted := odd &^ onlyIfKept
	switch {
	case r.Pos < 0:
		counted.note(AtTelomere, true)
	case p.options.CallsOnly && r.GT == nil:
		p.batch.noGenotype++
	case p.options.CallsOnly && !namesAlt:
		p.batch.noAlt++
	default:
		counted = odd
		counted.note(InfiniteQual, isInfinite(c.qual))
		p.keep(r, c, s)
	}
	s.oddities.count(counted)
}

func (p *parser) keep(r *Record, c *columns, s *stretch) {
	r.Ref = p.copyText(c.ref)
	if string(c.alt) != "." {
		r.Alt = p.copyText(c.alt)
	}
	if p.options.Qualities {
		r.Qual = parseQual(c.qual)
	}
	if p.options.Value != nil || p.options.Evidence {
		c.sample = p.header.sample
		p.readValues(r, c)
	}
	if c.importFail && p.options.CallsOnly {
		// hap.py's own flag for a record that had an unreadable ALT, and it treats it as one again.
		r.Alt += ",<IMPORT_FAIL>"
	}
	if r.Filter != p.filter {
		p.filter, p.batch.filters = r.Filter, append(p.batch.filters, r.Filter)
	}
	p.batch.records = append(p.batch.records, *r)
	s.records++
	if p.options.Mark != "" && bytes.Contains(c.info, []byte(p.options.Mark)) {
		s.marked = append(s.marked, *r)
	}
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
func (p *parser) parseSample(r *Record, l *line, c *columns, odd *odditySet) error {
	keys, rest := cutLong(c.samples, '\t')
	var sample []byte
	found := 0
	for ; found <= p.header.sample && rest != nil; found++ {
		sample, rest = cutLong(rest, '\t')
	}
	switch declared := len(p.header.samples); {
	case rest != nil && found == declared:
		return p.wrongColumns(l)
	case rest != nil || found == declared:
	case c.samples == nil || l.unended || found+bytes.Count(l.trailing, []byte{'\t'}) < declared:
		return p.wrongColumns(l)
	default: // the last samples are empty, and their tabs are in the trailing white space
		odd.note(EmptySample, true)
		if found <= p.header.sample {
			sample = nil
		}
	}

	var values sampleValues
	p.keys.readSample(&values, keys, sample, odd)
	if rest == nil {
		if l.unended && values.short {
			return errors.New("the file ends in the middle of this record; is it truncated?")
		}
		odd.note(StraySpace, len(l.trailing) > 0 && l.trailing[0] == ' ' && values.last != textField)
	}
	if len(values.ad) >= 2*shortAD {
		odd.note(LongAD, overrunsAD(1+bytes.Count(values.ad, []byte{','}), AppendAlts(nil, string(c.alt))))
	}
	if p.options.SampleFilters && values.hasFT {
		r.Filter = p.keys.withSampleFilters(r.Filter, values.ft, odd)
	}
	if len(values.gt) > 0 {
		r.GT = readGT(values.gt, odd)
		if r.GT == nil {
			return fmt.Errorf("GT %.40q is not a genotype", values.gt)
		}
	}
	return nil
}

func (p *parser) wrongColumns(l *line) error {
	return fmt.Errorf("%d tab-separated columns where the #CHROM line has %d",
		bytes.Count(l.text, []byte{'\t'})+1, strings.Count(p.header.columnLine, "\t")+1)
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
		p.batch.oddities[Unsorted]++
	}
	s.lastPos = pos
	return s, nil
}

// copyText returns a lasting copy of a short text.
func (p *parser) copyText(short []byte) string {
	const slab = 8 << 10
	if len(short) == 1 {
		return string(short) // the runtime has these ready-made
	}
	if p.texts.Cap()-p.texts.Len() < len(short) {
		p.texts = strings.Builder{}
		p.texts.Grow(max(slab, len(short)))
	}
	start := p.texts.Len()
	p.texts.Write(short)
	return p.texts.String()[start:]
}
