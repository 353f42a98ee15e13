package chunk

import (
	"bytes"
	"io"
	"testing"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func TestOutgoingIsAnUploadRequest(t *testing.T) {
	for _, length := range []int{0, 1, 127, 128, size} {
		data := bytes.Repeat([]byte{'A'}, length)
		wire, err := Codec().Marshal(outgoing{mem.SliceBuffer(data)})
		var request pb.UploadRequest
		if err != nil || proto.Unmarshal(wire.Materialize(), &request) != nil || !bytes.Equal(request.GetData(), data) {
			t.Errorf("a piece of %d bytes arrived as %d (%v)", length, len(request.GetData()), err)
		}
	}
}

// FuzzIncoming holds the short cut to what the generated code makes of any bytes,
// wherever a frame ends.
func FuzzIncoming(f *testing.F) {
	for _, wire := range []string{"", "\x0a\x00", "\x0a\x03abc", "\x0a\x83\x00abc", "\x0a\x01a\x0a\x01b", "\x0a\x01a\x10\x05", "\x0a\x09abc", "\x0a"} {
		f.Add([]byte(wire), uint8(1))
	}
	f.Fuzz(func(t *testing.T, wire []byte, frame uint8) {
		var want pb.UploadRequest
		wantErr := proto.Unmarshal(wire, &want)

		cut := min(int(frame), len(wire))
		var data mem.Reader
		err := Codec().Unmarshal(mem.BufferSlice{mem.SliceBuffer(wire[:cut]), mem.SliceBuffer(wire[cut:])}, incoming{&data})
		got, _ := io.ReadAll(&data)
		if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want.GetData()) {
			t.Errorf("got %q, %v; want %q, %v", got, err, want.GetData(), wantErr)
		}
	})
}
