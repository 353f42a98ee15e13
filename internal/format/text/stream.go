package text

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

const (
	// BufferBytes keeps a buffer within a core's cache between reading and parsing.
	BufferBytes = 256 << 10
	// framedBufferBytes is less, since unpacking makes a smaller share worth a core.
	framedBufferBytes = 120 << 10
	// readBytes is how much of a packed file is read at once.
	readBytes = 64 << 10
)

// Stream hands out a text a Buffer at a time. Only taking them is serial: the frames of BGZF
// and Snappy are unpacked afterwards, by whichever goroutine took them.
type Stream struct {
	// text is nil if buffers are filled with frames.
	text io.Reader

	file           *File
	frames         *bufio.Reader
	read, inflated int64

	// If byChunks is set, only the chunks are read. inChunk tells that the first of them is
	// begun, and at is where in the file its next frame lies.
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
	return &Stream{file: f, frames: bufio.NewReaderSize(f.raw(), readBytes)}
}

// Buffer holds a stretch of a Stream. One goroutine reuses it.
type Buffer struct {
	// Text is appended to: by Take, or else by Unpack.
	Text []byte

	frames   []byte
	unframer unframer
	// So many bytes at the start and the end of the frames' text lie outside the chunk.
	before, after int
}

// Take reads the next stretch into b, and reports whether it is the last. Goroutines must
// take turns.
func (s *Stream) Take(b *Buffer) (last bool, err error) {
	b.frames, b.before, b.after = b.frames[:0], 0, 0
	switch {
	case s.text != nil:
		err = s.readText(b)
	case s.byChunks:
		err = s.readChunk(b)
	default:
		err = s.readFrames(b)
	}
	if errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}

// Unpack completes the Text of a buffer that was taken. It may run beside any other call.
func (s *Stream) Unpack(b *Buffer) (err error) {
	if len(b.frames) == 0 {
		return nil
	}
	start := len(b.Text)
	if b.Text, err = b.unframer.appendAll(s.file.packing, b.Text, b.frames); err != nil {
		return s.file.damaged(err)
	}
	if b.after < 0 || b.before+b.after > len(b.Text)-start {
		return s.file.damaged(errNoFrame)
	}
	b.Text = slices.Delete(b.Text[:len(b.Text)-b.after], start, start+b.before)
	return nil
}

// readText, unlike io.ReadFull, tells the reader's own io.ErrUnexpectedEOF from its end.
func (s *Stream) readText(b *Buffer) (err error) {
	b.Text = slices.Grow(b.Text, BufferBytes)
	for end := len(b.Text) + BufferBytes; len(b.Text) < end && err == nil; {
		var n int
		n, err = s.text.Read(b.Text[len(b.Text):end])
		b.Text = b.Text[:len(b.Text)+n]
	}
	return err
}

func (s *Stream) readFrames(b *Buffer) error {
	for start := s.inflated; !s.isFull(b, start); {
		if err := s.readFrame(b); err != nil {
			return err
		}
	}
	return s.file.checkExpansion(s.read, s.inflated)
}

// isFull reports whether a buffer that began after so much text has enough frames.
func (s *Stream) isFull(b *Buffer, start int64) bool {
	return s.inflated-start >= framedBufferBytes || len(b.frames) >= framedBufferBytes
}

// readFrame adds the next frame to a buffer, or returns io.EOF.
func (s *Stream) readFrame(b *Buffer) error {
	header, err := s.frames.Peek(frameHeaderBytes)
	if len(header) == 0 {
		return err
	}
	size := s.file.packing.frameSize(header)
	if size == 0 {
		return s.file.damaged(errNoFrame)
	}
	b.frames = slices.Grow(b.frames, size)[:len(b.frames)+size]
	frame := b.frames[len(b.frames)-size:]
	if _, err := io.ReadFull(s.frames, frame); err != nil {
		return s.file.damaged(err)
	}
	s.at += int64(size)
	s.read, s.inflated = s.read+int64(size), s.inflated+int64(s.file.packing.inflatedSize(frame))
	return nil
}
