package text

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

const (
	// PieceBytes keeps a piece within a core's cache between reading and parsing.
	PieceBytes = 256 << 10
	// framedPieceBytes is less, since unpacking makes a smaller share worth a core.
	framedPieceBytes = 120 << 10
	frameBuffer      = 64 << 10
)

// Stream deals out a text in pieces. Only taking them is serial: the frames of BGZF
// and Snappy are unpacked afterwards, by whichever goroutine took them.
type Stream struct {
	// text is nil if the pieces are frames.
	text io.Reader

	file           *File
	frames         *bufio.Reader
	read, inflated int64

	// If byChunks, only chunks are read. While inChunk, the first goes on at a frame at.
	byChunks, inChunk bool
	chunks            []bgzf.Chunk
	at                int64
}

// NewStream returns the stream of a text that is already unpacked.
func NewStream(text io.Reader) *Stream { return &Stream{text: text} }

// Stream returns the text from its start.
func (f *File) Stream() *Stream {
	if f.BOM || f.packing != blocked && f.packing != snappyFramed {
		return NewStream(f.Reader())
	}
	return &Stream{file: f, frames: bufio.NewReaderSize(f.raw(), frameBuffer)}
}

// Piece is a stretch of a Stream. One goroutine reuses it, with its buffers.
type Piece struct {
	// Text is appended to: by Take, or else by Unpack.
	Text []byte

	frames   []byte
	unframer unframer
	// So many bytes at the start and the end of the frames' text lie outside the chunk.
	before, after int
}

// Take reads the next piece into p, and reports whether it is the last. Goroutines must
// take turns.
func (s *Stream) Take(p *Piece) (last bool, err error) {
	p.frames, p.before, p.after = p.frames[:0], 0, 0
	switch {
	case s.text != nil:
		err = s.readText(p)
	case s.byChunks:
		err = s.readChunk(p)
	default:
		err = s.readFrames(p)
	}
	if errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}

// Unpack completes the Text of a piece that was taken. It may run beside any other call.
func (s *Stream) Unpack(p *Piece) (err error) {
	if len(p.frames) == 0 {
		return nil
	}
	start := len(p.Text)
	if p.Text, err = p.unframer.appendAll(s.file.packing, p.Text, p.frames); err != nil {
		return s.file.damaged(err)
	}
	if p.after < 0 || p.before+p.after > len(p.Text)-start {
		return s.file.damaged(errNoFrame)
	}
	p.Text = slices.Delete(p.Text[:len(p.Text)-p.after], start, start+p.before)
	return nil
}

// readText, unlike io.ReadFull, tells the reader's own io.ErrUnexpectedEOF from its end.
func (s *Stream) readText(p *Piece) (err error) {
	p.Text = slices.Grow(p.Text, PieceBytes)
	for end := len(p.Text) + PieceBytes; len(p.Text) < end && err == nil; {
		var n int
		n, err = s.text.Read(p.Text[len(p.Text):end])
		p.Text = p.Text[:len(p.Text)+n]
	}
	return err
}

func (s *Stream) readFrames(p *Piece) error {
	for start := s.inflated; !s.isFull(p, start); {
		if err := s.readFrame(p); err != nil {
			return err
		}
	}
	return s.file.checkExpansion(s.read, s.inflated)
}

// isFull reports whether a piece that began after so much text has enough frames.
func (s *Stream) isFull(p *Piece, start int64) bool {
	return s.inflated-start >= framedPieceBytes || len(p.frames) >= framedPieceBytes
}

// readFrame adds the next frame to a piece, or returns io.EOF.
func (s *Stream) readFrame(p *Piece) error {
	header, err := s.frames.Peek(frameHeaderBytes)
	if len(header) == 0 {
		return err
	}
	size := s.file.packing.frameSize(header)
	if size == 0 {
		return s.file.damaged(errNoFrame)
	}
	p.frames = slices.Grow(p.frames, size)[:len(p.frames)+size]
	frame := p.frames[len(p.frames)-size:]
	if _, err := io.ReadFull(s.frames, frame); err != nil {
		return s.file.damaged(err)
	}
	s.at += int64(size)
	s.read, s.inflated = s.read+int64(size), s.inflated+int64(s.file.packing.inflatedSize(frame))
	return nil
}
