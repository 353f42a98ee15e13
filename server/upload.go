package server

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/dustin/go-humanize"
	"google.golang.org/grpc"

	"github.com/truthscore/truthscore/internal/digest"
	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func errNoStore() error { return fault.New(fault.InvalidRequest, "this server takes no uploads") }

// Upload stores a file under its SHA-256.
func (s *Server) Upload(stream grpc.ClientStreamingServer[pb.UploadRequest, pb.UploadResponse]) error {
	if s.cfg.Store == nil {
		return errNoStore()
	}
	upload, err := s.cfg.Store.Begin()
	if err != nil {
		return err
	}
	defer upload.Close()
	for {
		piece, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if limit := s.cfg.Limits.UploadBytes; upload.Size()+int64(len(piece.GetData())) > limit {
			return fault.New(fault.LimitExceeded, "the file is larger than the server's upload limit of %s", humanize.IBytes(uint64(limit)))
		}
		if _, err := upload.Write(piece.GetData()); err != nil {
			return err
		}
	}
	sum, err := upload.Commit()
	if err != nil {
		return err
	}
	return stream.SendAndClose(&pb.UploadResponse{Sha256: sum, Size: upload.Size()})
}

// FindMissingFiles tells which of the given files need an upload.
func (s *Server) FindMissingFiles(ctx context.Context, req *pb.FindMissingFilesRequest) (*pb.FindMissingFilesResponse, error) {
	if s.cfg.Store == nil {
		return nil, errNoStore()
	}
	asked := slices.Concat(req.GetSha256(), req.GetSketches())
	if len(asked) > MaxFiles {
		return nil, errTooManyFiles()
	}
	if slices.ContainsFunc(asked, func(sum string) bool { return !digest.Valid(sum) }) {
		return nil, fault.New(fault.InvalidRequest, "a digest or sketch is 64 lower-case hexadecimal digits")
	}
	missing := &pb.FindMissingFilesResponse{Sketches: slices.DeleteFunc(req.GetSketches(), s.cfg.Store.HasSketch)}
	for _, sum := range req.GetSha256() {
		stored, err := s.cfg.Store.Has(ctx, sum)
		if err != nil {
			return nil, err
		}
		if !stored {
			missing.Sha256 = append(missing.Sha256, sum)
		}
	}
	return missing, nil
}
