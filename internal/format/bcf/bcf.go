// Package bcf spells the records of a BCF 2 file as lines of VCF
// (https://samtools.github.io/hts-specs/VCFv4.5.pdf, section 6).
//
// A BCF file, once unpacked, is a VCF header as text and then binary records, which
// refer to contigs and keys by their places in that header.
package bcf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strconv"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/text"
)

const (
	// magic is followed by a minor version and by the length of the header's text.
	magic        = "BCF\x02"
	openingBytes = len(magic) + 1 + 4
	// A record opens with the lengths of its site's part and of its samples' part.
	lengthsBytes = 8
)

// Opens reports whether a file's first bytes, once unpacked, are those of BCF.
func Opens(head []byte) bool { return bytes.HasPrefix(head, []byte(magic[:3])) }

// Header returns the text of a file's header.
func Header(f *text.File) (*text.File, error) {
	in := f.Reader()
	var content bytes.Buffer
	_, err := io.CopyN(&content, in, int64(openingBytes))
	if err == nil {
		switch size := nextSize(content.Bytes()); {
		case !bytes.HasPrefix(content.Bytes(), []byte(magic)):
			return nil, format.Malformed.Errorf("%s is not in version 2 of BCF; convert it with the bcftools that wrote it", f.Name)
		case size > text.MaxLine:
			return nil, format.TooLarge.Errorf("%s has a header of more than %d MiB", f.Name, text.MaxLine>>20)
		default:
			_, err = io.CopyN(&content, in, int64(size-openingBytes))
		}
	}
	if errors.Is(err, io.EOF) {
		return nil, format.Malformed.Errorf("%s ends within its header; is it truncated?", f.Name)
	}
	if err != nil {
		return nil, err
	}
	return text.FromBytes(f.Name, bytes.TrimRight(content.Bytes()[openingBytes:], "\x00"))
}

// nextSize returns the length of the record or header that data opens with, or more than
// len(data) if it is too short to tell. No record can be mistaken for the header, since
// the magic number read as a length is more than text.MaxLine.
func nextSize(data []byte) int {
	switch {
	case len(data) < openingBytes:
		return openingBytes
	case string(data[:len(magic)]) == magic:
		return openingBytes + int(binary.LittleEndian.Uint32(data[len(magic)+1:]))
	default:
		return lengthsBytes + int(binary.LittleEndian.Uint32(data)) + int(binary.LittleEndian.Uint32(data[4:]))
	}
}

// WholeRecords returns the length of the whole records that data opens with. The header
// counts as one.
func WholeRecords(data []byte) int {
	for whole := 0; ; {
		size := nextSize(data[whole:])
		if size > len(data)-whole {
			return whole
		}
		whole += size
	}
}

// Dictionary holds the names that records refer to by number.
type Dictionary struct{ contigs, keys names }

// NewDictionary returns the dictionary of a header that declares nothing.
func NewDictionary() *Dictionary {
	d := &Dictionary{}
	d.AddKey("PASS", "")
	return d
}

// AddContig takes a contig's declaration, with its IDX or "".
func (d *Dictionary) AddContig(name, index string) { d.contigs.add(name, index) }

// AddKey takes the declaration of a FILTER, INFO or FORMAT key, with its IDX or "".
func (d *Dictionary) AddKey(name, index string) { d.keys.add(name, index) }

// Contigs returns the contigs' names by number. A number that is not in use has "".
func (d *Dictionary) Contigs() []string { return d.contigs.list }

// maxIndex bounds the memory that an IDX can claim.
const maxIndex = 1 << 22

type names struct {
	list  []string
	known map[string]bool
}

// add passes over a name that it cannot place. A record that uses it is then refused.
func (n *names) add(name, index string) {
	place, err := strconv.Atoi(index)
	if index == "" {
		place, err = len(n.list), nil
	}
	if n.known[name] || err != nil || place < 0 || place > maxIndex {
		return
	}
	if n.known == nil {
		n.known = map[string]bool{}
	}
	n.list = append(n.list, make([]string, max(0, place+1-len(n.list)))...)
	n.list[place], n.known[name] = name, true
}

// at returns the name with a number, or "".
func (n *names) at(number int) string {
	if uint(number) >= uint(len(n.list)) {
		return ""
	}
	return n.list[number]
}
