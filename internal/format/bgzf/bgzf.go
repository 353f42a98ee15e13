// Package bgzf inflates and deflates the blocks of the BGZF format
// (https://samtools.github.io/hts-specs/SAMv1.pdf, section 4.1).
//
// It works on single blocks, which are independent, so that callers can spread
// them over cores.
package bgzf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
)

const (
	// HeaderSize is how many bytes BlockSize needs.
	HeaderSize  = 18
	trailerSize = 8
	maxInflated = 1 << 16

	magic   = "\x1f\x8b\x08\x04"
	extra   = "\x06\x00BC\x02\x00"
	opening = magic + "\x00\x00\x00\x00\x00\xff" + extra

	// EOF is the empty block that ends every complete file.
	EOF = opening + "\x1b\x00\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00"
)

// ErrCorrupt reports a block that does not inflate to its stated content.
var ErrCorrupt = errors.New("a BGZF block is corrupt")

// BlockSize returns the length of the block that header opens, or 0 if it opens none.
func BlockSize(header []byte) int {
	if len(header) < HeaderSize || string(header[:4]) != magic || string(header[10:16]) != extra {
		return 0
	}
	size := int(binary.LittleEndian.Uint16(header[16:])) + 1
	if size < HeaderSize+trailerSize {
		return 0
	}
	return size
}

// InflatedSize returns how many bytes a whole block claims to hold.
func InflatedSize(block []byte) int {
	return int(binary.LittleEndian.Uint32(block[len(block)-4:]))
}

// An Inflater inflates blocks, reusing its tables. The zero value is ready.
type Inflater struct {
	source bytes.Reader
	flate  io.ReadCloser
}

// Append appends the content of a whole block to dst.
func (z *Inflater) Append(dst, block []byte) ([]byte, error) {
	size, trailer := InflatedSize(block), len(block)-trailerSize
	if size > maxInflated {
		return nil, ErrCorrupt
	}
	z.source.Reset(block[HeaderSize:trailer])
	if z.flate == nil {
		z.flate = flate.NewReader(&z.source)
	} else if err := z.flate.(flate.Resetter).Reset(&z.source, nil); err != nil {
		return nil, err
	}
	dst = slices.Grow(dst, size)
	content := dst[len(dst) : len(dst)+size]
	if _, err := io.ReadFull(z.flate, content); err != nil {
		return nil, ErrCorrupt
	}
	if crc32.ChecksumIEEE(content) != binary.LittleEndian.Uint32(block[trailer:]) {
		return nil, ErrCorrupt
	}
	return dst[:len(dst)+size], nil
}
