package text

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/klauspost/compress/s2"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

// A frame is a part of a file that unpacks on its own: a block of BGZF, or a chunk of
// Snappy (https://github.com/google/snappy/blob/main/framing_format.txt).
const (
	frameHeaderBytes = bgzf.HeaderSize

	snappyMagic = "\xff\x06\x00\x00sNaPpY"
	// A chunk opens with its type and 24 bits of length. Its data follows a checksum.
	chunkHeaderBytes, chunkDataStart = 4, 8
	compressedChunk                  = 0
	maxChunkText                     = 64 << 10
)

var errNoFrame = errors.New("no frame starts where the last one ends")

// frameSize returns the length of the frame that header opens, or 0 if it opens none.
func (p packing) frameSize(header []byte) int {
	switch {
	case p == blocked:
		return bgzf.BlockSize(header)
	case len(header) < chunkHeaderBytes:
		return 0
	default:
		return chunkHeaderBytes + int(binary.LittleEndian.Uint32(header)>>8)
	}
}

// inflatedSize returns at least how much text a sound frame holds.
func (p packing) inflatedSize(frame []byte) int {
	switch {
	case p == blocked:
		return bgzf.InflatedSize(frame)
	case frame[0] != compressedChunk || len(frame) < chunkDataStart:
		return len(frame)
	default:
		size, _ := s2.DecodedLen(frame[chunkDataStart:]) // unpacking meets the same error
		return min(size, maxChunkText)
	}
}

// unframer unpacks frames, reusing its tables. The zero value is ready.
type unframer struct {
	inflater bgzf.Inflater
	snappy   *s2.Reader
}

// appendAll appends the text of whole frames.
func (u *unframer) appendAll(p packing, text, frames []byte) (_ []byte, err error) {
	if p == blocked {
		for len(frames) > 0 && err == nil {
			size := bgzf.BlockSize(frames)
			text, err = u.inflater.Append(text, frames[:size])
			frames = frames[size:]
		}
		return text, err
	}
	if u.snappy == nil {
		u.snappy = s2.NewReader(nil, s2.ReaderMaxBlockSize(maxChunkText), s2.ReaderIgnoreStreamIdentifier())
	}
	u.snappy.Reset(bytes.NewReader(frames))
	out := bytes.NewBuffer(text)
	_, err = out.ReadFrom(u.snappy)
	return out.Bytes(), err
}
