package bcf

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
)

// The types of values.
const (
	noType    = 0
	int8Type  = 1
	int16Type = 2
	int32Type = 3
	floatType = 5
	charType  = 7
)

// widths are the bytes of one value, by type.
var widths = [16]int{int8Type: 1, int16Type: 2, int32Type: 4, floatType: 4, charType: 1}

// The two lowest integers of each width, and two NaNs, are not values.
const (
	missingInt, endOfInts     = math.MinInt32, math.MinInt32 + 1
	missingFloat, endOfFloats = 0x7F800001, 0x7F800002
)

// vector is a run of values of one type.
type vector struct {
	valueType byte
	data      []byte
}

// cursor walks through a record. Once it has met damage it stays damaged, and gives
// empty values, so that a caller need check only at the end.
type cursor struct {
	rest    []byte
	damaged bool
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.damaged = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

// descriptor reads the type of a vector, and how many bytes it has.
func (c *cursor) descriptor() (valueType byte, size int) {
	const lengthFollows = 15
	first := c.take(1)
	if first == nil {
		return noType, 0
	}
	valueType, length := first[0]&15, int(first[0]>>4)
	if length == lengthFollows {
		length = c.integer()
	}
	if length < 0 || length > 0 && widths[valueType] == 0 {
		c.damaged = true
		return noType, 0
	}
	return valueType, length * widths[valueType]
}

// integer reads a single typed integer.
func (c *cursor) integer() int {
	first := c.take(1)
	if first == nil || first[0] < 0x10|int8Type || first[0] > 0x10|int32Type {
		c.damaged = true
		return -1
	}
	v := vector{valueType: first[0] & 15}
	v.data = c.take(widths[v.valueType])
	if v.data == nil {
		return -1
	}
	return v.nextInt()
}

func (c *cursor) vector() vector {
	valueType, size := c.descriptor()
	return vector{valueType, c.take(size)}
}

func (v *vector) isInts() bool { return v.valueType >= int8Type && v.valueType <= int32Type }

// nextInt takes a value from a vector of integers, and gives endOfInts if it has no more.
func (v *vector) nextInt() int {
	var value, lowest int
	switch {
	case len(v.data) == 0 || !v.isInts():
		return endOfInts
	case v.valueType == int8Type:
		value, lowest = int(int8(v.data[0])), math.MinInt8
	case v.valueType == int16Type:
		value, lowest = int(int16(binary.LittleEndian.Uint16(v.data))), math.MinInt16
	default:
		value, lowest = int(int32(binary.LittleEndian.Uint32(v.data))), math.MinInt32
	}
	v.data = v.data[widths[v.valueType]:]
	if value <= lowest+1 {
		return missingInt + value - lowest
	}
	return value
}

// chars returns a string less its padding, and reports whether it could stand in a column.
func (v vector) chars() ([]byte, bool) {
	for i, c := range v.data {
		if c == 0 {
			return v.data[:i], true
		}
		if c == '\t' || c == '\n' {
			return nil, false
		}
	}
	return v.data, true
}

// appendValues spells a vector as VCF does, with "." for an empty one.
func (c *cursor) appendValues(line []byte, v vector) []byte {
	start := len(line)
	switch v.valueType {
	case charType:
		chars, ok := v.chars()
		line, c.damaged = append(line, chars...), c.damaged || !ok
	case floatType:
		for ; len(v.data) > 0 && binary.LittleEndian.Uint32(v.data) != endOfFloats; v.data = v.data[4:] {
			line = append(appendFloat(line, binary.LittleEndian.Uint32(v.data)), ',')
		}
	default:
		for value := v.nextInt(); value != endOfInts; value = v.nextInt() {
			line = append(appendInt(line, value), ',')
		}
	}
	switch {
	case len(line) == start:
		return append(line, '.')
	case v.valueType != charType:
		return bytes.TrimSuffix(line, []byte{','})
	}
	return line
}

func appendInt(line []byte, value int) []byte {
	switch {
	case uint(value) < 10: // as nearly every allele number is
		return append(line, '0'+byte(value))
	case value == missingInt:
		return append(line, '.')
	}
	return strconv.AppendInt(line, int64(value), 10)
}

// appendFloat writes the fewest digits that give the same float, which are those of the
// VCF that it was made from unless that had more than a float holds.
func appendFloat(line []byte, bits uint32) []byte {
	if bits == missingFloat {
		return append(line, '.')
	}
	return strconv.AppendFloat(line, float64(math.Float32frombits(bits)), 'g', -1, 32)
}

// appendGT spells a genotype. Each entry is its allele's number plus one, doubled, with
// the lowest bit set if it is phased. BCF 2.1 pads a shorter genotype with missing values.
func appendGT(line []byte, v vector) []byte {
	start := len(line)
	for entry := v.nextInt(); entry != endOfInts && entry != missingInt; entry = v.nextInt() {
		if len(line) > start {
			line = append(line, "/|"[entry&1])
		}
		if entry < 2 {
			line = append(line, '.')
		} else {
			line = appendInt(line, entry>>1-1)
		}
	}
	if len(line) == start {
		return append(line, '.')
	}
	return line
}
