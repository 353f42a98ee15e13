package vcf

import (
	"bytes"
	"slices"
	"strings"
)

type fieldKind uint8

const (
	otherField fieldKind = iota
	integerField
	gtField
	ftField
)

// layout is a FORMAT column.
type layout struct {
	written  string
	fields   []fieldKind
	declared bool
}

func (c *keyCache) newLayout(written string) *layout {
	l := &layout{written: written, declared: true}
	for key := range strings.SplitSeq(written, ":") {
		valueType, declared := c.header.format[key]
		l.declared = l.declared && (declared || key == ".")
		kind := otherField
		switch {
		case strings.EqualFold(strings.TrimSpace(key), "GT"):
			kind = gtField
		case key == "FT":
			kind = ftField
		case valueType == "Integer":
			kind = integerField
		}
		l.fields = append(l.fields, kind)
	}
	return l
}

// sampleValues are the fields of a sample that matter; nil where absent.
type sampleValues struct {
	gt, ft []byte
	// short tells that the sample has fewer fields than FORMAT has keys.
	short bool
}

func (c *keyCache) readSample(format, sample []byte, odd *lineOddities) (values sampleValues) {
	if c.format == nil || c.format.written != string(format) {
		c.format = cached(c.formats, format, c.newLayout)
	}
	odd.undeclaredKey = odd.undeclaredKey || !c.format.declared
	for i, kind := range c.format.fields {
		if sample == nil {
			if values.short = true; slices.Contains(c.format.fields[i:], ftField) {
				values.ft = []byte(".") // as any field that is left off the end
			}
			break
		}
		var field []byte
		switch field, sample = cut(sample, ':'); kind {
		case gtField:
			values.gt = field
		case ftField:
			values.ft = bytes.TrimSpace(field)
		case integerField:
			odd.textInInteger = odd.textInInteger || !isIntegerList(field)
		case otherField:
		}
	}
	return values
}

func isIntegerList(field []byte) bool {
	for i, c := range field {
		if c-'0' > 9 && c != ',' && c != '-' && c != '+' && (c != '.' || i > 0 && field[i-1] != ',') {
			return false
		}
	}
	return true
}
