package vcf

import (
	"bytes"
	"strconv"
	"strings"
)

type fieldKind uint8

const (
	textField fieldKind = iota
	integerField
	floatField
	gtField
	ftField
	adField
)

// layout is a FORMAT column.
type layout struct {
	written         string
	fields          []fieldKind
	declared, hasFT bool
}

func (c *keyCache) newLayout(written string) *layout {
	l := &layout{written: written, declared: true}
	for key := range strings.SplitSeq(written, ":") {
		valueType, declared := c.header.format[key]
		l.declared = l.declared && (declared || key == ".")
		kind := textField
		switch {
		case strings.EqualFold(strings.TrimSpace(key), "GT"):
			kind = gtField
		case key == "FT":
			kind, l.hasFT = ftField, true
		case key == "AD" && valueType == "Integer":
			kind = adField
		case valueType == "Integer":
			kind = integerField
		case valueType == "Float":
			kind = floatField
		}
		l.fields = append(l.fields, kind)
	}
	return l
}

// sampleValues are the fields of a sample that matter. They are empty where absent.
type sampleValues struct {
	gt, ft, ad []byte
	hasFT      bool
	// short tells that the sample has fewer fields than FORMAT has keys.
	short bool
	// last is the kind of the last field that it has.
	last fieldKind
}

func (c *keyCache) readSample(values *sampleValues, keys, sample []byte, odd *odditySet) {
	if c.format == nil || c.format.written != string(keys) {
		c.format = cached(c.formats, keys, c.newLayout)
	}
	odd.note(UndeclaredKey, !c.format.declared)
	values.hasFT = c.format.hasFT
	end := -1
	for _, kind := range c.format.fields {
		if end == len(sample) {
			values.short = true
			return
		}
		// One pass finds the field's end and whether it is only digits and commas, as most are.
		start, plain := end+1, true
		for end = start; end < len(sample) && sample[end] != ':'; end++ {
			if sample[end]-'0' > 9 && sample[end] != ',' {
				plain = false
			}
		}
		field := sample[start:end]
		values.last = kind
		switch {
		case kind == gtField:
			values.gt = field
		case kind == ftField:
			values.ft = field
		case kind == adField && plain:
			values.ad = field
		case plain || kind == textField:
		case kind == floatField:
			odd.note(TextInFloat, !isFloatList(field))
		default:
			odd.note(TextInInteger, !isIntegerList(field))
		}
	}
	odd.note(ExtraSampleField, end < len(sample))
}

func isIntegerList(field []byte) bool {
	for i, c := range field {
		if c-'0' > 9 && c != ',' && c != '-' && c != '+' && (c != '.' || i > 0 && field[i-1] != ',') {
			return false
		}
	}
	return true
}

func isFloatList(field []byte) bool {
	for _, c := range field {
		if c < '+' || c > '9' || c == '/' {
			return parsesAsFloats(field)
		}
	}
	return true
}

func parsesAsFloats(field []byte) bool {
	for entry := range bytes.SplitSeq(field, []byte{','}) {
		// C also reads "-nan", and takes a number out of range for infinity.
		number, err := strconv.ParseFloat(string(bytes.TrimLeft(entry, " +-")), 64)
		if err != nil && number == 0 && string(entry) != "." {
			return false
		}
	}
	return true
}
