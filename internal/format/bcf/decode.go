package bcf

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/text"
)

// siteBytes is the length of the fields of fixed size that a record opens with.
const siteBytes = 24

// maxText bounds what one call spells, since a byte of a record can stand for a long name.
const maxText = 2 * text.MaxLine

var (
	errTruncated = errors.New("the file ends in the middle of this BCF record; is it truncated?")
	errDamaged   = errors.New("this BCF record is damaged, or uses a name that the header lacks")
	errTooLong   = format.TooLarge.Errorf("these BCF records spell more than %d MiB of text", maxText>>20)
)

// Decoder spells records. It is safe for concurrent use.
type Decoder struct {
	*Dictionary
	samples int
	// These tell, by a key's number, whether to spell it.
	inInfo, inFormat []bool
}

// NewDecoder returns a Decoder that spells only the INFO and FORMAT keys that the
// functions accept, since spelling numbers is most of its work.
func NewDecoder(dictionary *Dictionary, samples int, inInfo, inFormat func(key string) bool) *Decoder {
	d := &Decoder{Dictionary: dictionary, samples: samples}
	for _, key := range d.keys.list {
		d.inInfo, d.inFormat = append(d.inInfo, inInfo(key)), append(d.inFormat, inFormat(key))
	}
	return d
}

// AppendLines appends a line for each record in data, and passes over the header. With an
// error it returns the lines of the records before the one at fault.
func (d *Decoder) AppendLines(lines, data []byte) ([]byte, error) {
	for len(data) > 0 {
		size := nextSize(data)
		if size > len(data) {
			return lines, errTruncated
		}
		if string(data[:len(magic)]) != magic {
			longer, err := d.appendLine(lines, data[:size])
			if err != nil {
				return lines, err
			}
			lines = longer
		}
		data = data[size:]
	}
	return lines, nil
}

func (d *Decoder) appendLine(line, record []byte) ([]byte, error) {
	samplesStart := lengthsBytes + int(binary.LittleEndian.Uint32(record))
	site, samples := cursor{rest: record[lengthsBytes:samplesStart]}, cursor{rest: record[samplesStart:]}
	fixed := site.take(siteBytes)
	if fixed == nil {
		return nil, errDamaged
	}
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(fixed[4*i:]) }
	contig, pos, qual := d.contigs.at(int(int32(word(0)))), int(int32(word(1))), word(3)
	infos, alleles, sampleCount, fields := int(word(4)&0xffff), int(word(4)>>16), int(word(5)&0xffffff), int(word(5)>>24)
	if fields > 0 && sampleCount != d.samples {
		return nil, fmt.Errorf("this BCF record has %d samples where the header has %d", sampleCount, d.samples)
	}

	line = append(appendInt(append(append(line, contig...), '\t'), pos+1), '\t')
	line = append(site.appendValues(line, site.vector()), '\t')
	line = append(site.appendValues(line, site.vector()), '\t')
	for i := 1; i < alleles && !site.damaged; i++ {
		line = append(site.appendValues(line, site.vector()), ',')
	}
	line = append(appendFloat(endColumn(line), qual), '\t')
	filters := site.vector()
	for number := filters.nextInt(); number != endOfInts && number != missingInt && len(line) < maxText; number = filters.nextInt() {
		line = append(append(line, d.key(&site, number)...), ';')
	}
	line = endColumn(d.appendInfo(endColumn(line), &site, infos))
	if d.samples > 0 {
		line = d.appendSamples(line, &samples, fields)
	}
	switch {
	case len(line) >= maxText:
		return nil, errTooLong
	case contig == "" || alleles == 0 || site.damaged || samples.damaged:
		return nil, errDamaged
	}
	line[len(line)-1] = '\n'
	return line, nil
}

// endColumn ends a column whose entries are each followed by a separator.
func endColumn(line []byte) []byte {
	if line[len(line)-1] == '\t' {
		return append(line, '.', '\t')
	}
	line[len(line)-1] = '\t'
	return line
}

func (d *Decoder) key(c *cursor, number int) string {
	name := d.keys.at(number)
	c.damaged = c.damaged || name == ""
	return name
}

func (d *Decoder) appendInfo(line []byte, site *cursor, count int) []byte {
	for ; count > 0 && len(line) < maxText; count-- {
		number := site.integer()
		name, values := d.key(site, number), site.vector()
		switch {
		case site.damaged:
			return line
		case !d.inInfo[number]:
		case values.valueType == noType:
			line = append(append(line, name...), ';')
		default:
			line = append(site.appendValues(append(append(line, name...), '='), values), ';')
		}
	}
	return line
}

// appendSamples spells FORMAT and each sample. A record holds them field by field.
func (d *Decoder) appendSamples(line []byte, samples *cursor, count int) []byte {
	type field struct {
		all  vector
		size int // of one sample's values
		isGT bool
	}
	fields := make([]field, 0, 16)
	for ; count > 0 && len(line) < maxText; count-- {
		number := samples.integer()
		name := d.key(samples, number)
		valueType, size := samples.descriptor()
		all := vector{valueType, samples.take(size * d.samples)}
		if samples.damaged {
			return line
		}
		if d.inFormat[number] {
			fields, line = append(fields, field{all, size, name == "GT" && all.isInts()}), append(append(line, name...), ':')
		}
	}
	line = endColumn(line)
	for sample := 0; sample < d.samples && len(line) < maxText; sample++ {
		for _, f := range fields {
			values := vector{f.all.valueType, f.all.data[sample*f.size:][:f.size]}
			if f.isGT {
				line = append(appendGT(line, values), ':')
			} else {
				line = append(samples.appendValues(line, values), ':')
			}
		}
		line = endColumn(line)
	}
	return line
}
