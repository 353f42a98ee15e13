package ga4gh

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// ReadVCF reads an annotated VCF, hap.py's or ours.
func ReadVCF(f *text.File) ([]Contig, error) {
	var contigs []Contig
	problem := error(format.Malformed.Errorf("%s has no TRUTH and QUERY columns", f.Name))
	err := f.EachLine(func(number int, row []byte) bool {
		if len(row) == 0 || row[0] == '#' {
			if string(row) == columnLine {
				problem = nil
			}
			return true
		}
		fields := strings.Split(string(row), "\t")
		line, err := parseLine(fields)
		if err != nil {
			problem = format.Malformed.At(f.Name, number, "%v", err)
			return false
		}
		if len(contigs) == 0 || contigs[len(contigs)-1].Name != fields[0] {
			contigs = append(contigs, Contig{Name: fields[0]})
		}
		last := &contigs[len(contigs)-1]
		last.Lines = append(last.Lines, line)
		return true
	})
	if err != nil {
		return nil, err
	}
	return contigs, problem
}

func parseLine(fields []string) (Line, error) {
	if len(fields) != 11 {
		return Line{}, errors.New("a record needs 11 columns")
	}
	pos, err := strconv.ParseUint(fields[1], 10, 31)
	if err != nil {
		return Line{}, errors.New("POS is not a position")
	}
	keys := strings.Split(fields[8], ":")
	l := Line{Pos: int32(pos) - 1, Ref: fields[3], Truth: parseSide(keys, fields[9]), Query: parseSide(keys, fields[10])}
	if l.Truth.GT == nil || l.Query.GT == nil {
		return Line{}, errors.New("a sample has no readable GT")
	}
	if fields[4] != "." {
		l.Alt = fields[4]
	}
	if max(l.Truth.GT.Highest(), l.Query.GT.Highest()) > len(vcf.AppendAlts(nil, l.Alt)) {
		return Line{}, errors.New("a GT names an absent ALT")
	}
	if fields[6] != "." && fields[6] != "PASS" {
		l.Filter = fields[6]
	}
	for field := range strings.SplitSeq(fields[7], ";") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "BS":
			first, _, _ := strings.Cut(value, ",")
			superlocus, _ := strconv.ParseUint(first, 10, 31)
			l.Superlocus = int32(superlocus)
		case "Regions":
			l.Region = namedSet[Region](regionNames, value)
		}
	}
	return l, nil
}

func parseSide(keys []string, sample string) (s Side) {
	values := strings.Split(sample, ":")
	for i, value := range values[:min(len(values), len(keys))] {
		switch keys[i] {
		case "GT":
			s.GT = vcf.ParseGT([]byte(value))
		case "BD":
			s.Decision = named[Decision](decisionNames, value)
		case "BK":
			s.Match = named[Match](matchNames, value)
		case "BVT":
			s.Type = named[Type](typeNames, value)
		case "BLT":
			s.Zygosity = named[Zygosity](zygosityNames, value)
		case "BI":
			s.Tags = namedSet[Tags](tagNames, value)
		case "QQ":
			qual, err := strconv.ParseFloat(value, 32)
			s.Qual, s.HasQual = float32(qual), err == nil
		}
	}
	return s
}

// named returns the value with that name, or the zero value.
func named[T ~uint8](names []string, name string) T { return T(max(0, slices.Index(names, name))) }

func namedSet[T ~uint8 | ~uint16](names []string, list string) (set T) {
	for name := range strings.SplitSeq(list, ",") {
		if bit := slices.Index(names, name); bit >= 0 {
			set |= 1 << bit
		}
	}
	return set
}
