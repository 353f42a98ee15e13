// Package chunk moves the chunks of an upload through gRPC without copying them.
//
// On the wire a chunk is an ordinary UploadRequest, so either end may be a stock
// implementation. The generated code would allocate each chunk and copy it three
// times, which together take as long as hashing it.
package chunk

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	// size lets a chunk stay in the processor's cache while it is worked on.
	size = 256 << 10
	// dataTag starts the field UploadRequest.data.
	dataTag = 1<<3 | byte(protowire.BytesType)
	// maxHeader is the length of that tag and of a 32-bit varint.
	maxHeader = 1 + 5
)

// ErrNotSent is a Writer's error when its stream has ended. The stream's status says why.
var ErrNotSent = errors.New("the upload has ended")

// Writer sends what is written to it on an Upload stream that uses [Codec].
type Writer struct {
	stream  grpc.ClientStream
	filling *[]byte
}

// NewWriter returns a Writer, which the caller must flush.
func NewWriter(stream grpc.ClientStream) *Writer { return &Writer{stream, buffers.Get(0)} }

func (w *Writer) Write(p []byte) (int, error) {
	n, err := w.ReadFrom(bytes.NewReader(p))
	return int(n), err
}

// ReadFrom reads straight into the chunks.
func (w *Writer) ReadFrom(r io.Reader) (total int64, err error) {
	for err == nil {
		var n int
		n, err = r.Read((*w.filling)[len(*w.filling):size])
		total, *w.filling = total+int64(n), (*w.filling)[:len(*w.filling)+n]
		if len(*w.filling) == size {
			err = cmp.Or(w.Flush(), err)
		}
	}
	if errors.Is(err, io.EOF) {
		return total, nil
	}
	return total, err
}

// Flush sends the chunk that is under way.
func (w *Writer) Flush() error {
	full := w.filling
	w.filling = buffers.Get(0)
	if w.stream.SendMsg(outgoing{mem.NewBuffer(full, buffers)}) != nil {
		return ErrNotSent
	}
	return nil
}

// Reader reads the chunks of an Upload stream that uses [Codec] as one file.
type Reader struct {
	stream grpc.ServerStream
	unread mem.Reader
}

// NewReader returns a Reader, which the caller must close.
func NewReader(stream grpc.ServerStream) *Reader { return &Reader{stream: stream} }

func (r *Reader) Read(p []byte) (int, error) {
	for r.unread.Remaining() == 0 {
		if err := r.stream.RecvMsg(incoming{&r.unread}); err != nil {
			return 0, err
		}
	}
	return r.unread.Read(p)
}

// Close returns gRPC's buffers.
func (r *Reader) Close() error { return r.unread.Close() }

type (
	outgoing struct{ data mem.Buffer }
	incoming struct{ data *mem.Reader }
)

// Codec returns gRPC's protobuf codec with short cuts for [Writer] and [Reader].
func Codec() encoding.CodecV2 { return codec{encoding.GetCodecV2(protocodec.Name)} }

type codec struct{ encoding.CodecV2 }

func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	chunk, ok := v.(outgoing)
	if !ok {
		return c.CodecV2.Marshal(v)
	}
	header := protowire.AppendVarint([]byte{dataTag}, uint64(chunk.data.Len()))
	return mem.BufferSlice{mem.SliceBuffer(header), chunk.data}, nil
}

func (c codec) Unmarshal(wire mem.BufferSlice, v any) error {
	chunk, ok := v.(incoming)
	if !ok {
		return c.CodecV2.Unmarshal(wire, v)
	}
	var header [maxHeader]byte
	if n := wire.CopyTo(header[:]); n > 0 && header[0] == dataTag {
		if length, width := protowire.ConsumeVarint(header[1:n]); width > 0 && length == uint64(wire.Len()-1-width) {
			chunk.data.Reset(wire)
			_, err := chunk.data.Discard(1 + width)
			return err
		}
	}
	// The message is more, or less, than that one field.
	var request pb.UploadRequest
	err := c.CodecV2.Unmarshal(wire, &request)
	chunk.data.Reset(mem.BufferSlice{mem.SliceBuffer(request.GetData())})
	return err
}

// buffers lends chunks to gRPC, which returns each when it has been sent.
var buffers = &bufferPool{}

type bufferPool struct{ idle sync.Pool }

func (p *bufferPool) Get(length int) *[]byte {
	buffer, ok := p.idle.Get().(*[]byte)
	if !ok {
		buffer = new(make([]byte, size))
	}
	*buffer = (*buffer)[:length]
	return buffer
}

func (p *bufferPool) Put(buffer *[]byte) { p.idle.Put(buffer) }
