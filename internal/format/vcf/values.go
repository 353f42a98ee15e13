package vcf

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Column is a column that a Field can lie in.
type Column uint8

// The columns that hold numbers.
const (
	Qual Column = iota
	Info
	Format
	// InfoOrFormat is INFO, or FORMAT in a record whose INFO lacks the key.
	InfoOrFormat
)

// Field names a number that records may have. The zero value is QUAL.
type Field struct {
	Column Column
	// Key is that within INFO or FORMAT.
	Key string
}

// ParseField reads "QUAL", "INFO/key" or "FORMAT/key", as bcftools spells them.
func ParseField(name string) (Field, error) {
	column, key, _ := strings.Cut(name, "/")
	column = strings.ToUpper(column)
	switch {
	case strings.EqualFold(name, "QUAL"):
		return Field{}, nil
	case key == "":
	case column == "INFO":
		return Field{Info, key}, nil
	case column == "FORMAT" || column == "FMT":
		return Field{Format, key}, nil
	}
	return Field{}, fmt.Errorf("%.60q is not QUAL, INFO/key or FORMAT/key", name)
}

func (f Field) String() string {
	return [...]string{Qual: "QUAL", Info: "INFO/", Format: "FORMAT/", InfoOrFormat: ""}[f.Column] + f.Key
}

// Values are one field's numbers. They are looked up by Record.Line, which a record
// keeps however it is later rewritten.
type Values struct {
	// Numbers has an entry for each kept record that has the field, in the file's order.
	Numbers []float64
	// NotNumbers counts the kept records in which the field is text or a list.
	NotNumbers int

	lines, missingIntegers []int32
}

// At returns the number on a line, or false if the line has none.
func (v *Values) At(line int32) (float64, bool) {
	if i, found := slices.BinarySearch(v.lines, line); found {
		return v.Numbers[i], true
	}
	return 0, false
}

// IsMissingInteger reports whether the field is an Integer that a line's FORMAT names and
// its sample gives no value for. hap.py turns that, and no other missing value, into 0.
func (v *Values) IsMissingInteger(line int32) bool {
	_, found := slices.BinarySearch(v.missingIntegers, line)
	return found
}

func (v *Values) add(later Values) {
	v.missingIntegers = append(v.missingIntegers, later.missingIntegers...)
	v.Numbers, v.lines = append(v.Numbers, later.Numbers...), append(v.lines, later.lines...)
	v.NotNumbers += later.NotNumbers
}

// format returns the FORMAT column and the chosen sample's.
func (c *columns) format() (keys, values []byte) {
	keys, rest := cutLong(c.samples, '\t')
	for range c.sample + 1 {
		values, rest = cutLong(rest, '\t')
	}
	return keys, values
}

// find returns a field's text, which is empty if the record lacks it.
func (c *columns) find(f Field) []byte {
	switch f.Column {
	case Qual:
		return c.qual
	case InfoOrFormat:
		if value := c.find(Field{Info, f.Key}); len(value) > 0 {
			return value
		}
		return c.find(Field{Format, f.Key})
	case Info:
		for entry := range bytes.SplitSeq(c.info, []byte{';'}) {
			if key, value := cut(entry, '='); string(key) == f.Key {
				return value
			}
		}
	case Format:
		for keys, values := c.format(); keys != nil; {
			var key, value []byte
			key, keys = cut(keys, ':')
			value, values = cut(values, ':')
			if string(key) == f.Key {
				return value
			}
		}
	}
	return nil
}

func (c *columns) formatNames(key string) bool {
	keys, _ := cutLong(c.samples, '\t')
	return slices.Contains(strings.Split(string(keys), ":"), key)
}

// number returns a field's value, or NaN. It reports false for text or a list.
func (c *columns) number(f Field) (float64, bool) {
	written := bytes.TrimSpace(c.find(f))
	if len(written) == 0 || string(written) == "." {
		return math.NaN(), true
	}
	number, err := strconv.ParseFloat(string(written), 64)
	if err != nil {
		return math.NaN(), false
	}
	return number, true
}

// readValues adds what the options ask for of a kept record to the batch.
func (p *parser) readValues(r *Record, c *columns) {
	if p.options.Value != nil {
		values := &p.batch.values
		switch number, ok := c.number(*p.options.Value); {
		case !ok:
			values.NotNumbers++
		case !math.IsNaN(number):
			values.Numbers, values.lines = append(values.Numbers, number), append(values.lines, r.Line)
		case p.options.Value.Column >= Format && p.header.format[p.options.Value.Key] == "Integer" && c.formatNames(p.options.Value.Key):
			values.missingIntegers = append(values.missingIntegers, r.Line)
		}
	}
	if p.options.Evidence {
		p.keepEvidence(r, c)
	}
}
