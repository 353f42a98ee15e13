package ga4gh

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/tabix"
)

const (
	columnLine = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tTRUTH\tQUERY"
	fieldLines = `##INFO=<ID=BS,Number=.,Type=Integer,Description="Superlocus: lines that were decided together share it">
##INFO=<ID=Regions,Number=.,Type=String,Description="The strata of the line; CONF if it is confident; TS_contained or TS_boundary if its superlocus is wholly or partly so">
##INFO=<ID=END,Number=1,Type=Integer,Description="Last base of a line with no ALT">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=BD,Number=1,Type=String,Description="Decision: TP, FN, FP, N (not assessed) or UNK (not confident)">
##FORMAT=<ID=BK,Number=1,Type=String,Description="Kind of match: gm (genotype), am (allele) or lm (nearby)">
##FORMAT=<ID=QQ,Number=1,Type=Float,Description="Score of the call">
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

// RegionsFunc appends INFO/Regions of the line with the given index, or nothing if
// it has none. It is called for each line in turn.
type RegionsFunc func(b []byte, line int) []byte

// Encode compresses the lines of a contig with the given length.
func Encode(contig Contig, length int32) (*Part, error) {
	return EncodeWith(contig, length, func(b []byte, line int) []byte { return contig.Lines[line].Region.appendTo(b) })
}

// EncodeWith is Encode for lines that lie in more regions than they know of.
func EncodeWith(contig Contig, length int32, appendRegions RegionsFunc) (*Part, error) {
	p := &Part{index: tabix.Contig{Name: contig.Name}, length: length, filters: map[string]bool{}}
	w := bgzf.NewWriter(&p.blocks)
	var row, regions []byte
	for i := range contig.Lines {
		l, from := &contig.Lines[i], w.Offset()
		regions = appendRegions(regions[:0], i)
		row = l.appendRow(row[:0], &contig, regions)
		if _, err := w.Write(row); err != nil {
			return nil, err
		}
		p.index.Add(int(l.Pos), int(l.End()), from, w.Offset())
		if l.Filtered() {
			for name := range l.Filters() {
				p.filters[name] = true
			}
		}
	}
	return p, w.Flush()
}

// Header is what an annotated VCF declares.
type Header struct {
	Contigs []string
	// Lengths has the length of each of Contigs.
	Lengths []int32
	Filters []string
}

func (h Header) text() []byte {
	out := []byte("##fileformat=VCFv4.2\n##source=truthscore\n")
	for i, name := range h.Contigs {
		out = fmt.Appendf(out, "##contig=<ID=%s,length=%d>\n", name, h.Lengths[i])
	}
	filters := append([]string{"PASS"}, h.Filters...)
	slices.Sort(filters)
	for _, name := range slices.Compact(filters) {
		// A name with the header's own punctuation cannot be declared; readers
		// take it as undeclared, which is better than a broken header.
		if !strings.ContainsAny(name, "<>,\"=\r") {
			out = fmt.Appendf(out, "##FILTER=<ID=%s,Description=\"As in the query\">\n", name)
		}
	}
	return append(out, fieldLines+columnLine+"\n"...)
}

// Writer writes an annotated VCF part by part, and keeps only its index.
type Writer struct {
	out     io.Writer
	written int
	indexed []*tabix.Contig
}

// NewWriter writes the header.
func NewWriter(out io.Writer, header Header) (*Writer, error) {
	var blocks bytes.Buffer
	compressor := bgzf.NewWriter(&blocks)
	if _, err := compressor.Write(header.text()); err != nil {
		return nil, err
	}
	if err := compressor.Flush(); err != nil {
		return nil, err
	}
	n, err := out.Write(blocks.Bytes())
	return &Writer{out: out, written: n}, err
}

// Append writes the next contig.
func (w *Writer) Append(p *Part) error {
	if p.blocks.Len() == 0 {
		return nil
	}
	index := p.index // a copy, which does not keep the blocks alive
	index.BaseOffset = w.written
	w.indexed = append(w.indexed, &index)
	n, err := w.out.Write(p.blocks.Bytes())
	w.written += n
	return err
}

// Close ends the file. It returns the index and the suffix of its name, as [tabix.Encode] does.
func (w *Writer) Close() (index []byte, suffix string, err error) {
	if _, err := io.WriteString(w.out, bgzf.EOF); err != nil {
		return nil, "", err
	}
	return tabix.Encode(w.indexed)
}

// File is a whole annotated VCF, with what [Writer.Close] returns.
type File struct {
	Content, Index []byte
	IndexSuffix    string
}

// Assemble returns the annotated VCF of the parts.
func Assemble(parts []*Part) (File, error) {
	var header Header
	for _, p := range parts {
		header.Contigs, header.Lengths = append(header.Contigs, p.index.Name), append(header.Lengths, p.length)
		header.Filters = slices.AppendSeq(header.Filters, maps.Keys(p.filters))
	}
	var out bytes.Buffer
	w, err := NewWriter(&out, header)
	if err != nil {
		return File{}, err
	}
	for _, p := range parts {
		if err := w.Append(p); err != nil {
			return File{}, err
		}
	}
	index, suffix, err := w.Close()
	return File{out.Bytes(), index, suffix}, err
}
