package client

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/truthscore/truthscore/internal/files/localfile"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// File stands in a request for the file or pipe at path on this machine: it has
// that name and no source, which the client fills in. An empty path gives nil,
// as suits an optional input.
func File(path string) *pb.File {
	if path == "" {
		return nil
	}
	return &pb.File{Name: path}
}

// attachment is a local file of a request.
type attachment struct {
	path     string
	handle   *os.File
	identity string     // empty while the file's timestamps cannot be trusted
	digest   string     // empty until it is known
	fields   []*pb.File // where the request names it
	isReads  bool       // it is an input of ScoreAnnotations
}

// attachments are the local files of one request.
type attachments struct {
	files   []*attachment
	digests *digestMemo
	remote  bool // they cross a network
	passed  bool // the server has them without an upload
}

// attach opens the local files that req names. One that cannot be read is marked
// so in req, for the server to decide whether that fails a query or the call.
func (c *Client) attach(ctx context.Context, req proto.Message) (*attachments, error) {
	all := &attachments{digests: c.digests, remote: c.remote}
	byPath := map[string]*attachment{}
	annotations, _ := req.(*pb.ScoreAnnotationsRequest)
	for _, field := range localFiles(req.ProtoReflect()) {
		path := field.GetName()
		// A path may hold any bytes, but a protobuf string may not.
		field.Name = strings.ToValidUTF8(path, "\uFFFD")
		if c.inProcess && field.GetName() == path {
			field.Source = &pb.File_Path{Path: path}
			continue
		}
		if byPath[path] == nil {
			handle, err := localfile.Open(ctx, path)
			if ctx.Err() != nil {
				_ = handle.Close()
				return all, ctx.Err()
			}
			if err != nil {
				field.Source = &pb.File_Unreadable{Unreadable: localfile.Cause(err).Error()}
				continue
			}
			byPath[path] = &attachment{path: field.GetName(), handle: handle, identity: localfile.Identity(handle, time.Now())}
			all.files = append(all.files, byPath[path])
		}
		byPath[path].fields = append(byPath[path].fields, field)
		byPath[path].isReads = slices.Contains(annotations.GetInputs(), field)
	}
	if c.inProcess {
		all.passByDescriptor()
	}
	return all, nil
}

// passByDescriptor names the files to a server in this process by their
// descriptors, for paths that a request cannot spell.
func (a *attachments) passByDescriptor() {
	a.passed = true
	for _, file := range a.files {
		for _, field := range file.fields {
			field.Source = &pb.File_Path{Path: fmt.Sprintf("/dev/fd/%d", file.handle.Fd())}
		}
	}
}

func (a *attachments) close() {
	for _, file := range a.files {
		_ = file.handle.Close()
	}
}

// localFiles finds what [File] made, anywhere in message.
func localFiles(message protoreflect.Message) (found []*pb.File) {
	if file, ok := message.Interface().(*pb.File); ok {
		if file.GetSource() == nil && file.GetName() != "" {
			return []*pb.File{file}
		}
		return nil
	}
	for field, value := range message.Range {
		switch {
		case field.Message() == nil || field.IsMap():
		case field.IsList():
			for i := range value.List().Len() {
				found = append(found, localFiles(value.List().Get(i).Message())...)
			}
		default:
			found = append(found, localFiles(value.Message())...)
		}
	}
	return found
}
