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
	path    string
	handle  *os.File
	fields  []*pb.File // where the request names it
	isReads bool       // it has a line for each read

	stamp    string // what the file was when its digest was learnt
	identity string // empty if its digest is not to be remembered
	digest   string // empty until it is known
	tooLarge string // the server's message, if it refused the upload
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
	reads := filesOfReads(req)
	for _, field := range filesOf(req.ProtoReflect()) {
		path := field.GetName()
		if field.GetSource() != nil || path == "" {
			continue
		}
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
			byPath[path] = &attachment{path: field.GetName(), handle: handle}
			byPath[path].lookAfresh()
			all.files = append(all.files, byPath[path])
		}
		byPath[path].fields = append(byPath[path].fields, field)
		byPath[path].isReads = reads[field]
	}
	if c.inProcess {
		all.passByDescriptor()
	}
	return all, nil
}

// filesOfReads returns the files of req that have a line for each read, and so pack well.
func filesOfReads(req proto.Message) map[*pb.File]bool {
	annotations, _ := req.(*pb.ScoreAnnotationsRequest)
	reads := map[*pb.File]bool{annotations.GetTruth(): true}
	for _, file := range annotations.GetInputs() {
		reads[file] = true
	}
	for _, output := range annotations.GetOutputs() {
		reads[output.GetFile()], reads[output.GetTruth()] = true, true
	}
	return reads
}

// lookAfresh forgets what was learnt of the file's content.
func (file *attachment) lookAfresh() {
	file.stamp, file.identity, file.digest = localfile.Stamp(file.handle), "", ""
	if file.isLarge() {
		file.identity = localfile.Identity(file.handle, time.Now())
	}
}

// minLargeBytes is the size from which a file's digest is remembered, and its sketch
// asked for. A smaller one is hashed in a few milliseconds.
const minLargeBytes = 4 << 20

func (file *attachment) isLarge() bool {
	info, err := file.handle.Stat()
	return err == nil && info.Size() >= minLargeBytes
}

// namedIn returns the files that req names. A batch that is sent in parts names
// only some at a time.
func (a *attachments) namedIn(req proto.Message) []*attachment {
	named := map[*pb.File]bool{}
	for _, field := range filesOf(req.ProtoReflect()) {
		named[field] = true
	}
	return slices.DeleteFunc(slices.Clone(a.files), func(file *attachment) bool {
		return !slices.ContainsFunc(file.fields, func(field *pb.File) bool { return named[field] })
	})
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

// filesOf finds the files anywhere in message.
func filesOf(message protoreflect.Message) (found []*pb.File) {
	if file, ok := message.Interface().(*pb.File); ok {
		return []*pb.File{file}
	}
	for field, value := range message.Range {
		switch {
		case field.Message() == nil || field.IsMap():
		case field.IsList():
			for i := range value.List().Len() {
				found = append(found, filesOf(value.List().Get(i).Message())...)
			}
		default:
			found = append(found, filesOf(value.Message())...)
		}
	}
	return found
}
