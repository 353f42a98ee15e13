package server

import (
	"context"
	"slices"

	"google.golang.org/grpc"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/chunk"
	"github.com/truthscore/truthscore/internal/files/digest"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Upload stores a file under its SHA-256.
func (s *Server) Upload(stream grpc.ClientStreamingServer[pb.UploadRequest, pb.UploadResponse]) error {
	chunks := chunk.NewReader(stream)
	defer chunks.Close()
	sum, size, err := s.cfg.Store.Put(stream.Context(), chunks, s.cfg.Limits.UploadBytes)
	if err != nil {
		return err
	}
	return stream.SendAndClose(&pb.UploadResponse{Sha256: sum, Size: size})
}

// FindMissingFiles tells which of the given files need an upload.
func (s *Server) FindMissingFiles(ctx context.Context, req *pb.FindMissingFilesRequest) (*pb.FindMissingFilesResponse, error) {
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
