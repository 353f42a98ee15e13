package client

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc"

	"github.com/truthscore/truthscore/internal/files/digest"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

type scriptedRequest struct{ Names, Events string }

// scriptedServer keeps uploads as a server does, and answers ScoreVCF from a script.
// With no script, it gives each query its digest as a label.
type scriptedServer struct {
	pb.UnimplementedScoringServiceServer
	t    *testing.T
	stop func()

	mu             sync.Mutex
	requests       []scriptedRequest
	refusals       []string
	stored         [][]byte
	uploads, calls int
}

func contentOf(name string) []byte {
	if strings.HasPrefix(name, "large") {
		return append(make([]byte, minLargeBytes), name...)
	}
	return []byte(name)
}

func (s *scriptedServer) listen(address string, options ...grpc.ServerOption) string {
	listener, err := net.Listen("tcp", address)
	must(s.t, err)
	server := grpc.NewServer(append(options, grpc.WaitForHandlers(true))...)
	pb.RegisterScoringServiceServer(server, s)
	go func() { _ = server.Serve(listener) }()
	s.stop = server.Stop
	s.t.Cleanup(s.stop)
	return listener.Addr().String()
}

func dial(t *testing.T, options Options, addresses ...string) *Client {
	t.Helper()
	c, err := New(addresses, options)
	must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func (s *scriptedServer) has(sum string) bool {
	return slices.ContainsFunc(s.stored, func(content []byte) bool {
		sketched := binary.BigEndian.AppendUint64(slices.Clone(content[:min(len(content), 1<<16)]), uint64(len(content)))
		return sum == fmt.Sprintf("%x", sha256.Sum256(sketched)) || sum == digest.OfBytes(content)
	})
}

func (s *scriptedServer) FindMissingFiles(_ context.Context, req *pb.FindMissingFilesRequest) (*pb.FindMissingFilesResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &pb.FindMissingFilesResponse{
		Sha256: slices.DeleteFunc(req.GetSha256(), s.has), Sketches: slices.DeleteFunc(req.GetSketches(), s.has),
	}, nil
}

func (s *scriptedServer) Upload(stream pb.ScoringService_UploadServer) error {
	var content []byte
	for {
		req, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		content = append(content, req.GetData()...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if bytes.Equal(content, contentOf("oversize")) {
		return parseFailure("RESOURCE_EXHAUSTED/LIMIT_EXCEEDED")
	}
	if len(s.refusals) > 0 {
		refusal := s.refusals[0]
		s.refusals = s.refusals[1:]
		return parseFailure(refusal)
	}
	s.stored = append(s.stored, content)
	s.uploads++
	return stream.SendAndClose(&pb.UploadResponse{Sha256: digest.OfBytes(content)})
}

func (s *scriptedServer) ScoreVCF(req *pb.ScoreVCFRequest, stream pb.ScoringService_ScoreVCFServer) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	var names, unscripted []string
	for _, query := range req.GetQueries() {
		name, file := query.GetLabel(), query.GetVcf()
		switch {
		case file.GetTooLarge() != "":
			name += ":too_large"
		case file.GetUnreadable() != "":
			name += ":unreadable"
		case !s.has(file.GetSha256()):
			s.t.Errorf("%s is not stored", name)
		case name != "" && file.GetSha256() != digest.OfBytes(contentOf(name)):
			s.t.Errorf("%s has another file's digest", name)
		}
		names, unscripted = append(names, name), append(unscripted, "p ="+file.GetSha256())
	}
	script := scriptedRequest{strings.Join(names, " "), strings.Join(unscripted, " ")}
	if len(s.requests) > 0 {
		script, s.requests = s.requests[0], s.requests[1:]
	}
	if got := strings.Join(names, " "); got != script.Names {
		s.t.Errorf("the request names %q, not %q", got, script.Names)
	}
	return s.play(script.Events, uint32(len(names)), stream)
}

func (s *scriptedServer) play(events string, total uint32, stream pb.ScoringService_ScoreVCFServer) error {
	var index uint32
	for word := range strings.FieldsSeq(events) {
		event, rest, copies := &pb.ScoreVCFResponse{QueryIndex: index}, word[1:], 1
		switch word[0] {
		case 'v':
			event.Event = &pb.ScoreVCFResponse_Round{Round: &pb.RoundVersion{Version: pb.ScoringVersion(rest[0] - '0')}}
		case 'p':
			event.Event = &pb.ScoreVCFResponse_Progress{Progress: &pb.QueryProgress{Done: index, Total: total}}
		case '+':
			event.Event = &pb.ScoreVCFResponse_ClassCounts{ClassCounts: &pb.ClassCounts{Name: rest}}
		case '=':
			event.Event = &pb.ScoreVCFResponse_Result{Result: &pb.Result{Label: rest}}
		case '?':
			event.Event = &pb.ScoreVCFResponse_Result{Result: &pb.Result{Outcome: &pb.Result_NoScore{NoScore: &pb.NoScore{Reason: rest}}}}
		case '!':
			if strings.HasSuffix(rest, reasonFileNotStored) {
				s.stored = nil
			}
			return parseFailure(rest)
		}
		if word == "+big" {
			event.Event, copies = &pb.ScoreVCFResponse_Output{Output: &pb.OutputPiece{Data: make([]byte, maxHeldBytes/8)}}, 8
		}
		for range copies {
			if err := stream.Send(event); err != nil {
				return err
			}
		}
		if event.GetResult() != nil {
			index++
		}
	}
	return nil
}

// spell writes an event as the cases do.
func spell(event *pb.ScoreVCFResponse) string {
	index := fmt.Sprint(event.GetQueryIndex())
	switch result := event.GetResult(); {
	case event.GetRound() != nil:
		return fmt.Sprintf("v%d", event.GetRound().GetVersion())
	case event.GetProgress() != nil:
		return index + "p"
	case event.GetOutput() != nil:
		return index + "+big"
	case result.GetNoScore() != nil:
		return index + "?" + result.GetNoScore().GetReason()
	case result != nil:
		return index + "=" + result.GetLabel()
	default:
		return index + "+" + event.GetClassCounts().GetName()
	}
}
