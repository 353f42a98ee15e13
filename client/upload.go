package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/truthscore/truthscore/internal/files/chunk"
	"github.com/truthscore/truthscore/internal/files/digest"
	"github.com/truthscore/truthscore/internal/files/localfile"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const parallelUploads = 4

// send uploads the files that server lacks, and writes the digests of all into
// the request.
//
// A file whose digest is not remembered is first asked for by its sketch. Only if
// the server has one like it is it hashed here; otherwise the upload tells its
// digest, and it is hashed just once.
func (a *attachments) send(ctx context.Context, server pb.ScoringServiceClient) error {
	if len(a.files) == 0 || a.passed {
		return nil
	}
	lacking, alike, err := a.ask(ctx, server, a.files)
	if err != nil {
		return err
	}
	if len(alike) > 0 {
		if err := a.learnDigests(ctx, alike, func(ctx context.Context, file *attachment) (string, error) {
			return digest.Of(ctx, file.handle)
		}); err != nil {
			return err
		}
		more, _, err := a.ask(ctx, server, alike)
		if err != nil {
			return err
		}
		lacking = append(lacking, more...)
	}
	if err := a.learnDigests(ctx, lacking, func(ctx context.Context, file *attachment) (string, error) {
		return upload(ctx, server, file.handle, file.isReads && worthPacking(file.handle, a.remote))
	}); err != nil {
		return err
	}
	for _, file := range a.files {
		for _, field := range file.fields {
			field.Source = &pb.File_Sha256{Sha256: file.digest}
		}
	}
	return nil
}

// ask returns the files that server lacks, and those that only a digest can settle.
func (a *attachments) ask(ctx context.Context, server pb.ScoringServiceClient, files []*attachment) (lacking, alike []*attachment, err error) {
	req := &pb.FindMissingFilesRequest{}
	sketches := map[*attachment]string{}
	for _, file := range files {
		if file.digest == "" {
			file.digest = a.digests.recall(file.identity)
		}
		if file.digest != "" {
			req.Sha256 = append(req.Sha256, file.digest)
			continue
		}
		if sketches[file], err = digest.Sketch(file.handle); err != nil {
			return nil, nil, err
		}
		req.Sketches = append(req.Sketches, sketches[file])
	}
	missing, err := server.FindMissingFiles(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	absent := map[string]bool{}
	for _, sum := range slices.Concat(missing.GetSha256(), missing.GetSketches()) {
		absent[sum] = true
	}
	for _, file := range files {
		switch {
		case absent[cmp.Or(file.digest, sketches[file])]:
			lacking = append(lacking, file)
		case file.digest == "":
			alike = append(alike, file)
		}
	}
	return lacking, alike, nil
}

// learnDigests runs learn on a few files at a time, and remembers what it returns.
func (a *attachments) learnDigests(ctx context.Context, files []*attachment, learn func(context.Context, *attachment) (string, error)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelUploads)
	for _, file := range files {
		group.Go(func() error {
			sum, err := learn(ctx, file)
			if err != nil {
				return fmt.Errorf("%s: %w", file.path, err)
			}
			file.digest = sum
			if info, err := file.handle.Stat(); err == nil && localfile.Identity(file.handle, time.Now()) == file.identity {
				a.digests.remember(file.identity, sum, info.Size())
			}
			return nil
		})
	}
	return group.Wait()
}

// upload sends file and returns its digest.
func upload(ctx context.Context, server pb.ScoringServiceClient, file io.ReaderAt, pack bool) (string, error) {
	// Cancelling, unlike closing, keeps the server from storing part of a file.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := server.Upload(ctx, grpc.ForceCodecV2(chunk.Codec()))
	if err != nil {
		return "", err
	}
	pieces := chunk.NewWriter(stream)
	if err = writeContent(pieces, file, pack); err == nil {
		err = pieces.Flush()
	}
	if err != nil && !errors.Is(err, chunk.ErrNotSent) {
		return "", err
	}
	stored, err := stream.CloseAndRecv()
	return stored.GetSha256(), err
}
