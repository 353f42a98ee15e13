package text

import (
	"bufio"
	"errors"
	"io"
	"slices"
)

const (
	// PieceBytes keeps a piece within a core's cache between reading and parsing.
	PieceBytes = 256 << 10
	// framedPieceBytes is less, since unpacking makes a smaller share worth a core.
	framedPieceBytes = 120 << 10
)

// Stream deals out a text in pieces. Only taking them is serial: the frames of BGZF
// and Snappy are unpacked afterwards, by whichever goroutine took them.
type Stream struct {
	// text is nil if the pieces are frames.
	text io.Reader

	file           *File
	frames         *bufio.Reader
	read, inflated int64
}

// NewStream returns the stream of a text that is already unpacked.
func NewStream(text io.Reader) *Stream { return &Stream{text: text} }

// Stream returns the text from its start.
func (f *File) Stream() *Stream {
	if f.BOM || f.packing != blocked && f.packing != snappyFramed {
		return NewStream(f.Reader())
	}
	return &Stream{file: f, frames: bufio.NewReaderSize(f.raw(), 64<<10)}
}

// Piece is a stretch of a Stream. One goroutine reuses it, with its buffers.
type Piece struct {
	// Text is appended to: by Take, or else by Unpack.
	Text []byte

	frames   []byte
	unframer unframer
}

// Take reads the next piece into p, and reports whether it is the last. Goroutines must
// take turns.
func (s *Stream) Take(p *Piece) (last bool, err error) {
	if p.frames = p.frames[:0]; s.text != nil {
		err = s.readText(p)
	} else {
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
	if p.Text, err = p.unframer.appendAll(s.file.packing, p.Text, p.frames); err != nil {
		return s.file.damaged(err)
	}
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
	for start := s.inflated; s.inflated-start < framedPieceBytes && len(p.frames) < framedPieceBytes; {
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
		s.read, s.inflated = s.read+int64(size), s.inflated+int64(s.file.packing.inflatedSize(frame))
	}
	return s.file.checkExpansion(s.read, s.inflated)
}
