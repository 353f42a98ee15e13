package ga4gh

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/tabix"
)

const (
	columnLine = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tTRUTH\tQUERY"
	fieldLines = `##INFO=<ID=BS,Number=.,Type=Integer,Description="Superlocus: lines that were decided together share it">
##INFO=<ID=Regions,Number=.,Type=String,Description="CONF if confident; TS_contained or TS_boundary if the superlocus is wholly or partly so">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=BD,Number=1,Type=String,Description="Decision: TP, FN, FP, N (not assessed) or UNK (not confident)">
##FORMAT=<ID=BK,Number=1,Type=String,Description="Kind of match: gm (genotype), am (allele) or lm (within 30 bases)">
##FORMAT=<ID=QQ,Number=1,Type=Float,Description="Quality of the call">
##FORMAT=<ID=BI,Number=1,Type=String,Description="Transition, transversion and size tags">
##FORMAT=<ID=BVT,Number=1,Type=String,Description="Variant type">
##FORMAT=<ID=BLT,Number=1,Type=String,Description="Zygosity">
`
)

// Part is one contig of an annotated VCF, compressed. Parts are independent, so
// that contigs can be encoded as they are decided.
type Part struct {
	blocks  bytes.Buffer
	index   tabix.Contig
	length  int32
	filters map[string]bool
}

// Encode compresses the lines of a contig with the given length.
func Encode(contig Contig, length int32) (*Part, error) {
	p := &Part{index: tabix.Contig{Name: contig.Name}, length: length, filters: map[string]bool{}}
	w := bgzf.NewWriter(&p.blocks)
	var row []byte
	for i := range contig.Lines {
		l, from := &contig.Lines[i], w.Offset()
		row = l.appendRow(row[:0], contig.Name)
		if _, err := w.Write(row); err != nil {
			return nil, err
		}
		p.index.Add(int(l.Pos), int(l.End()), from, w.Offset())
		if l.Filter != "" {
			for name := range strings.SplitSeq(l.Filter, ";") {
				p.filters[name] = true
			}
		}
	}
	return p, w.Flush()
}

// Join returns the annotated VCF of the parts and its tabix index. The index is
// nil if a position is too large for one.
func Join(parts []*Part) (file, index []byte, err error) {
	var out, indexOut bytes.Buffer
	w := bgzf.NewWriter(&out)
	if _, err := w.Write(header(parts)); err != nil {
		return nil, nil, err
	}
	if err := w.Flush(); err != nil {
		return nil, nil, err
	}
	var indexed []*tabix.Contig
	for _, p := range parts {
		if p.index.Skew = out.Len(); p.blocks.Len() > 0 {
			indexed = append(indexed, &p.index)
		}
		out.Write(p.blocks.Bytes())
	}
	out.WriteString(bgzf.EOF)
	if err := tabix.Write(&indexOut, indexed); err != nil && !errors.Is(err, tabix.ErrTooLong) {
		return nil, nil, err
	}
	return out.Bytes(), indexOut.Bytes(), nil
}

func header(parts []*Part) []byte {
	out := []byte("##fileformat=VCFv4.2\n##source=truthscore\n")
	filters := map[string]bool{"PASS": true}
	for _, p := range parts {
		out = fmt.Appendf(out, "##contig=<ID=%s,length=%d>\n", p.index.Name, p.length)
		maps.Copy(filters, p.filters)
	}
	for _, name := range slices.Sorted(maps.Keys(filters)) {
		// A name with the header's own punctuation cannot be declared; readers
		// take it as undeclared, which is better than a broken header.
		if !strings.ContainsAny(name, "<>,\"=\r") {
			out = fmt.Appendf(out, "##FILTER=<ID=%s,Description=\"As in the query\">\n", name)
		}
	}
	return append(out, fieldLines+columnLine+"\n"...)
}

func (l *Line) appendRow(b []byte, contig string) []byte {
	b = append(append(b, contig...), '\t')
	b = strconv.AppendInt(b, int64(l.Pos)+1, 10)
	b = append(append(b, "\t.\t"...), l.Ref...)
	b = append(append(b, '\t'), orDot(l.Alt)...)
	b = append(append(b, "\t.\t"...), orDot(l.Filter)...)
	b = l.appendInfo(append(b, '\t'))
	b = l.Truth.appendTo(append(b, "\tGT:BD:BK:QQ:BI:BVT:BLT\t"...))
	b = l.Query.appendTo(append(b, '\t'))
	return append(b, '\n')
}

func (l *Line) appendInfo(b []byte) []byte {
	lead := "Regions="
	switch {
	case l.Superlocus != 0:
		b, lead = strconv.AppendInt(append(b, "BS="...), int64(l.Superlocus), 10), ";Regions="
	case l.Region == 0:
		return append(b, '.')
	}
	for bit, name := range regionNames {
		if l.Region&(1<<bit) != 0 {
			b, lead = append(append(b, lead...), name...), ","
		}
	}
	return b
}

func (s *Side) appendTo(b []byte) []byte {
	for _, field := range [...]string{s.GT.String(), s.Decision.String(), s.Match.String()} {
		b = append(append(b, field...), ':')
	}
	if s.HasQual {
		b = strconv.AppendFloat(b, float64(s.Qual), 'g', 6, 32)
	} else {
		b = append(b, '.')
	}
	for _, field := range [...]string{s.Tags.String(), s.Type.String(), s.Zygosity.String()} {
		b = append(append(b, ':'), field...)
	}
	return b
}
