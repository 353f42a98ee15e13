package vcf

import (
	"bytes"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
)

// fixedColumns come before FORMAT and the samples.
var fixedColumns = []string{"#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"}

// header is what records are read against.
type header struct {
	// columnLine is the #CHROM line.
	columnLine string
	samples    []string
	// sample is the index of the one to read.
	sample int
	// The declared keys, with their types.
	info, format, filter map[string]string
}

func readHeader(f *text.File, options Options) (*header, error) {
	h := &header{info: map[string]string{}, format: map[string]string{}, filter: map[string]string{"PASS": ""}}
	var problem error
	opened := false
	err := f.EachLine(func(number int, line []byte) bool {
		switch line = bytes.TrimSpace(line); {
		case len(line) == 0:
		case !opened:
			opened, problem = true, checkOpening(f.Name, number, line)
		case hasPrefixFold(line, fixedColumns[0]):
			problem = h.readColumns(f.Name, number, string(line))
			return false
		case line[0] != '#':
			problem = fault.At(f.Name, number, "found %.40q where the header should go on to its #CHROM line", line)
		default:
			h.declare(string(line))
		}
		return problem == nil
	})
	switch {
	case err != nil:
		return nil, err
	case problem != nil:
		return nil, problem
	case !opened:
		return nil, fault.New(fault.MalformedFile, "%s is empty", f.Name)
	case h.columnLine == "":
		return nil, fault.New(fault.MalformedFile, "%s ends before its #CHROM line; is it truncated?", f.Name)
	case options.SitesOnly:
		return h, nil
	}
	return h, h.pickSample(f.Name, options.Sample)
}

func checkOpening(name string, number int, line []byte) error {
	switch {
	case hasPrefixFold(line, "##fileformat") && bytes.IndexByte(line, '\r') >= 0:
		return fault.At(name, number, "lines end in a lone carriage return; save the file with LF or CRLF line ends")
	case hasPrefixFold(line, "##fileformat"):
		return nil
	case bytes.HasPrefix(line, []byte("BCF")):
		return fault.New(fault.MalformedFile, "%s is BCF; convert it with: bcftools view -Oz -o calls.vcf.gz calls.bcf", name)
	case line[0] == '<':
		return fault.New(fault.MalformedFile, "%s is an HTML or XML page, not a VCF; did its download fail?", name)
	default:
		return fault.At(name, number, "a VCF opens with ##fileformat, but this opens with %.40q", line)
	}
}

func (h *header) declare(line string) {
	kind, fields, _ := strings.Cut(line, "=<")
	attribute := func(name string) string {
		_, value, _ := strings.Cut(","+fields, ","+name+"=")
		return value[:max(0, strings.IndexAny(value, ",>"))]
	}
	switch kind {
	case "##INFO":
		h.info[attribute("ID")] = attribute("Type")
	case "##FORMAT":
		h.format[attribute("ID")] = attribute("Type")
	case "##FILTER":
		h.filter[attribute("ID")] = ""
	}
}

func (h *header) readColumns(name string, number int, line string) error {
	columns := strings.Split(line, "\t")
	if len(columns) < len(fixedColumns) || !slices.EqualFunc(columns[:len(fixedColumns)], fixedColumns, strings.EqualFold) {
		return fault.At(name, number, "the columns must open with %s, separated by tabs", strings.Join(fixedColumns, ", "))
	}
	h.columnLine, h.samples = line, columns[min(len(columns), len(fixedColumns)+1):]
	return nil
}

func (h *header) pickSample(name, wanted string) error {
	const mostShown = 20
	switch len(h.samples) {
	case 0:
		return fault.New(fault.MalformedFile, "%s has no sample column, so no genotypes to compare", name)
	case 1:
		return nil
	}
	if h.sample = slices.Index(h.samples, wanted); h.sample >= 0 && wanted != "" {
		return nil
	}
	cure := "choose one with --sample"
	if wanted != "" {
		cure = "none has the name given with --sample"
	}
	return fault.New(fault.AmbiguousSample, "%s has %d samples, %.60q; %s",
		name, len(h.samples), h.samples[:min(len(h.samples), mostShown)], cure)
}

func hasPrefixFold(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && strings.EqualFold(string(line[:len(prefix)]), prefix)
}
