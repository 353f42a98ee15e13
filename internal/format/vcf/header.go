package vcf

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/bcf"
	"github.com/truthscore/truthscore/internal/format/text"
)

// fixedColumns come before FORMAT and the samples.
var fixedColumns = []string{"#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"}

// header is what records are read against.
type header struct {
	// columnLine is the #CHROM line, and lastLine its number.
	columnLine string
	lastLine   int
	samples    []string
	// sample is the index of the one to read.
	sample int
	// The declared keys, with their types.
	info, format, filter map[string]string
	oddities             Oddities
	// dictionary is nil unless the file is BCF.
	dictionary *bcf.Dictionary
}

func readHeader(f *text.File, options Options) (*header, error) {
	h := &header{info: map[string]string{}, format: map[string]string{}, filter: map[string]string{"PASS": ""}}
	lines := f
	if bcf.Opens(f.Head()) {
		var err error
		if lines, err = bcf.Header(f); err != nil {
			return nil, err
		}
		h.dictionary = bcf.NewDictionary()
	}
	if err := h.readLines(lines); err != nil {
		return nil, err
	}
	var odd odditySet
	odd.note(ByteOrderMark, f.BOM)
	odd.note(SeveralSamples, len(h.samples) > 1 && !options.SitesOnly)
	h.oddities.count(odd)
	if options.SitesOnly {
		return h, nil
	}
	return h, h.pickSample(f.Name, options.Sample)
}

func (h *header) readLines(f *text.File) error {
	var problem error
	opened := false
	err := f.EachLine(func(number int, written []byte) bool {
		var odd odditySet
		switch line := bytes.TrimSpace(written); {
		case len(line) == 0:
			odd.note(BlankLine, !opened) // htslib passes over those further into the header
		case !opened:
			opened, problem = true, checkOpening(f.Name, number, line)
			odd.note(OddDeclaration, !bytes.HasPrefix(written, []byte("##fileformat=VCF")))
		case hasPrefixFold(line, fixedColumns[0]):
			problem = h.readColumns(f.Name, number, string(line))
			odd.note(StrayLine, !bytes.HasPrefix(written, []byte(strings.Join(fixedColumns, "\t"))) || bytes.HasSuffix(written, []byte{'\t'}))
		case line[0] != '#':
			problem = format.Malformed.At(f.Name, number, "found %.40q where the header should go on to its #CHROM line", line)
		default:
			odd.note(StrayLine, !bytes.HasPrefix(written, []byte("##")))
			odd.note(OddDeclaration, !h.declare(line))
		}
		h.oddities.count(odd)
		return problem == nil && h.columnLine == ""
	})
	switch {
	case err != nil:
		return err
	case problem != nil:
		return problem
	case !opened:
		return format.Malformed.Errorf("%s is empty", f.Name)
	case h.columnLine == "":
		return format.Malformed.Errorf("%s ends before its #CHROM line; is it truncated?", f.Name)
	}
	return nil
}

func checkOpening(name string, number int, line []byte) error {
	switch {
	case hasPrefixFold(line, "##fileformat") && bytes.IndexByte(line, '\r') >= 0:
		return format.Malformed.At(name, number, "lines end in a lone carriage return; save the file with LF or CRLF line ends")
	case hasPrefixFold(line, "##fileformat"):
		return nil
	case line[0] == '<':
		return format.Malformed.Errorf("%s is an HTML or XML page, not a VCF; did its download fail?", name)
	default:
		return format.Malformed.At(name, number, "a VCF opens with ##fileformat, but this opens with %.40q", line)
	}
}

// declare takes in a meta-information line, and reports whether RTG could too.
func (h *header) declare(line []byte) (sound bool) {
	kind, rest, _ := bytes.Cut(line, []byte("="))
	rest = bytes.TrimPrefix(rest, []byte("<"))
	var keys map[string]string
	switch string(kind) {
	case "##INFO":
		keys = h.info
	case "##FORMAT":
		keys = h.format
	case "##FILTER":
		keys = h.filter
	case "##ALT":
		return parseDeclaration(string(rest)).described
	case "##SAMPLE":
		return parseDeclaration(string(rest)).id != ""
	case "##contig":
		if h.dictionary != nil {
			d := parseDeclaration(string(rest))
			h.dictionary.AddContig(d.id, d.index)
		}
		return true
	default:
		return true
	}
	d := parseDeclaration(string(rest))
	if h.dictionary != nil {
		h.dictionary.AddKey(d.id, d.index)
	}
	if _, again := keys[d.id]; again {
		return true // htslib keeps the first
	}
	keys[d.id] = d.valueType
	switch {
	case string(kind) == "##FILTER":
		return d.described
	case string(kind) == "##INFO":
		return d.isTyped()
	case d.id == "GT":
		return d.valueType == "String"
	default:
		return d.isTyped() && d.described || slices.Contains(redeclared, d.id)
	}
}

// redeclared are the FORMAT keys that hap.py declares anew before RTG sees them.
var redeclared = []string{"AD", "ADO", "AGT", "DP", "GQ"}

// declaration is the fields of a structured meta-information line.
type declaration struct {
	id, number, valueType string
	// index is BCF's IDX.
	index     string
	described bool
}

// parseDeclaration reads what follows the "<".
func parseDeclaration(fields string) (d declaration) {
	for fields = strings.TrimSuffix(fields, ">"); fields != ""; {
		var key, value string
		key, fields, _ = strings.Cut(fields, "=")
		value, fields, _ = strings.Cut(fields[quotedLength(fields):], ",")
		value = strings.TrimSpace(value)
		switch strings.TrimSpace(key) {
		case "ID":
			d.id = value
		case "Number":
			d.number = value
		case "Type":
			d.valueType = value
		case "IDX":
			d.index = value
		case "Description":
			d.described = true
		}
	}
	return d
}

// quotedLength returns the length of the quoted string that s opens with, or 0.
func quotedLength(s string) int {
	if !strings.HasPrefix(s, `"`) {
		return 0
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(s)
}

// isTyped reports whether Number and Type are as VCF 4.2 has them.
func (d declaration) isTyped() bool {
	_, notCount := strconv.ParseUint(d.number, 10, 31)
	return (notCount == nil || slices.Contains([]string{"A", "R", "G", "."}, d.number)) &&
		slices.Contains([]string{"Integer", "Float", "Flag", "Character", "String"}, d.valueType)
}

// declares reports whether a name can stand as a filter. htslib keeps one list of names
// for FILTER, INFO and FORMAT, and checks a filter only against that.
func (h *header) declares(name string) bool {
	_, asFilter := h.filter[name]
	_, asInfo := h.info[name]
	_, asFormat := h.format[name]
	return asFilter || asInfo || asFormat
}

func (h *header) readColumns(name string, number int, line string) error {
	columns := strings.Split(line, "\t")
	if len(columns) < len(fixedColumns) || !slices.EqualFunc(columns[:len(fixedColumns)], fixedColumns, strings.EqualFold) {
		return format.Malformed.At(name, number, "the columns must open with %s, separated by tabs", strings.Join(fixedColumns, ", "))
	}
	h.columnLine, h.lastLine, h.samples = line, number, columns[min(len(columns), len(fixedColumns)+1):]
	return nil
}

func (h *header) pickSample(name, wanted string) error {
	const mostShown = 20
	switch len(h.samples) {
	case 0:
		return format.Malformed.Errorf("%s has no sample column, so no genotypes to compare", name)
	case 1:
		return nil
	}
	h.sample = slices.Index(h.samples, wanted)
	if h.sample >= 0 && wanted != "" {
		return nil
	}
	cure := "choose one with --sample, or with --truth-sample or --query-sample"
	if wanted != "" {
		cure = "none is named " + strconv.Quote(wanted)
	}
	return format.AmbiguousSample.Errorf("%s has %d samples, %.60q; %.200s",
		name, len(h.samples), h.samples[:min(len(h.samples), mostShown)], cure)
}

func hasPrefixFold(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && strings.EqualFold(string(line[:len(prefix)]), prefix)
}
