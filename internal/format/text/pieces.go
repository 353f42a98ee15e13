package text

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

// pieceSize keeps a piece within a core's cache between inflating and parsing.
const pieceSize = 120 << 10

// piece is a stretch of text, with the buffers that one goroutine reuses.
type piece struct {
	index    int
	text     []byte
	blocks   []byte
	inflater bgzf.Inflater
}

// pieceSource deals out a file's text. Only reading is serial: BGZF blocks are
// inflated by the goroutine that took them.
type pieceSource struct {
	file *File

	mu             sync.Mutex
	stream         io.Reader
	blocks         *bufio.Reader
	dealt          int
	read, inflated int64
	ended          bool
}

func (f *File) pieces() *pieceSource {
	if f.packing == blocked && !f.BOM {
		return &pieceSource{file: f, blocks: bufio.NewReaderSize(f.raw(), 64<<10)}
	}
	return &pieceSource{file: f, stream: f.Reader()}
}

// next fills p with the next piece, or returns io.EOF.
func (s *pieceSource) next(p *piece) error {
	if err := s.deal(p); err != nil {
		return err
	}
	for rest := p.blocks; len(rest) > 0; {
		size := bgzf.BlockSize(rest)
		var err error
		if p.text, err = p.inflater.Append(p.text, rest[:size]); err != nil {
			return s.file.damaged(err)
		}
		rest = rest[size:]
	}
	return nil
}

func (s *pieceSource) deal(p *piece) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return io.EOF
	}
	p.index, p.text, p.blocks = s.dealt, p.text[:0], p.blocks[:0]
	s.dealt++
	if s.blocks != nil {
		err = s.readBlocks(p)
	} else {
		err = s.readText(p)
	}
	s.ended = err != nil
	if errors.Is(err, io.EOF) {
		return nil // this piece is the last
	}
	return err
}

func (s *pieceSource) readText(p *piece) error {
	p.text = slices.Grow(p.text, pieceSize)[:pieceSize]
	n, err := io.ReadFull(s.stream, p.text)
	p.text = p.text[:n]
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return io.EOF
	}
	return err
}

func (s *pieceSource) readBlocks(p *piece) error {
	for start := s.inflated; s.inflated-start < pieceSize && len(p.blocks) < pieceSize; {
		header, err := s.blocks.Peek(bgzf.HeaderSize)
		if len(header) == 0 {
			return err
		}
		size := bgzf.BlockSize(header)
		if size == 0 {
			return s.file.damaged(bgzf.ErrCorrupt)
		}
		p.blocks = slices.Grow(p.blocks, size)[:len(p.blocks)+size]
		block := p.blocks[len(p.blocks)-size:]
		if _, err := io.ReadFull(s.blocks, block); err != nil {
			return s.file.damaged(err)
		}
		s.read, s.inflated = s.read+int64(size), s.inflated+int64(bgzf.InflatedSize(block))
	}
	return s.file.checkExpansion(s.read, s.inflated)
}
