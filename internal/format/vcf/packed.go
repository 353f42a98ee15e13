package vcf

import (
	"encoding/binary"
	"math"
	"slices"
)

// packedBytes is the size at which a run of packed records is closed, so that no
// large buffer is ever copied to grow it.
const packedBytes = 64 << 10

// packedRecords is a run of records in about 13 bytes each. Two genomes then fit in
// memory at once, so a comparison can take their contigs in any order, and needs
// neither an index nor sorted files.
//
// A record is seven varints, the four bytes of its QUAL, and then its REF and ALT.
// Position and line are differences from the record before.
type packedRecords struct {
	data      []byte
	count     int
	pos, line int32
	// Records refer to these by index.
	genotypes table[*Genotype]
	filters   table[string]
}

// table numbers the few values that a column has.
type table[T comparable] []T

// index returns the number of a value. It searches only the first entries, which
// keeps it quick in a file of ever-new values.
func (t *table[T]) index(value T) int32 {
	const searched = 32
	i := slices.Index((*t)[:min(len(*t), searched)], value)
	if i < 0 {
		i, *t = len(*t), append(*t, value)
	}
	return int32(i)
}

func (c *Contig) pack(records []Record) {
	for i := range records {
		if len(c.packed) == 0 || len(c.packed[len(c.packed)-1].data) >= packedBytes {
			c.packed = append(c.packed, &packedRecords{})
		}
		c.packed[len(c.packed)-1].add(&records[i])
	}
}

func (p *packedRecords) add(r *Record) {
	for _, number := range [...]int32{
		r.Pos - p.pos, r.Line - p.line, r.End, p.genotypes.index(r.GT), p.filters.index(r.Filter), int32(len(r.Ref)), int32(len(r.Alt)),
	} {
		p.data = binary.AppendVarint(p.data, int64(number))
	}
	p.data = append(append(binary.LittleEndian.AppendUint32(p.data, math.Float32bits(r.Qual)), r.Ref...), r.Alt...)
	p.pos, p.line, p.count = r.Pos, r.Line, p.count+1
}

func (p *packedRecords) appendTo(records []Record) []Record {
	var r Record
	for at, text := 0, string(p.data); at < len(p.data); {
		next := func() int32 {
			number, size := binary.Varint(p.data[at:])
			at += size
			return int32(number)
		}
		r.Pos += next()
		r.Line += next()
		r.End, r.GT, r.Filter = next(), p.genotypes[next()], p.filters[next()]
		refLength, altLength := int(next()), int(next())
		r.Qual = math.Float32frombits(binary.LittleEndian.Uint32(p.data[at:]))
		ref := at + 4
		alt := ref + refLength
		at = alt + altLength
		r.Ref, r.Alt = text[ref:alt], text[alt:at]
		records = append(records, r)
	}
	return records
}

// Len returns the number of kept records, packed or not.
func (c *Contig) Len() int {
	count := len(c.Records)
	for _, p := range c.packed {
		count += p.count
	}
	return count
}

// Unpack returns the kept records, packed or not, stably sorted by position. The
// slice is the caller's own. It may be called again, and from several goroutines.
func (c *Contig) Unpack() []Record {
	records := append(make([]Record, 0, c.Len()), c.Records...)
	for _, p := range c.packed {
		records = p.appendTo(records)
	}
	Sort(records)
	return records
}

// Absorb adds the records of another spelling of the same contig.
func (c *Contig) Absorb(other *Contig) {
	c.Records, c.Marked = append(c.Records, other.Records...), append(c.Marked, other.Marked...)
	c.packed = append(c.packed, other.packed...)
	c.Oddities.add(&other.Oddities)
	c.Runs = c.Runs.Then(other.Runs)
	Sort(c.Records)
}
