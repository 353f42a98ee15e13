package text

import (
	"bufio"
	"io"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

// IsBGZF reports whether the file's text is the content of BGZF blocks, as it stands.
func (f *File) IsBGZF() bool { return f.packing == blocked && !f.BOM }

// Chunks returns the text of parts of a BGZF file, one after another.
func (f *File) Chunks(chunks []bgzf.Chunk) *Stream {
	return &Stream{file: f, frames: bufio.NewReaderSize(nil, readBytes), chunks: chunks, byChunks: true}
}

// readChunk reads the frames of a buffer, which lies within one chunk.
func (s *Stream) readChunk(b *Buffer) error {
	if len(s.chunks) == 0 {
		return io.EOF
	}
	chunk := s.chunks[0]
	if !s.inChunk {
		s.at, s.inChunk, b.before = chunk.From.Block(), true, chunk.From.InBlock()
		s.frames.Reset(io.NewSectionReader(s.file.data, s.at, s.file.Size-s.at))
	}
	for start := s.inflated; s.inChunk && !s.isFull(b, start); {
		at, inflated := s.at, s.inflated
		if at < chunk.To.Block() || chunk.To.InBlock() > 0 {
			if s.readFrame(b) != nil { // the file's end too, which is not the stream's
				return s.file.damaged(errNoFrame)
			}
		}
		switch {
		case at > chunk.To.Block():
			return s.file.damaged(errNoFrame)
		case at == chunk.To.Block():
			b.after = int(s.inflated-inflated) - chunk.To.InBlock()
			s.chunks, s.inChunk = s.chunks[1:], false
		}
	}
	return s.file.checkExpansion(s.read, s.inflated)
}
